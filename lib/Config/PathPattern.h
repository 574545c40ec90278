// A glob that names files or folders, starting from one folder.
#ifndef CUDAFIX_CONFIG_PATHPATTERN_H
#define CUDAFIX_CONFIG_PATHPATTERN_H

#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"
#include <memory>

namespace cudafix {

/// A glob with no slash matches a name at any depth. One that matches a folder
/// matches everything in it. A leading slash stands for Folder if the file lies
/// there, and otherwise for the root.
class PathPattern {
public:
  static llvm::Expected<PathPattern> create(llvm::StringRef Glob,
                                            llvm::StringRef Folder);

  /// File is absolute.
  bool matches(llvm::StringRef File) const;

private:
  /// The compiled glob points into its text.
  std::shared_ptr<const std::string> Text;
  llvm::GlobPattern Compiled;
  std::string Folder;
  bool AtAnyDepth = false;
  bool MayBeAbsolute = false;
};

} // namespace cudafix

#endif
