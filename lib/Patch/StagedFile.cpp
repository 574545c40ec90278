#include "Patch/StagedFile.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

std::string stagingPath(StringRef Path) {
  return (path::parent_path(Path) + "/." + path::filename(Path) + ".cudafix")
      .str();
}

llvm::Error cannotWrite(std::error_code Cause) {
  if (!Cause)
    return llvm::Error::success();
  return llvm::createStringError("cannot write the file: " + Cause.message());
}

std::error_code writeAndClose(int Descriptor, StringRef Text) {
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/true,
                           /*unbuffered=*/true);
  Out << Text;
  std::error_code Failure =
      Out.has_error() ? Out.error() : fs::resize_file(Descriptor, Text.size());
  Out.close();
  if (!Failure)
    Failure = Out.error();
  Out.clear_error();
  return Failure;
}

/// Path may be a folder.
std::error_code flushToDisk(const llvm::Twine &Path) {
  int Descriptor = -1;
  if (auto Failure = fs::openFileForRead(Path, Descriptor))
    return Failure;
  llvm::scope_exit Close([&] { close(Descriptor); });
  // Some file systems have nothing to flush, and say so with EINVAL.
  return fsync(Descriptor) == 0 || errno == EINVAL ? std::error_code()
                                                   : llvm::errnoAsErrorCode();
}

/// Reserves the space first, so that a full disk leaves the old text.
std::error_code overwrite(const std::string &Path, StringRef Text) {
  int Descriptor = -1;
  if (auto Failure =
          fs::openFileForWrite(Path, Descriptor, fs::CD_OpenExisting))
    return Failure;
  if (fallocate(Descriptor, FALLOC_FL_KEEP_SIZE, 0, Text.size()) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    std::error_code Failure = llvm::errnoAsErrorCode();
    close(Descriptor);
    return Failure;
  }
  std::error_code Failure = writeAndClose(Descriptor, Text);
  return Failure ? Failure : flushToDisk(Path);
}

} // namespace

std::optional<std::string> whyUnwritable(const std::string &Path) {
  // The mode counts even for root, whom the system would let through.
  llvm::ErrorOr<fs::perms> Mode = fs::getPermissions(Path);
  if (Mode && (!(*Mode & fs::all_write) || !fs::can_write(Path)))
    return "the file is read-only";
  return std::nullopt;
}

void StagedFile::removeLeftover(StringRef Path) {
  std::remove(stagingPath(Path).c_str());
}

llvm::Expected<StagedFile> StagedFile::stage(const std::string &Path,
                                             StringRef Text) {
  if (auto Reason = whyUnwritable(Path))
    return llvm::createStringError(*Reason);
  fs::file_status Old;
  bool Exists = !fs::status(Path, Old);
  removeLeftover(Path);
  int Descriptor = -1;
  if (auto Failure =
          fs::openFileForWrite(stagingPath(Path), Descriptor, fs::CD_CreateNew,
                               fs::OF_None, Exists ? 0600 : 0666))
    return cannotWrite(Failure);

  StagedFile Staged(Path, Text);
  Staged.MustOverwrite =
      Exists &&
      (Old.getLinkCount() > 1 ||
       fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup()) ||
       fs::setPermissions(Descriptor, Old.permissions()));
  if (auto Failure = writeAndClose(Descriptor, Text))
    return cannotWrite(Failure);
  return Staged;
}

StagedFile::StagedFile(StagedFile &&Other) noexcept
    : Path(std::exchange(Other.Path, {})), Text(Other.Text),
      MustOverwrite(Other.MustOverwrite) {}

StagedFile::~StagedFile() {
  if (!Path.empty())
    removeLeftover(Path);
}

llvm::Error StagedFile::commit() {
  if (!MustOverwrite)
    return cannotWrite(fs::rename(stagingPath(Path), Path));
  removeLeftover(Path);
  return cannotWrite(overwrite(Path, Text));
}

llvm::Error StagedFile::commitDurably() {
  if (auto Failure = flushToDisk(stagingPath(Path)))
    return cannotWrite(Failure);
  if (llvm::Error Failure = commit())
    return Failure;
  return cannotWrite(flushToDisk(path::parent_path(Path)));
}

} // namespace cudafix
