#include "Project/Database.h"
#include "Core/JsonFile.h"
#include "Core/Paths.h"
#include "Project/Words.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace cudafix {

void DatabaseEntry::resolvePaths() {
  std::string Folder = realPath(llvm::sys::path::parent_path(File), Directory);
  File = realPath(File, Directory);
  if (Folder != llvm::sys::path::parent_path(File))
    LinkFolder = Folder;
}

static bool fromJSON(const json::Value &Value, DatabaseEntry &Entry,
                     json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  if (!Fields || !Fields.map("file", Entry.File) ||
      !Fields.map("directory", Entry.Directory) ||
      !Fields.mapOptional("arguments", Entry.Command))
    return false;
  if (!Entry.Command.empty())
    return true;
  std::string Line;
  if (!Fields.map("command", Line))
    return false;
  Entry.Command = splitShellWords(Line);
  return true;
}

static llvm::Expected<std::vector<DatabaseEntry>> readEntries(StringRef Path) {
  llvm::Expected<json::Value> Document = readJsonFile(Path);
  if (!Document)
    return Document.takeError();
  json::Path::Root Where("entries");
  std::vector<DatabaseEntry> Entries;
  if (!fromJSON(*Document, Entries, Where))
    return Where.getError();
  return Entries;
}

llvm::Expected<std::vector<DatabaseEntry>> readDatabase(StringRef Path) {
  auto Entries = readEntries(Path);
  if (!Entries)
    return llvm::createStringError(
        "cannot read the compilation database " + Path + ": " +
        toString(Entries.takeError()) +
        "; cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "
        "or 'bear -- make' writes one, and --build-log takes the output of "
        "'make -nBw' instead");
  // "ninja -t compdb" also lists link steps and phony targets.
  llvm::erase_if(*Entries, [](const DatabaseEntry &Entry) {
    return Entry.Command.empty() || !isSourceName(Entry.File);
  });
  for (DatabaseEntry &Entry : *Entries) {
    Entry.Directory =
        realPath(Entry.Directory, llvm::sys::path::parent_path(Path));
    Entry.resolvePaths();
  }
  return Entries;
}

std::string findDatabase(StringRef Folder) {
  std::string Found;
  findUpwards(Folder, [&](StringRef Parent) {
    for (StringRef Name :
         {"compile_commands.json", "build/compile_commands.json"})
      if (llvm::sys::fs::exists(Parent + "/" + Name)) {
        Found = realPath(Name, Parent);
        return true;
      }
    return false;
  });
  return Found;
}

} // namespace cudafix
