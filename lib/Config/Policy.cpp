#include "Config/Policy.h"
#include "Config/ConfigurationFile.h"
#include "Config/Suppressions.h"
#include "Config/Values.h"
#include "Core/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
using llvm::sys::path::parent_path;

namespace cudafix {
namespace {

std::string findConfiguration(StringRef Directory) {
  for (; !Directory.empty(); Directory = parent_path(Directory))
    if (std::string Path = (Directory + "/" + ConfigurationName).str();
        llvm::sys::fs::exists(Path))
      return Path;
  return "";
}

bool overlaps(const Suppression &Comment, const Span &Where) {
  return Where.Begin < Comment.End &&
         Comment.Begin < std::max(Where.End, Where.Begin + 1);
}

void applySuppressions(StringRef Text, llvm::ArrayRef<std::string> Rules,
                       std::vector<Finding> &Found) {
  for (const Suppression &Comment : findSuppressions(Text)) {
    std::erase_if(Found, [&](const Finding &Each) {
      return overlaps(Comment, Each.Where) &&
             (Comment.Rule.empty() || Comment.Rule == Each.Rule);
    });
    if (Comment.Rule.empty())
      continue;
    if (auto Rule = findName("rule", Comment.Rule, Rules); !Rule) {
      std::string Why = "the comment names an " + toString(Rule.takeError());
      for (Finding &Each : Found)
        if (overlaps(Comment, Each.Where))
          Each.Notes.push_back({Each.Where, Why});
    }
  }
}

} // namespace

llvm::Error Policy::applyOptions(Configuration &Into) const {
  for (const Key &Each : llvm::concat<const Key>(generalKeys(), verifyKeys())) {
    auto Found = Options.find(Each.Name);
    if (Found == Options.end())
      continue;
    if (llvm::Error Problem = Each.apply({Found->second, Folder, Rules}, Into))
      return llvm::createStringError("--" + Each.Name + ": " +
                                     toString(std::move(Problem)));
  }
  return llvm::Error::success();
}

llvm::Expected<Configuration> Policy::load(StringRef Path) {
  Configuration Loaded;
  if (!Path.empty()) {
    auto Buffer = llvm::MemoryBuffer::getFile(Path);
    if (!Buffer)
      return llvm::createFileError(Path, Buffer.getError());
    if (llvm::Error Problem =
            parseConfiguration((*Buffer)->getBuffer(), Path, Rules)
                .moveInto(Loaded))
      return Problem;
  }
  if (llvm::Error Problem = applyOptions(Loaded))
    return Problem;
  if (!Loaded.Baseline.empty() && !Baselines.contains(Loaded.Baseline)) {
    auto Old = Baseline::load(Loaded.Baseline);
    if (!Old)
      return Old.takeError();
    Baselines.emplace(Loaded.Baseline, std::move(*Old));
  }
  return Loaded;
}

llvm::Expected<const Configuration &>
Policy::configurationIn(StringRef Directory) {
  std::string Path = findConfiguration(Directory);
  std::lock_guard Guard(Lock);
  if (auto Known = Configurations.find(Path); Known != Configurations.end())
    return Known->second;
  auto Loaded = load(Path);
  if (!Loaded)
    return Loaded.takeError();
  return Configurations[Path] = std::move(*Loaded);
}

llvm::Expected<std::optional<Settings>> Policy::settingsFor(StringRef File) {
  auto Found = configurationIn(parent_path(File));
  if (!Found)
    return Found.takeError();
  return Found->covers(File) ? std::optional(Found->Chosen) : std::nullopt;
}

void Policy::filterFile(const std::string &File, std::vector<Finding> &Found) {
  StringRef Text = llvm::expectedToOptional(Files.original(File)).value_or("");
  applySuppressions(Text, Rules, Found);
  // A broken configuration is reported by settingsFor.
  if (auto Local = configurationIn(parent_path(File)); !Local)
    llvm::consumeError(Local.takeError());
  else if (!Local->covers(File))
    Found.clear();
  else if (!Local->Baseline.empty())
    Baselines.at(Local->Baseline).dropKnown(Found, Files);
  if (!Changed)
    return;
  // To git, a lone CR ends no line.
  auto LineOf = [&](unsigned Offset) {
    return 1 + llvm::StringRef(Text).take_front(Offset).count('\n');
  };
  std::erase_if(Found, [&](const Finding &Each) {
    return !Changed->touches(File, LineOf(Each.Where.Begin),
                             LineOf(Each.Where.End));
  });
}

void Policy::filter(std::vector<Finding> &Found) {
  std::map<std::string, std::vector<Finding>> ByFile;
  for (Finding &Each : std::exchange(Found, {}))
    ByFile[Each.Where.File].push_back(std::move(Each));
  std::lock_guard Guard(Lock);
  for (auto &[File, Group] : ByFile) {
    filterFile(File, Group);
    llvm::move(Group, std::back_inserter(Found));
  }
}

} // namespace cudafix
