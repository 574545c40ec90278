// Answers, from the text alone, which files are worth a parse.
#ifndef CUDAFIX_PROJECT_INCLUDESCAN_H
#define CUDAFIX_PROJECT_INCLUDESCAN_H

#include "Core/CompileCommand.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace cudafix {

/// The folders of the command's -iquote and -I options.
std::vector<llvm::StringRef> includeFolders(const CompileCommand &Command);

/// Follows every #include outside the system folders, whatever the #if around
/// it, so it may name more files than a parse would read.
class IncludeScan {
public:
  /// The real paths of the command's file and the headers that it reaches.
  std::set<std::string> reach(const CompileCommand &Command);
  /// The names that those include and the command's own folders lack.
  std::set<std::string> systemIncludes(const CompileCommand &Command);
  /// True for CUDA files, and host files that reach a CUDA header or call.
  bool usesCuda(const CompileCommand &Command);

private:
  struct Outline {
    /// The names that a file includes, without their delimiters.
    std::vector<std::string> Includes;
    bool NamesCudaCall = false;
  };

  struct Reach {
    std::set<std::string> Files, SystemIncludes;
  };

  const Outline &outlineOf(const std::string &File);
  /// Empty if the folder has no such file.
  const std::string &realPathIn(llvm::StringRef Folder, llvm::StringRef Name);
  Reach follow(const CompileCommand &Command);

  llvm::StringMap<Outline> Outlines;
  llvm::StringMap<std::string> RealPaths;
};

} // namespace cudafix

#endif
