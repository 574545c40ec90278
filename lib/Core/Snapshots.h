// The project's files as first read, with the rewrites so far laid over them.
#ifndef CUDAFIX_CORE_SNAPSHOTS_H
#define CUDAFIX_CORE_SNAPSHOTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace cudafix {

/// Paths are real and absolute. Thread-safe. Every text that is handed out is
/// null-terminated and lives as long as this object.
class Snapshots {
public:
  /// The bytes on disk when the file was first asked for.
  llvm::Expected<llvm::StringRef> original(llvm::StringRef Path);
  /// The latest replacement, or else the original.
  llvm::Expected<llvm::StringRef> current(llvm::StringRef Path);
  /// Also creates a file that is not on disk.
  void replace(llvm::StringRef Path, std::string Text);
  /// Forgets the replacement.
  void revert(llvm::StringRef Path);
  /// Takes an editor's unsaved text for the original. Call it before any read.
  void preload(llvm::StringRef Path, std::string Text);
  /// The files that are replaced or preloaded, sorted.
  std::vector<std::string> notOnDisk() const;
  /// The files whose original has been read, sorted.
  std::vector<std::string> read() const;

private:
  mutable std::mutex Lock;
  std::deque<std::string> Texts;
  std::map<std::string, llvm::StringRef, std::less<>> Originals, Replacements;
  std::vector<std::string> Preloaded;
};

} // namespace cudafix

#endif
