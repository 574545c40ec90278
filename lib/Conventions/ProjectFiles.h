// The facts of all the project's sources and of the headers that they reach.
// Which files those are does not depend on which were named.
#ifndef CUDAFIX_CONVENTIONS_PROJECTFILES_H
#define CUDAFIX_CONVENTIONS_PROJECTFILES_H

#include "Conventions/FileFacts.h"
#include "Core/Cache.h"
#include "Project/Plan.h"
#include "llvm/ADT/StringMap.h"

namespace cudafix {

class ProjectFiles {
public:
  /// A file that has not changed since an earlier run is not read again.
  ProjectFiles(const Plan &Project, const Cache &Store);

  /// By real path, so the files of a folder lie together.
  std::map<std::string, FileFacts> Facts;
  /// For each of the project's own files, those that it includes, by their
  /// spelling.
  std::map<std::string, std::map<std::string, std::string>> Included;

  /// The file that Spelling means in Includer; empty if none.
  const std::string &resolve(llvm::StringRef Spelling, llvm::StringRef Includer,
                             llvm::ArrayRef<llvm::StringRef> Folders);

private:
  struct Stored {
    std::string Stamp;
    FileFacts Facts;
  };

  void add(const std::string &File, llvm::ArrayRef<llvm::StringRef> Folders);

  const Plan &Project;
  std::map<std::string, Stored> Earlier;
  bool HasChanged = false;
  /// Real paths by the path that was tried; empty where there is no file.
  llvm::StringMap<std::string> Tried;
};

} // namespace cudafix

#endif
