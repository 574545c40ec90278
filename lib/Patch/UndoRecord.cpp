#include "Patch/UndoRecord.h"
#include "Core/Bytes.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudafix {
namespace {

constexpr StringRef Signature = "cudafix undo record\n";
constexpr unsigned Version = 1;

/// Best first. The second serves accounts with no home, as in containers.
std::vector<std::string> stateFolders() {
  std::vector<std::string> Folders;
  llvm::SmallString<128> Home;
  if (auto State = llvm::sys::Process::GetEnv("XDG_STATE_HOME");
      State && !State->empty())
    return {*State + "/cudafix"};
  if (llvm::sys::path::home_directory(Home))
    Folders.push_back((Home + "/.local/state/cudafix").str());
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, Home);
  Folders.push_back((Home + "/cudafix-" + llvm::Twine(geteuid())).str());
  return Folders;
}

std::error_code takeLock(const std::string &Folder, int &Descriptor) {
  if (auto Failure = fs::create_directories(Folder, true, fs::owner_all))
    return Failure;
  // A record says which files to overwrite, so only one's own are trusted.
  fs::file_status Status;
  if (fs::status(Folder, Status) || Status.getUser() != geteuid())
    return std::make_error_code(std::errc::permission_denied);
  if (auto Failure =
          fs::openFileForWrite(Folder + "/lock", Descriptor, fs::CD_OpenAlways))
    return Failure;
  std::error_code Failure = fs::lockFile(Descriptor);
  if (Failure)
    close(Descriptor);
  return Failure;
}

/// How closely Record stands for Place; 0 if it does not.
size_t closeness(const UndoRecord &Record, StringRef Place) {
  if ((Place + "/").str().starts_with(Record.Root + "/"))
    return Record.Root.size();
  return llvm::is_contained(Record.Aliases, Place) ? Place.size() : 0;
}

} // namespace

bool UndoRecord::Entry::isTorn(StringRef Text) const {
  if (!Old || !NewInFlight || Text == *Old || Text == *NewInFlight ||
      Text.size() < std::min(Old->size(), NewInFlight->size()))
    return false;
  return llvm::all_of(llvm::seq(Text.size()), [&](size_t At) {
    auto Agrees = [&](StringRef Whole) {
      return At < Whole.size() && Whole[At] == Text[At];
    };
    return Agrees(*Old) || Agrees(*NewInFlight);
  });
}

std::string UndoRecord::encode() const {
  ByteWriter Out{Signature.str()};
  Out.number(Version);
  Out.text(Root);
  Out.texts(Aliases);
  Out.number(Files.size());
  for (const Entry &File : Files) {
    Out.text(File.Path);
    Out.number(File.NewDigest);
    Out.number(File.Old.has_value());
    if (File.Old)
      Out.text(*File.Old);
    Out.number(File.NewInFlight.has_value());
    if (File.NewInFlight)
      Out.text(*File.NewInFlight);
  }
  return std::move(Out.Bytes);
}

llvm::Expected<UndoRecord> UndoRecord::decode(StringRef Bytes) {
  if (!Bytes.consume_front(Signature))
    return llvm::createStringError("the undo record is damaged");
  ByteReader In(Bytes);
  if (In.number() != Version)
    return llvm::createStringError(
        "the undo record is from another version of cudafix");
  UndoRecord Record{In.text().str(), In.texts(), {}};
  Record.Files.resize(In.count());
  for (Entry &File : Record.Files) {
    File.Path = In.text();
    File.NewDigest = In.number();
    if (In.number())
      File.Old = In.text();
    if (In.number())
      File.NewInFlight = In.text().str();
  }
  if (!In.isWhole())
    return llvm::createStringError("the undo record is damaged");
  return Record;
}

llvm::Expected<std::unique_ptr<UndoStore>> UndoStore::lock() {
  std::string Problem;
  for (std::string &Folder : stateFolders()) {
    int Descriptor = -1;
    std::error_code Failure = takeLock(Folder, Descriptor);
    if (!Failure)
      return std::unique_ptr<UndoStore>(
          new UndoStore(std::move(Folder), Descriptor));
    Problem = Folder + ": " + Failure.message();
  }
  return llvm::createStringError("cannot keep undo records in " + Problem +
                                 "; set XDG_STATE_HOME to a writable folder");
}

UndoStore::UndoStore(std::string Folder, int Lock)
    : Folder(std::move(Folder)), Lock(Lock) {
  sigset_t Deferred;
  sigemptyset(&Deferred);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&Deferred, Signal);
  sigprocmask(SIG_BLOCK, &Deferred, &EarlierMask);
}

UndoStore::~UndoStore() {
  close(Lock);
  sigprocmask(SIG_SETMASK, &EarlierMask, nullptr);
}

std::string UndoStore::pathFor(StringRef Root) const {
  return Folder + "/" + llvm::utohexstr(llvm::xxh3_64bits(Root)) + ".undo";
}

std::string UndoStore::find(StringRef Place) const {
  std::tuple<size_t, llvm::sys::TimePoint<>, std::string> Best;
  // Found by name, so that a record that cannot be read is reported.
  for (StringRef Root = Place; !Root.empty() && !std::get<0>(Best);
       Root = llvm::sys::path::parent_path(Root))
    if (fs::exists(pathFor(Root)))
      Best = {Root.size(), {}, pathFor(Root)};

  std::error_code Failure;
  for (fs::directory_iterator Next(Folder, Failure), End;
       !Failure && Next != End; Next.increment(Failure)) {
    if (!StringRef(Next->path()).ends_with(".undo"))
      continue;
    auto Bytes = llvm::MemoryBuffer::getFile(Next->path());
    auto Status = Next->status();
    if (!Bytes || !Status)
      continue;
    auto Record = expectedToOptional(UndoRecord::decode((*Bytes)->getBuffer()));
    if (size_t Score = Record ? closeness(*Record, Place) : 0)
      Best = std::max(Best,
                      {Score, Status->getLastModificationTime(), Next->path()});
  }
  return std::get<std::string>(Best);
}

} // namespace cudafix
