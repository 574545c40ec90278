// The cache holds two entries for a preamble. Its manifest, keyed by the flags
// and the text, lists what it depends on. Its bytes are keyed by the manifest.
#include "Frontend/PreambleStore.h"
#include "Core/Bytes.h"
#include "Frontend/Precompile.h"
#include "Frontend/Prelude.h"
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
      std::to_string(int(Command.Lang)), ProvesFix ? "proof" : "check"};
  for (ArrayRef Rest = Command.ClangFlags; !Rest.empty();) {
    const std::string &Flag = Rest.consume_front();
    if (Flag == "-I" || Flag == "-iquote" || Flag == "-include")
      Rest = Rest.drop_front();
    else
      Parts.push_back(Flag);
  }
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

std::string PreambleStore::textOf(ArrayRef<LeadingInclude> Includes) const {
  std::string Text = dialectPrelude(Command);
  if (!Includes.empty())
    Text += macroPrelude(Command) + includeText(Includes);
  return Text;
}

std::string PreambleStore::keyOf(ArrayRef<LeadingInclude> Includes) const {
  return Flags + textOf(Includes);
}

std::optional<Preamble>
PreambleStore::load(ArrayRef<LeadingInclude> Includes) const {
  std::string Key = keyOf(Includes);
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
  if (!Compiled)
    return std::nullopt;
  return Preamble{textOf(Includes), !Includes.empty(), std::move(*Compiled),
                  std::move(Listed->Files)};
}

std::optional<Preamble>
PreambleStore::obtain(ArrayRef<LeadingInclude> Includes) const {
  if (std::optional<Preamble> Found = load(Includes))
    return Found;
  std::string Key = keyOf(Includes);
  std::optional<Manifest> Listed = loadManifest(Store, Key);
  bool WasTried =
      Listed && (!Listed->Compiled || Store.load(Key + Listed->Stamp));
  // Nothing pays if the cache cannot keep it.
  if (WasTried || !Store.hasRoom())
    return std::nullopt;
  build(Includes);
  return load(Includes);
}

void PreambleStore::build(ArrayRef<LeadingInclude> Includes) const {
  auto Start = std::chrono::system_clock::now();
  PrecompiledHeader Built =
      precompile(Command, Invocation, textOf(Includes), ProvesFix);
  Manifest Listed{.Compiled = !Built.Bytes.empty(),
                  .Files = {Built.Files.begin(), Built.Files.end()},
                  .Sought = {Built.Sought.begin(), Built.Sought.end()}};
  Listed.Stamp = stampOf(Listed.Files);
  if (llvm::any_of(Listed.Files, [&](const std::string &File) {
        return changedSince(Start, File);
      }))
    return;
  std::string Key = keyOf(Includes);
  if (Listed.Compiled)
    Store.store(Key + Listed.Stamp, Built.Bytes);
  Store.store(Key, Listed.write());
}

} // namespace cudafix
