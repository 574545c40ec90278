#include "Job.h"
#include "Config/Policy.h"
#include "Driver/Driver.h"
#include "Interactive.h"
#include "Report/Progress.h"
#include "Report/Report.h"
#include "Report/Style.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <iostream>

namespace fs = llvm::sys::fs;
using llvm::errs;
using llvm::outs;

namespace cudafix {
namespace {

std::string currentFolder() {
  llvm::SmallString<128> Folder;
  return fs::real_path(".", Folder) ? "/" : Folder.str().str();
}

class Job {
public:
  explicit Job(const CommandLine &Line) : Line(Line) {}

  ExitCode perform();

private:
  Mode mode() const;
  KeyValues settings() const;
  std::string mainFolder() const;
  ProjectRequest project() const;
  llvm::Expected<Outcome> repair();
  llvm::Error writeFiles(const Outcome &Result);
  void print(const Outcome &Result);
  void printUndone(const Outcome &Result);
  ExitCode exitCode(const Outcome &Result) const;

  const CommandLine &Line;
  const std::string Format = Line.value("format").value_or("text");
  const std::string Here = currentFolder();
  const std::vector<const RuleInfo *> Rules = allRules();
  Snapshots Files;
  Sources Text{Files, Here};
  bool RequireGpu = false;
};

Mode Job::mode() const {
  if (Line.has("diff"))
    return Mode::Diff;
  if (Line.has("check") || Line.has("export-fixes") ||
      Line.has("write-baseline"))
    return Mode::Check;
  return Mode::InPlace;
}

KeyValues Job::settings() const {
  KeyValues Values = Line.Options;
  if (Line.has("write-baseline"))
    Values["baseline"] = {""};
  return Values;
}

/// Where the settings of the run as a whole are looked for.
std::string Job::mainFolder() const {
  llvm::SmallString<128> Path;
  if (Line.Paths.empty() || fs::real_path(Line.Paths.front(), Path))
    return Here;
  if (!fs::is_directory(Path))
    llvm::sys::path::remove_filename(Path);
  return Path.str().str();
}

ProjectRequest Job::project() const {
  return {Line.Paths, Line.value("build-path"), Line.Flags,
          Line.value("cuda-path"), Line.has("no-cache") ? "" : cacheFolder()};
}

llvm::Expected<Outcome> Job::repair() {
  Policy Wanted(settings(), Here, ruleNames(), Files);
  auto Main = Wanted.configurationIn(mainFolder());
  if (!Main)
    return Main.takeError();
  if (auto Ref = Line.value("changed-since")) {
    auto Changed = ChangedLines::since(*Ref, mainFolder());
    if (!Changed)
      return Changed.takeError();
    Wanted.restrictTo(std::move(*Changed));
  }

  RunRequest Request{project(), mode(), Line.Jobs};
  if (Line.has("verify"))
    Request.Verify = Main->Verify;
  RequireGpu = Main->Verify.RequireGpu;
  Request.SettingsFor = [&](llvm::StringRef File) {
    return Wanted.settingsFor(File);
  };
  Request.Filter = [&](std::vector<Finding> &Found) { Wanted.filter(Found); };
  ProgressBar Bar(errs());
  if (errs().has_colors())
    Request.Progress = [&](size_t Done, size_t Total) {
      Bar.show(Done, Total);
    };
  Reviewer User(Text, std::cin, errs());
  if (Line.has("interactive"))
    Request.Confirm = [&](const Finding &Found) {
      Bar.erase();
      return User.accepts(Found);
    };
  Outcome Result = run(Request, Files);
  Bar.erase();
  return Result;
}

bool isIncomplete(const Outcome &Result) {
  return !Result.Errors.empty() ||
         llvm::any_of(Result.Files, [](const FileOutcome &Each) {
           return Each.Status == FileStatus::Failed;
         });
}

llvm::Error Job::writeFiles(const Outcome &Result) {
  // A run that did not start must not empty what an earlier one wrote.
  if (llvm::all_of(Result.Files,
                   [](const FileOutcome &Each) {
                     return Each.Status == FileStatus::Failed;
                   }) &&
      isIncomplete(Result))
    return llvm::Error::success();
  if (auto Path = Line.value("write-baseline")) {
    std::vector<Finding> Found;
    Found.reserve(Result.Findings.size());
    for (const ReportedFinding &Each : Result.Findings)
      Found.push_back(Each.Found);
    if (llvm::Error Problem = Baseline::save(*Path, Found, Files))
      return Problem;
    errs() << "Recorded " << counted(Found.size(), "finding") << " in "
           << printable(*Path) << ".\n";
  }
  return llvm::Error::success();
}

void Job::printUndone(const Outcome &Result) {
  for (const FileOutcome &Each : Result.Files)
    if (Each.Status == FileStatus::Changed)
      outs() << "Restored " << printable(Text.path(Each.File)) << '\n';
}

void Job::print(const Outcome &Result) {
  bool Diffed = mode() == Mode::Diff;
  Report Run{Result, Text,
             Rules,  mode() == Mode::InPlace,
             Diffed, Line.has("verbose")};
  llvm::raw_ostream &OS = Diffed ? errs() : outs();
  bool ForPeople = Format == "text" || Format == "github";
  bool Undone = Line.has("undo");
  if (Format == "json")
    printJson(Run, OS);
  else if (Format == "github")
    printAnnotations(Run, OS);
  else if (Undone)
    printUndone(Result);
  else if (!Line.has("write-baseline"))
    printFindings(Run, OS);
  if (Diffed)
    printDiff(Result.Diff, outs());
  outs().flush();
  if (ForPeople || !Diffed)
    printErrors(Run, errs());
  if (ForPeople && !Undone && !Line.has("write-baseline") &&
      !(Result.Files.empty() && isIncomplete(Result)))
    printSummary(Run, OS);
}

ExitCode Job::exitCode(const Outcome &Result) const {
  if (const auto &Verified = Result.Verified;
      Verified && Verified->Result >=
                      (RequireGpu ? Verdict::CompiledOnly : Verdict::Exposed))
    return VerificationFailed;
  if (isIncomplete(Result))
    return Incomplete;
  bool Remain = llvm::any_of(Result.Findings, [&](const ReportedFinding &Each) {
    return !Each.Applied || mode() != Mode::InPlace;
  });
  return Remain && !Line.has("write-baseline") ? FindingsRemain : Clean;
}

ExitCode Job::perform() {
  Outcome Result;
  llvm::Error Problem =
      (Line.has("undo") ? undo(project()) : repair()).moveInto(Result);
  if (!Problem)
    Problem = writeFiles(Result);
  if (Problem)
    Result.Errors.push_back(toString(std::move(Problem)));
  print(Result);
  return exitCode(Result);
}

} // namespace

std::vector<std::string> ruleNames() {
  std::vector<std::string> Names;
  for (const RuleInfo *Rule : allRules())
    Names.emplace_back(Rule->Name);
  return Names;
}

std::string cacheFolder() {
  llvm::SmallString<128> Folder;
  if (!llvm::sys::path::cache_directory(Folder) || Folder.empty())
    return "";
  return (Folder + "/cudafix").str();
}

ExitCode runJob(const CommandLine &Line) { return Job(Line).perform(); }

} // namespace cudafix
