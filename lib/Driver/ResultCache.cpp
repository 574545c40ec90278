#include "Driver/ResultCache.h"
#include "Core/Bytes.h"
#include "Core/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// A folder's own time would change with every save and every build in it.
std::string includableNames(StringRef Folder) {
  std::string Names;
  for (const std::string &Path : listFolder(Folder))
    if (isHeaderName(Path) || isSourceName(Path) || !path::has_extension(Path))
      Names += Path + '\0';
  return Names;
}

/// Where an #include is looked up, with the subfolders, such as "detail/", in
/// which a header that was read would be sought there.
std::set<std::string> searchedFolders(const CompileCommand &Command,
                                      llvm::ArrayRef<std::string> UserFiles) {
  std::set<std::string> Roots;
  for (auto [Option, Value] :
       llvm::zip(Command.ClangFlags, llvm::drop_begin(Command.ClangFlags)))
    if (llvm::is_contained({"-I", "-iquote", "-isystem"}, StringRef(Option)))
      Roots.insert(Value);
  std::set<StringRef> Subfolders;
  for (StringRef File : UserFiles)
    for (const std::string &Root : Roots)
      if (StringRef Rest = path::parent_path(File);
          Rest.consume_front(Root) && Rest.starts_with("/"))
        Subfolders.insert(Rest);

  Roots.insert(path::parent_path(Command.File).str());
  std::set<std::string> Folders = Roots;
  for (const std::string &Root : Roots)
    for (StringRef Subfolder : Subfolders)
      Folders.insert(Root + Subfolder.str());
  for (StringRef File : UserFiles)
    Folders.insert(path::parent_path(File).str());
  return Folders;
}

} // namespace

std::uint64_t ResultCache::fingerprint(llvm::ArrayRef<std::string> SystemFiles,
                                       llvm::ArrayRef<std::string> Folders) {
  ByteWriter All;
  auto Add = [&](auto &Known, StringRef Path, auto Describe) {
    auto [Entry, IsNew] = Known.try_emplace(Path);
    if (IsNew)
      Entry->second = llvm::xxh3_64bits(Describe(Path));
    All.number(Entry->second);
  };
  for (const std::string &File : SystemFiles)
    Add(Stamps, File, fileStamp);
  for (const std::string &Folder : Folders)
    Add(Listings, Folder, includableNames);
  return llvm::xxh3_64bits(All.Bytes);
}

std::optional<CacheEntry> ResultCache::load(StringRef Key) {
  std::optional<CacheEntry> Entry = Store.load(Key);
  if (!Entry)
    return std::nullopt;
  ByteReader In(Entry->Bytes);
  std::vector<std::string> SystemFiles = In.texts();
  std::vector<std::string> Folders = In.texts();
  if (In.number() != fingerprint(SystemFiles, Folders))
    return std::nullopt;
  Entry->Bytes = In.text();
  return Entry;
}

void ResultCache::store(StringRef Key, const CompileCommand &Command,
                        const ParseResult &Parsed, StringRef Result) {
  // There is no telling where a missing header will turn up.
  if (!Store.isEnabled() || llvm::any_of(Parsed.Errors, [](const Note &Error) {
        return Error.Where.File.empty() ||
               StringRef(Error.Message).contains("file");
      }))
    return;
  std::set<std::string> Searched = searchedFolders(Command, Parsed.UserFiles);
  std::vector<std::string> Folders(Searched.begin(), Searched.end());
  ByteWriter Out;
  Out.texts(Parsed.SystemFiles);
  Out.texts(Folders);
  Out.number(fingerprint(Parsed.SystemFiles, Folders));
  Out.text(Result);
  Store.store(Key, Out.Bytes);
}

} // namespace cudafix
