#include "Core/Cache.h"
#include "Core/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudafix {
namespace {

/// llvm::pruneCache looks only at files that are named so.
constexpr StringRef EntryPrefix = "llvmcache-";
constexpr size_t ChecksumSize = 16;
constexpr uint64_t LargeEntryBytes = 64 << 20;

/// It follows the bytes, which so keep the alignment of the mapped file.
std::string checksum(StringRef Bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(Bytes), true, ChecksumSize);
}

bool isPrivate(StringRef Folder) {
  fs::file_status Status;
  return !fs::status(Folder, Status) && fs::is_directory(Status) &&
         Status.getUser() == geteuid() &&
         !(Status.permissions() & (fs::group_write | fs::others_write));
}

} // namespace

Cache::Cache(StringRef Path, uint64_t MaxBytes) : MaxBytes(MaxBytes) {
  if (Path.empty())
    return;
  // A folder of its own is private however its parent was created.
  std::string Entries = (Path + "/entries").str();
  if (!fs::create_directories(Entries, true, fs::owner_all) &&
      isPrivate(Entries))
    Folder = std::move(Entries);
}

std::string Cache::pathOf(StringRef Key) const {
  static const std::string Build =
      fileStamp(fs::getMainExecutable("", nullptr));
  llvm::BLAKE3 Hash;
  Hash.update(Build);
  Hash.update(Key);
  return (Folder + "/" + EntryPrefix + llvm::toHex(Hash.final<20>(), true))
      .str();
}

bool Cache::hasRoom() const {
  llvm::ErrorOr<fs::space_info> Space = fs::disk_space(Folder);
  return Space && Space->available >= LargeEntryBytes && fs::can_write(Folder);
}

std::optional<CacheEntry> Cache::load(StringRef Key) const {
  if (!isEnabled())
    return std::nullopt;
  auto Buffer = llvm::MemoryBuffer::getFile(pathOf(Key), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!Buffer || (*Buffer)->getBufferSize() < ChecksumSize)
    return std::nullopt;
  StringRef Bytes = (*Buffer)->getBuffer().drop_back(ChecksumSize);
  if (!(*Buffer)->getBuffer().ends_with(checksum(Bytes)))
    return std::nullopt;
  return CacheEntry{Bytes, std::move(*Buffer)};
}

bool Cache::store(StringRef Key, StringRef Bytes) const {
  if (!isEnabled())
    return false;
  if (errorToBool(replaceFile(pathOf(Key), {Bytes, checksum(Bytes)})))
    return false;
  llvm::CachePruningPolicy Policy;
  Policy.MaxSizeBytes = MaxBytes;
  // Pruning reads the whole folder, so only a large entry forces it.
  if (Bytes.size() >= MaxBytes / 1024)
    Policy.Interval = std::chrono::seconds(0);
  llvm::pruneCache(Folder, Policy);
  return true;
}

CacheLock Cache::lock(StringRef Key) const {
  int File = 0;
  if (!isEnabled() ||
      fs::openFileForWrite(pathOf(Key) + ".lock", File, fs::CD_OpenAlways,
                           fs::OF_None, fs::owner_read | fs::owner_write))
    return nullptr;
  auto Held =
      std::make_unique<llvm::raw_fd_ostream>(File, /*shouldClose=*/true);
  return fs::lockFile(File) ? nullptr : std::move(Held);
}

llvm::Error clearCache(StringRef Folder) {
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder + "/entries", Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (llvm::sys::path::filename(Entry->path()).starts_with(EntryPrefix))
      if (std::error_code Kept = fs::remove(Entry->path()))
        return llvm::createFileError(Entry->path(), Kept);
  if (Failure && Failure != std::errc::no_such_file_or_directory)
    return llvm::createFileError(Folder, Failure);
  return llvm::Error::success();
}

std::string fileStamp(const llvm::Twine &Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return "absent";
  return llvm::formatv(
      "{0}:{1}:{2}", Status.getUniqueID().getFile(), Status.getSize(),
      Status.getLastModificationTime().time_since_epoch().count());
}

} // namespace cudafix
