// Finds and reads compile_commands.json.
#ifndef CUDAFIX_PROJECT_DATABASE_H
#define CUDAFIX_PROJECT_DATABASE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudafix {

struct DatabaseEntry {
  /// Real, absolute path.
  std::string File;
  std::string Directory;
  std::vector<std::string> Command;
  /// If the build names the file through a link, the folder of that link.
  std::string LinkFolder;

  /// Turns File from the build's spelling into the real path.
  void resolvePaths();
};

/// The entries for CUDA, C++ and C files, in the database's order.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef Path);

/// The database in Folder, a parent, or the build/ of either; empty if none.
std::string findDatabase(llvm::StringRef Folder);

} // namespace cudafix

#endif
