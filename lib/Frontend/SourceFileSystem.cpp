#include "Frontend/SourceFileSystem.h"
#include "Core/Limits.h"
#include "Frontend/LaunchBrackets.h"
#include "Frontend/Prelude.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::ErrorOr;
using llvm::StringRef;
using llvm::Twine;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
namespace vfs = llvm::vfs;

namespace cudafix {
namespace {

class TextFile : public vfs::File {
public:
  TextFile(vfs::Status Status, StringRef Text)
      : Status(std::move(Status)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t, bool NeedsNull, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(Text, Name.str(), NeedsNull);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  StringRef Text;
};

vfs::Status inMemory(const Twine &Path, fs::file_type Type, StringRef Identity,
                     uint64_t Size) {
  return {Path, fs::UniqueID(~0ULL, llvm::xxh3_64bits(Identity)),
          {},   0,
          0,    Size,
          Type, fs::all_all};
}

} // namespace

SourceFileSystem::SourceFileSystem(const CompileCommand &Command,
                                   Snapshots &Files,
                                   std::map<std::string, std::string> Members)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), Command(Command),
      Files(Files), Patches{Command.ToolkitInclude, std::move(Members)},
      Rewritten(Files.notOnDisk()) {
  // Every path in the command is absolute, so a vanished folder does no harm.
  std::ignore = getUnderlyingFS().setCurrentWorkingDirectory(Command.Directory);
}

void SourceFileSystem::setSystemFolders(std::vector<std::string> Folders) {
  SystemFolders = std::move(Folders);
}

void SourceFileSystem::provide(StringRef Path, StringRef Text) {
  Provided[Path] = Text;
}

void SourceFileSystem::provideCopy(StringRef Path, std::string Text) {
  provide(Path, Owned.emplace_back(std::move(Text)));
}

std::string SourceFileSystem::provideHeader(StringRef Name, StringRef Text) {
  std::string Path = (VirtualFolder + "/" + Name).str();
  provideCopy(Path, ("#pragma clang system_header\n" + Text).str());
  return Path;
}

bool SourceFileSystem::isInSystemFolder(StringRef Path) const {
  // A project may name its own root as a system folder.
  return llvm::any_of(SystemFolders, [&](const std::string &Folder) {
    return Path.starts_with(Folder) &&
           Path.substr(Folder.size()).starts_with("/") &&
           !StringRef(Command.File).starts_with(Folder + "/");
  });
}

std::string SourceFileSystem::identify(const Twine &Path) {
  llvm::SmallString<256> Real;
  if (!getUnderlyingFS().getRealPath(Path, Real))
    return std::string(Real);
  std::string Spelled = Path.str();
  if (getUnderlyingFS().getRealPath(path::parent_path(Spelled), Real))
    return Spelled;
  path::append(Real, path::filename(Spelled));
  return std::string(Real);
}

std::optional<StringRef> SourceFileSystem::patchedText(StringRef Path) {
  if (!Patches.changes(path::filename(Path)))
    return std::nullopt;
  std::string Real = identify(Path);
  if (!Provided.contains(Real)) {
    auto Buffer = getUnderlyingFS().getBufferForFile(Real);
    if (!Buffer)
      return std::nullopt;
    provideCopy(Real,
                Patches.apply(path::filename(Path), (*Buffer)->getBuffer()));
  }
  return Provided[Real];
}

ErrorOr<std::optional<StringRef>> SourceFileSystem::userText(StringRef Real) {
  if (auto Known = Provided.find(Real); Known != Provided.end())
    return Known->second;
  if (!llvm::binary_search(Rewritten, Real)) {
    ErrorOr<vfs::Status> OnDisk = getUnderlyingFS().status(Real);
    if (!OnDisk || OnDisk->isDirectory())
      return std::nullopt;
    if (!OnDisk->isRegularFile())
      return std::make_error_code(std::errc::not_supported);
    if (OnDisk->getSize() > MaxFileMebibytes << 20)
      return std::make_error_code(std::errc::file_too_large);
  }
  llvm::Expected<StringRef> Text = Files.current(Real);
  if (!Text)
    return llvm::errorToErrorCode(Text.takeError());
  std::optional<std::string> Joined;
  if (Command.Lang == Language::Cuda)
    Joined = joinLaunchBrackets(*Text);
  Joined ? provideCopy(Real, std::move(*Joined)) : provide(Real, *Text);
  return Provided[Real];
}

ErrorOr<std::optional<StringRef>> SourceFileSystem::textOf(const Twine &Path) {
  std::string Spelled = Path.str();
  if (auto Known = Provided.find(Spelled); Known != Provided.end())
    return Known->second;
  if (isInSystemFolder(Spelled) && !llvm::binary_search(Rewritten, Spelled))
    return patchedText(Spelled);
  return userText(identify(Spelled));
}

vfs::Status SourceFileSystem::describe(const Twine &Path, StringRef Text) {
  if (ErrorOr<vfs::Status> OnDisk = getUnderlyingFS().status(Path))
    return vfs::Status::copyWithNewSize(*OnDisk, Text.size());
  return inMemory(Path, fs::file_type::regular_file, identify(Path),
                  Text.size());
}

ErrorOr<vfs::Status> SourceFileSystem::status(const Twine &Path) {
  std::string Spelled = Path.str();
  if (Spelled == VirtualFolder)
    return inMemory(Path, fs::file_type::directory_file, Spelled, 0);
  ErrorOr<std::optional<StringRef>> Text = textOf(Path);
  if (!Text)
    return Text.getError();
  if (!*Text)
    return getUnderlyingFS().status(Path);
  return describe(Path, **Text);
}

ErrorOr<std::unique_ptr<vfs::File>>
SourceFileSystem::openFileForRead(const Twine &Path) {
  ErrorOr<std::optional<StringRef>> Text = textOf(Path);
  if (!Text)
    return Text.getError();
  if (!*Text)
    return getUnderlyingFS().openFileForRead(Path);
  return std::make_unique<TextFile>(describe(Path, **Text), **Text);
}

std::error_code
SourceFileSystem::getRealPath(const Twine &Path,
                              llvm::SmallVectorImpl<char> &Output) {
  std::string Real = identify(Path);
  Output.assign(Real.begin(), Real.end());
  return {};
}

} // namespace cudafix
