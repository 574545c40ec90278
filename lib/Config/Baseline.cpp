#include "Config/Baseline.h"
#include "Core/JsonFile.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include <filesystem>

namespace json = llvm::json;
using llvm::StringRef;

namespace cudafix {
namespace {

constexpr int FormatVersion = 1;

struct Record {
  std::string File, Rule, Line, Context;
};

bool fromJSON(const json::Value &From, Record &Into, json::Path Where) {
  json::ObjectMapper Fields(From, Where);
  return Fields && Fields.map("file", Into.File) &&
         Fields.map("rule", Into.Rule) && Fields.map("line", Into.Line) &&
         Fields.map("context", Into.Context);
}

llvm::Expected<std::vector<Record>> readRecords(StringRef Path) {
  auto Document = readJsonFile(Path);
  if (!Document)
    return Document.takeError();
  json::Path::Root Where("baseline");
  json::ObjectMapper Fields(*Document, Where);
  int Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return Where.getError();
  if (Version != FormatVersion)
    return llvm::createStringError(
        "this cudafix reads version %d, not version %d", FormatVersion,
        Version);
  std::vector<Record> Records;
  if (!Fields.map("findings", Records))
    return Where.getError();
  return Records;
}

/// The same under any indentation, line ending and encoding.
std::string fingerprint(std::string Code) {
  llvm::erase_if(Code,
                 [](char Each) { return !llvm::isPrint(Each) || Each == ' '; });
  return llvm::utohexstr(llvm::xxh3_64bits(Code), /*LowerCase=*/true, 16);
}

StringRef textOf(const Span &Where, Snapshots &Files) {
  return llvm::expectedToOptional(Files.original(Where.File)).value_or("");
}

/// From the nearest lines above and below that are not blank.
std::string contextOf(const Span &Where, Snapshots &Files) {
  StringRef Text = textOf(Where, Files);
  StringRef Above = Text.take_front(lineStart(Text, Where.Begin)).rtrim();
  StringRef Below = Text.substr(nextLineStart(Text, Where.Begin)).ltrim();
  return fingerprint(Above.substr(lineStart(Above, Above.size())).str() +
                     Below.split('\n').first.str());
}

std::string folderOf(StringRef Path) {
  std::error_code Ignored;
  return std::filesystem::weakly_canonical(
             std::filesystem::absolute(Path.str(), Ignored), Ignored)
      .parent_path();
}

} // namespace

Baseline::Identity Baseline::identify(const Finding &Found,
                                      Snapshots &Files) const {
  StringRef Text = textOf(Found.Where, Files);
  unsigned At = Found.Where.Begin;
  auto File =
      std::filesystem::path(Found.Where.File).lexically_relative(Folder);
  return {
      json::fixUTF8(File.native()), Found.Rule,
      fingerprint(Text.slice(lineStart(Text, At), lineEnd(Text, At)).str())};
}

llvm::Expected<Baseline> Baseline::load(StringRef Path) {
  auto Records = readRecords(Path);
  if (!Records)
    return llvm::createStringError("cannot read the baseline " + Path + ": " +
                                   toString(Records.takeError()) +
                                   " (--write-baseline makes one)");
  Baseline Loaded(folderOf(Path));
  for (const Record &Each : *Records)
    Loaded.Entries[{Each.File, Each.Rule, Each.Line}].insert(Each.Context);
  return Loaded;
}

llvm::Error Baseline::save(StringRef Path, llvm::ArrayRef<Finding> Found,
                           Snapshots &Files) {
  Baseline Made(folderOf(Path));
  for (const Finding &Each : Found)
    Made.Entries[Made.identify(Each, Files)].insert(
        contextOf(Each.Where, Files));
  json::Array Records;
  for (const auto &[Which, Contexts] : Made.Entries)
    for (const std::string &Context : Contexts)
      Records.push_back(json::Object{{"file", Which.File},
                                     {"rule", Which.Rule},
                                     {"line", Which.Line},
                                     {"context", Context}});
  json::Value Document = json::Object{{"version", FormatVersion},
                                      {"findings", std::move(Records)}};
  return replaceFile(Path, {llvm::formatv("{0:2}\n", Document).str()});
}

void Baseline::dropKnown(std::vector<Finding> &Found, Snapshots &Files) const {
  // One place may be reported by several of its includers.
  using Place = std::pair<Span, std::string>;
  std::map<Identity, std::set<Place>> Candidates;
  for (const Finding &Each : Found)
    Candidates[identify(Each, Files)].emplace(Each.Where, Each.Rule);
  std::set<Place> Known;
  for (const auto &[Which, Places] : Candidates) {
    auto Recorded = Entries.find(Which);
    if (Recorded == Entries.end())
      continue;
    std::multiset<std::string> Unclaimed = Recorded->second;
    for (const Place &Each : Places)
      if (Unclaimed.extract(contextOf(Each.first, Files)))
        Known.insert(Each);
    for (const Place &Each : Places)
      if (!Unclaimed.empty() && Known.insert(Each).second)
        Unclaimed.erase(Unclaimed.begin());
  }
  std::erase_if(Found, [&](const Finding &Each) {
    return Known.contains({Each.Where, Each.Rule});
  });
}

} // namespace cudafix
