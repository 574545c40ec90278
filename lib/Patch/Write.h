// Writes a run's files, and takes them back. The undo record is saved first and
// every file is staged before any is replaced, so that whenever the process
// stops, each file can be restored. It is also wholly old or wholly new, unless
// it had to be overwritten in place.
#ifndef CUDAFIX_PATCH_WRITE_H
#define CUDAFIX_PATCH_WRITE_H

#include "Core/Outcome.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cudafix {

struct FileWrite {
  std::string Path;
  /// What the run read there; nothing for a file that it creates.
  std::optional<llvm::StringRef> Old;
  llvm::StringRef New;
};

struct WriteResult {
  /// If false, no file was touched.
  bool Committed = false;
  std::vector<FileOutcome> Failed;
};

/// Replaces the files in order, or none if one cannot be staged, since a fix
/// may span several. Root and Aliases are the places from which undo finds it.
llvm::Expected<WriteResult> writeFiles(llvm::ArrayRef<FileWrite> Writes,
                                       const std::string &Root,
                                       std::vector<std::string> Aliases);

/// Restores the files of the last run at Place, a real path, but not those
/// that were edited since. It can be repeated once those are put back.
llvm::Expected<std::vector<FileOutcome>> undoLastRun(llvm::StringRef Place);

} // namespace cudafix

#endif
