#include "Report/Sarif.h"
#include "Report/RulePages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

namespace cudafix {
namespace {

/// A single brace would open a placeholder, as in "{0}".
std::string messageString(llvm::StringRef Text) {
  std::string Escaped;
  for (char Byte : validText(Text))
    Escaped.append(Byte == '{' || Byte == '}' ? 2 : 1, Byte);
  return Escaped;
}

Object message(llvm::StringRef Text) {
  return Object{{"text", messageString(Text)}};
}

std::string uriOf(llvm::StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char Byte : Path) {
    if (llvm::isAlnum(Byte) || llvm::StringRef("/-._~").contains(Byte))
      Uri += Byte;
    else
      Uri += "%" + llvm::toHex(llvm::StringRef(&Byte, 1));
  }
  return Uri;
}

Object artifact(llvm::StringRef File, Sources &Text) {
  std::string Path = Text.path(File);
  Object Location{{"uri", uriOf(Path)}};
  if (!Path.starts_with("/"))
    Location["uriBaseId"] = "SRCROOT";
  return Location;
}

Object region(const Span &Where, Sources &Text) {
  Position Begin = Text.position(Where);
  Position End = Text.position(Where.File, Where.End);
  return Object{{"startLine", Begin.Line},
                {"startColumn", Begin.Column},
                {"endLine", End.Line},
                {"endColumn", End.Column}};
}

Object location(const Span &Where, Sources &Text) {
  if (Where.File.empty())
    return {};
  return Object{{"physicalLocation",
                 Object{{"artifactLocation", artifact(Where.File, Text)},
                        {"region", region(Where, Text)}}}};
}

Object fix(llvm::StringRef Summary, llvm::ArrayRef<Edit> Edits, Sources &Text) {
  std::map<std::string, Array> ByFile;
  for (const Edit &Each : Edits)
    ByFile[Each.Range.File].push_back(
        Object{{"deletedRegion", region(Each.Range, Text)},
               {"insertedContent", Object{{"text", Each.Text}}}});
  Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(Object{{"artifactLocation", artifact(File, Text)},
                             {"replacements", std::move(Replacements)}});
  return Object{{"description", message(Summary)},
                {"artifactChanges", std::move(Changes)}};
}

/// JSON cannot carry other bytes, and a fix must not alter those that it moves.
bool isUnicode(llvm::ArrayRef<Edit> Edits) {
  return llvm::all_of(
      Edits, [](const Edit &Each) { return llvm::json::isUTF8(Each.Text); });
}

Object result(const ReportedFinding &Each, const Report &Run,
              CompleteFix Complete) {
  const Finding &Found = Each.Found;
  Array Related;
  for (auto [Index, Evidence] : llvm::enumerate(Found.Notes)) {
    Object Place = location(Evidence.Where, Run.Text);
    Place["id"] = Index;
    Place["message"] = message(Evidence.Message);
    Related.push_back(std::move(Place));
  }
  bool Applied = Each.Applied && Run.Written;
  Object Properties{{"fix", fixKind(Found)}, {"applied", Applied}};
  if (!Found.Declined.empty())
    Properties["declined"] = validText(Found.Declined);
  Object Result{{"ruleId", Found.Rule},
                {"level", Run.isErrorCheck(Found.Rule) ? "warning" : "error"},
                {"message", message(Found.Message)},
                {"locations", Array{location(Found.Where, Run.Text)}},
                {"relatedLocations", std::move(Related)},
                {"properties", std::move(Properties)}};
  if (Found.Repair && !Applied)
    if (std::vector<Edit> Edits = Complete(*Found.Repair);
        !Edits.empty() && isUnicode(Edits))
      Result["fixes"] = Array{fix(Found.Repair->Summary, Edits, Run.Text)};
  return Result;
}

Object rule(const RuleInfo &Info) {
  std::string Page;
  llvm::raw_string_ostream OS(Page);
  printRulePage(Info, OS);
  std::string Help = messageString(Page);
  return Object{{"id", Info.Name},
                {"shortDescription", message(Info.Summary)},
                {"fullDescription", message(Info.Description.trim())},
                {"help", Object{{"text", Help}, {"markdown", Help}}}};
}

Object invocation(const Report &Run) {
  Array Errors;
  for (const std::string &Each : Run.errors())
    Errors.push_back(Object{{"level", "error"}, {"message", message(Each)}});
  Object Invocation{{"executionSuccessful", Errors.empty()}};
  Invocation["toolExecutionNotifications"] = std::move(Errors);
  if (Run.Result.Verified)
    Invocation["properties"] =
        Object{{"verdict", verdictName(Run.Result.Verified->Result)}};
  return Invocation;
}

} // namespace

void printSarif(const Report &Run, llvm::StringRef Version,
                CompleteFix Complete, llvm::raw_ostream &OS) {
  Array Rules, Results;
  for (const RuleInfo *Info : Run.Rules)
    Rules.push_back(rule(*Info));
  for (const ReportedFinding *Each : Run.byImportance())
    Results.push_back(result(*Each, Run, Complete));
  Object Tool{
      {"name", "cudafix"}, {"version", Version}, {"rules", std::move(Rules)}};
  Object Root{{"uri", uriOf(Run.Text.folder())}};
  Object OneRun{{"tool", Object{{"driver", std::move(Tool)}}},
                {"originalUriBaseIds", Object{{"SRCROOT", std::move(Root)}}},
                {"columnKind", "unicodeCodePoints"},
                {"invocations", Array{invocation(Run)}}};
  // An empty list would say that the code is clean.
  if (!Results.empty() || !didNothing(Run.Result))
    OneRun["results"] = std::move(Results);
  Value Log =
      Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(OneRun)}}};
  OS << llvm::formatv("{0:2}\n", Log);
}

} // namespace cudafix
