// A private folder of blobs, stored by key. Whatever goes wrong in it, from a
// full disk to a damaged entry, is only a miss.
#ifndef CUDAFIX_CORE_CACHE_H
#define CUDAFIX_CORE_CACHE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <string>

namespace cudafix {

struct CacheEntry {
  /// Not null-terminated. Stays whole if the entry is replaced or pruned.
  llvm::StringRef Bytes;
  std::unique_ptr<llvm::MemoryBuffer> Storage;
};

/// Released when it is destroyed, or when its process ends.
using CacheLock = std::unique_ptr<llvm::raw_fd_ostream>;

/// Safe to share between threads and processes. A key is text of any length,
/// and another build of cudafix never sees this one's entries.
class Cache {
public:
  static constexpr uint64_t DefaultMaxBytes = uint64_t(1) << 30;

  /// Stores nothing if Folder is empty, or if others could write to it.
  explicit Cache(llvm::StringRef Folder, uint64_t MaxBytes = DefaultMaxBytes);

  bool isEnabled() const { return !Folder.empty(); }
  /// Whether an entry as large as a precompiled header could be written.
  bool hasRoom() const;
  std::optional<CacheEntry> load(llvm::StringRef Key) const;
  /// Drops the entries unused for longest once they pass MaxBytes together.
  /// False if the entry could not be written.
  bool store(llvm::StringRef Key, llvm::StringRef Bytes) const;
  /// Waits until no other process holds it. Null if it cannot be taken.
  CacheLock lock(llvm::StringRef Key) const;

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
  uint64_t MaxBytes;
};

/// Removes every entry in Folder, and nothing else.
llvm::Error clearCache(llvm::StringRef Folder);

/// Text that changes when the file or folder does, or when it appears.
std::string fileStamp(const llvm::Twine &Path);

} // namespace cudafix

#endif
