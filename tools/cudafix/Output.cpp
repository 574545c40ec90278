#include "Output.h"
#include "Config/Baseline.h"
#include "Patch/Standalone.h"
#include "Report/Replacements.h"
#include "Report/Sarif.h"
#include "Report/Style.h"
#include "llvm/Support/FileSystem.h"

using llvm::errs;
using llvm::outs;

namespace cudafix {
namespace {

std::vector<Edit> editsOf(llvm::ArrayRef<Rewrite> Rewrites) {
  std::vector<Edit> Edits;
  for (const Rewrite &Each : Rewrites)
    llvm::append_range(Edits, Each.Edits);
  return Edits;
}

llvm::Error writeBaseline(const std::string &Path, const Outcome &Result,
                          Snapshots &Files) {
  std::vector<Finding> Found;
  Found.reserve(Result.Findings.size());
  for (const ReportedFinding &Each : Result.Findings)
    Found.push_back(Each.Found);
  if (llvm::Error Problem = Baseline::save(Path, Found, Files))
    return Problem;
  errs() << "Recorded " << counted(Found.size(), "finding") << " in "
         << printable(Path) << ".\n";
  return llvm::Error::success();
}

void printSarifLog(const Report &Run, Snapshots &Files, llvm::raw_ostream &OS) {
  StandaloneFixes Alone(Files);
  printSarif(
      Run, CUDAFIX_VERSION,
      [&](const Fix &Repair) { return Alone.editsOf(Repair); }, OS);
}

void printRestored(const Report &Run) {
  for (const FileOutcome &Each : Run.Result.Files)
    if (Each.Status == FileStatus::Changed)
      outs() << (llvm::sys::fs::exists(Each.File) ? "Restored " : "Removed ")
             << printable(Run.Text.path(Each.File)) << '\n';
}

} // namespace

llvm::Error exportOutcome(const CommandLine &Line, const Outcome &Result,
                          Snapshots &Files) {
  // A run that failed must not empty what an earlier one wrote.
  if (didNothing(Result))
    return llvm::Error::success();
  if (auto Path = Line.value("write-baseline"))
    return writeBaseline(*Path, Result, Files);
  if (auto Path = Line.value("export-fixes"))
    return exportReplacements(editsOf(Result.Rewrites), *Path);
  return llvm::Error::success();
}

void printOutcome(const CommandLine &Line, const Report &Run,
                  Snapshots &Files) {
  std::string Format = Line.value("format").value_or("text");
  bool ForPeople = Format == "text" || Format == "github";
  bool AboutFindings = !Line.has("undo") && !Line.has("write-baseline");
  llvm::raw_ostream &OS = Run.Diffed ? errs() : outs();
  if (Format == "json")
    printJson(Run, OS);
  else if (Format == "sarif")
    printSarifLog(Run, Files, OS);
  else if (Format == "github")
    printAnnotations(Run, OS);
  else if (AboutFindings)
    printFindings(Run, OS);
  else if (Line.has("undo"))
    printRestored(Run);
  if (Run.Diffed)
    printDiff(Run.Result.Diff, outs());
  outs().flush();
  if (ForPeople && Run.Diffed && !Run.Result.Diff.empty())
    errs() << '\n';
  // Under --diff, stderr may be the JSON itself.
  if (ForPeople || !Run.Diffed)
    for (const std::string &Problem : Run.errors())
      printError(Problem, errs());
  if (ForPeople || !Run.Diffed)
    for (const std::string &Problem : Run.Result.Warnings)
      errs() << "cudafix: " << printable(llvm::StringRef(Problem).rtrim())
             << '\n';
  if (ForPeople && AboutFindings &&
      (!Run.Result.Files.empty() || Run.Result.Errors.empty()))
    printSummary(Run, OS);
}

} // namespace cudafix
