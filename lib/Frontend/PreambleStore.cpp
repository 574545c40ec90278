// A preamble's manifest, keyed by the flags and the text, lists what it depends
// on. Its bytes and its index are keyed by the manifest.
#include "Frontend/PreambleStore.h"
#include "Core/Bytes.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cudafix {
namespace {

constexpr StringRef Separator("\0", 1);

struct Manifest {
  /// Of the files in it.
  std::string Stamp;
  bool Compiled = false;
  std::vector<std::string> Files, Sought;

  std::string write() const {
    ByteWriter Out;
    Out.text(Stamp);
    Out.number(Compiled);
    Out.texts(Files);
    Out.texts(Sought);
    return std::move(Out.Bytes);
  }

  static Manifest read(StringRef Bytes) {
    ByteReader In(Bytes);
    return {In.text().str(), In.number() != 0, In.texts(), In.texts()};
  }
};

std::string stampOf(ArrayRef<std::string> Paths) {
  std::string Stamp;
  for (const std::string &Path : Paths)
    Stamp += fileStamp(Path) + " ";
  return Stamp;
}

bool changedSince(llvm::sys::TimePoint<> Start, const std::string &Path) {
  llvm::sys::fs::file_status Status;
  return llvm::sys::fs::status(Path, Status) ||
         (Status.getLastModificationTime() >= Start &&
          Status.getLastModificationTime() <= std::chrono::system_clock::now());
}

/// True if Folder has a header that would be found before the system's.
bool shadows(const std::string &Folder, ArrayRef<std::string> Sought) {
  StringRef Absent;
  return llvm::any_of(Sought, [&](StringRef Name) {
    StringRef First = Name.split('/').first;
    if (First == Absent)
      return false;
    if (llvm::sys::fs::exists(Folder + "/" + First))
      return llvm::sys::fs::is_regular_file(Folder + "/" + Name);
    Absent = First;
    return false;
  });
}

/// All that steers the reading of a system header, besides the text before it.
std::string flagsKey(const CompileCommand &Command,
                     const clang::CompilerInvocation &Invocation,
                     const SearchPath &Folders, bool ProvesFix) {
  std::vector<std::string> Parts = {
      "preamble", clang::getClangFullVersion(), Invocation.getTargetOpts().CPU,
      dialectKey(Command), ProvesFix ? "proof" : "check"};
  // A folder's stamp changes when a header is added to it.
  for (const std::string &Folder : Folders.System)
    llvm::append_values(Parts, Folder, fileStamp(Folder));
  return llvm::join(Parts, Separator);
}

/// Nothing if one of its headers has changed.
std::optional<Manifest> loadManifest(const Cache &Store, StringRef Key) {
  std::optional<CacheEntry> Entry = Store.load(Key);
  if (!Entry)
    return std::nullopt;
  Manifest Listed = Manifest::read(Entry->Bytes);
  if (Listed.Stamp != stampOf(Listed.Files))
    return std::nullopt;
  return Listed;
}

} // namespace

PreambleStore::PreambleStore(const CompileCommand &Command,
                             const clang::CompilerInvocation &Invocation,
                             bool ProvesFix, const Cache &Store)
    : Folders(SearchPath::of(Invocation)), Command(Command),
      Invocation(Invocation), ProvesFix(ProvesFix), Store(Store),
      Flags(flagsKey(Command, Invocation, Folders, ProvesFix)) {}

std::optional<Preamble> PreambleStore::load(const PreambleText &Text) const {
  std::string Key = Flags + Text.whole();
  std::optional<Manifest> Listed = loadManifest(Store, Key);
  if (!Listed || !Listed->Compiled)
    return std::nullopt;
  auto Shadows = [&](const std::string &Folder) {
    return shadows(Folder, Listed->Sought);
  };
  if (llvm::any_of(Folders.Quoted, Shadows) ||
      llvm::any_of(Folders.User, Shadows))
    return std::nullopt;
  std::optional<CacheEntry> Compiled = Store.load(Key + Listed->Stamp);
  std::optional<CacheEntry> Index;
  if (!Text.Early.empty())
    Index = Store.load(Key + Listed->Stamp + "index");
  if (!Compiled || (!Text.Early.empty() && !Index))
    return std::nullopt;
  return Preamble{.Text = Text.whole(),
                  .Compiled = std::move(*Compiled),
                  .Index = std::move(Index),
                  .Files = std::move(Listed->Files)};
}

std::optional<Preamble> PreambleStore::obtain(const PreambleText &Text) const {
  if (std::optional<Preamble> Found = load(Text))
    return Found;
  // Nothing pays if the cache cannot keep it.
  if (!Store.hasRoom())
    return std::nullopt;
  std::string Key = Flags + Text.whole();
  // Other workers want the same one at the same time.
  CacheLock Building = Store.lock(Key);
  std::optional<Manifest> Listed = loadManifest(Store, Key);
  bool WasTried =
      Listed &&
      (!Listed->Compiled ||
       (Store.load(Key + Listed->Stamp) &&
        (Text.Early.empty() || Store.load(Key + Listed->Stamp + "index"))));
  if (!WasTried)
    build(Text);
  return load(Text);
}

void PreambleStore::build(const PreambleText &Text) const {
  auto Start = std::chrono::system_clock::now();
  PrecompiledHeader Built = precompile(Command, Invocation, Text, ProvesFix);
  Manifest Listed{.Compiled = !Built.Bytes.empty(),
                  .Files = {Built.Files.begin(), Built.Files.end()},
                  .Sought = {Built.Sought.begin(), Built.Sought.end()}};
  Listed.Stamp = stampOf(Listed.Files);
  if (llvm::any_of(Listed.Files, [&](const std::string &File) {
        return changedSince(Start, File);
      }))
    return;
  std::string Key = Flags + Text.whole();
  if (Listed.Compiled && !Text.Early.empty())
    Store.store(Key + Listed.Stamp + "index", Built.Index);
  if (Listed.Compiled)
    Store.store(Key + Listed.Stamp, Built.Bytes);
  Store.store(Key, Listed.write());
}

} // namespace cudafix
