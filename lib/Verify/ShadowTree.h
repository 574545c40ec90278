// A stand-in for the user's files, in which to build and run. Each file keeps
// its absolute path below a base folder, so relative paths work unchanged.
// Folders that get written in are copies; their surroundings are links.
#ifndef CUDAFIX_VERIFY_SHADOWTREE_H
#define CUDAFIX_VERIFY_SHADOWTREE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace cudafix::verifier {

/// Paths that are passed in are the user's own, real and absolute, unless they
/// are called Shadowed.
class ShadowTree {
public:
  explicit ShadowTree(std::string Base) : Base(std::move(Base)) {}

  const std::string &base() const { return Base; }
  std::string shadow(llvm::StringRef Path) const { return Base + Path.str(); }
  /// Text with the shadowed paths in it turned back into the user's.
  std::string unshadow(llvm::StringRef Text) const;
  /// Text with the paths into Folders, or into a copy, made to lead here.
  std::string redirect(llvm::StringRef Text,
                       std::vector<std::string> Folders = {}) const;

  /// Copies these folders, times included, except version control and what ties
  /// a CMake build folder to its place. Comes before any other change.
  llvm::Error copy(std::vector<std::string> Folders);
  std::error_code copyFile(const std::string &File) const;
  /// Makes Folder a real folder here, so that files can be replaced in it.
  llvm::Error open(llvm::StringRef Folder);
  /// Opens the folders below it too, where ".." would lead out of this tree.
  llvm::Error openAll(const std::string &Folder);
  llvm::Error write(llvm::StringRef File, llvm::StringRef Text);
  llvm::Error remove(llvm::StringRef File);

private:
  llvm::Error copyFolder(const std::string &Folder, bool IsBuilt);
  std::error_code copyLink(const std::string &Link);
  /// Where the link that stands for Path leads. A link of the user's must lead
  /// to this tree's version of its target.
  std::string targetFor(const std::string &Path) const;

  std::string Base;
  std::vector<std::string> Copied;
  std::set<std::string> Opened;
};

/// Whether copying, or opening all of, Folder is too quick to matter.
bool isCheapToCopy(const std::string &Folder);
bool isCheapToOpen(const std::string &Folder);

} // namespace cudafix::verifier

#endif
