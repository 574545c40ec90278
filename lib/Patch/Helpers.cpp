#include "Patch/Helpers.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

std::string headerPath(StringRef Folder, StringRef HelperName) {
  std::string Snake = llvm::convertToSnakeFromCamelCase(HelperName);
  StringRef Stem = Snake;
  Stem.consume_front("cudafix_");
  llvm::SmallString<128> Path = Folder;
  path::append(Path, "cudafix_" + Stem + ".h");
  return Path.str().str();
}

std::string headerText(StringRef Path, const Need &Wanted) {
  std::string Guard = path::stem(Path).upper() + "_H";
  return "#ifndef " + Guard + "\n#define " + Guard + "\n\n" +
         Prologue{Wanted.Includes, {Wanted.Code}}.text() + "\n#endif\n";
}

std::string quotedInclude(StringRef Header, StringRef Includer) {
  auto Relative = std::filesystem::path(Header.str())
                      .lexically_relative(path::parent_path(Includer).str());
  return '"' + Relative.string() + '"';
}

/// Adds the files that links at or below Path lead to, in other folders.
void addLinkTargets(const std::string &Path,
                    std::set<std::string, std::less<>> &Targets) {
  if (fs::is_symlink_file(Path)) {
    std::string Target = realPath(Path);
    if (path::parent_path(Target) != realPath(path::parent_path(Path)))
      Targets.insert(std::move(Target));
    return;
  }
  for (const std::string &Inner : listFolder(Path))
    if (!path::filename(Inner).starts_with("."))
      addLinkTargets(Inner, Targets);
}

} // namespace

/// The folders are searched once, and only by a run that needs a helper.
void Helpers::noteLinksTo(const std::string &File) {
  for (const std::string &Path : std::exchange(Policy.Named, {}))
    addLinkTargets(fs::is_directory(Path) ? realPath(Path) : Path,
                   Policy.Linked);
  if (fs::file_status Status;
      !fs::status(File, Status) && Status.getLinkCount() > 1)
    Policy.Linked.insert(File);
}

std::string Helpers::findEarlierHeader(const Need &Wanted) const {
  if (Policy.Linked.contains(Wanted.File))
    return {};
  for (StringRef Folder = path::parent_path(Wanted.File);
       Folder.size() >= std::max<size_t>(Policy.Root.size(), 1);
       Folder = path::parent_path(Folder)) {
    std::string Path = headerPath(Folder, Wanted.Name);
    auto Text = llvm::expectedToOptional(Files.original(Path));
    if (Text && containsIdentifier(*Text, Wanted.Name))
      return Path;
  }
  return {};
}

void Helpers::learn(const Need &Wanted) {
  if (Wanted.Code.empty())
    return;
  auto [Earlier, IsNew] =
      EarlierHeaders.try_emplace({Wanted.File, Wanted.Name});
  if (!IsNew)
    return;
  noteLinksTo(Wanted.File);
  Earlier->second = findEarlierHeader(Wanted);
  std::string Path = headerPath(Policy.Folder, Wanted.Name);
  if (Policy.Folder.empty() || NewHeaders.contains(Path) || fs::exists(Path))
    return;
  StringRef Model = llvm::cantFail(Files.original(Wanted.File));
  NewHeaders[Path] = {Wanted.Code,
                      matchLineEndings(headerText(Path, Wanted), Model, 0)};
}

bool Helpers::callsForHeaders(const Need &Wanted) const {
  return !Wanted.Code.empty() && Wanted.File != Policy.LoneFile;
}

std::string Helpers::newHeaderFor(const Need &Wanted) const {
  if (Wanted.Code.empty() || Policy.Linked.contains(Wanted.File) ||
      !EarlierHeaders.at({Wanted.File, Wanted.Name}).empty())
    return {};
  auto Header = NewHeaders.find(headerPath(Policy.Folder, Wanted.Name));
  if (Header == NewHeaders.end() || Header->second.Code != Wanted.Code)
    return {};
  return Header->first;
}

const std::string &Helpers::textOfNewHeader(const std::string &Path) const {
  return NewHeaders.at(Path).Text;
}

Prologue Helpers::prologueFor(llvm::ArrayRef<const Need *> Needs,
                              bool UseNewHeaders) const {
  Prologue Result;
  std::set<StringRef> Names;
  for (const Need *Wanted : Needs) {
    std::string Header;
    if (!Wanted->Code.empty()) {
      if (!Names.insert(Wanted->Name).second)
        continue;
      Header = EarlierHeaders.at({Wanted->File, Wanted->Name});
      if (Header.empty() && UseNewHeaders)
        Header = newHeaderFor(*Wanted);
    }
    if (Header.empty())
      Result.add(Wanted->Includes, Wanted->Code);
    else
      Result.add(quotedInclude(Header, Wanted->File));
  }
  return Result;
}

} // namespace cudafix
