// Keeps a file's result for as long as its surroundings stay the same: the
// system headers it read, and the names in the folders where a new header could
// take the place of one it read. The caller checks the user's files by content.
#ifndef CUDAFIX_DRIVER_RESULTCACHE_H
#define CUDAFIX_DRIVER_RESULTCACHE_H

#include "Core/Cache.h"
#include "Frontend/Parse.h"
#include "llvm/ADT/StringMap.h"

namespace cudafix {

class ResultCache {
public:
  explicit ResultCache(const Cache &Store) : Store(Store) {}

  std::optional<CacheEntry> load(llvm::StringRef Key);
  void store(llvm::StringRef Key, const CompileCommand &Command,
             const ParseResult &Parsed, llvm::StringRef Result);

private:
  std::uint64_t fingerprint(llvm::ArrayRef<std::string> SystemFiles,
                            llvm::ArrayRef<std::string> Folders);

  const Cache &Store;
  /// Most files share most of these, so each is asked of the disk once.
  llvm::StringMap<std::uint64_t> Stamps, Listings;
};

} // namespace cudafix

#endif
