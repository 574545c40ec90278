#include "Job.h"
#include "Config/Policy.h"
#include "Core/Paths.h"
#include "Driver/Driver.h"
#include "Interactive.h"
#include "Lsp/Server.h"
#include "Output.h"
#include "Report/Progress.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <iostream>

namespace fs = llvm::sys::fs;
using llvm::errs;

namespace cudafix {
namespace {

class Job {
public:
  explicit Job(const CommandLine &Line) : Line(Line) {}

  ExitCode perform();

private:
  Mode mode() const;
  KeyValues settings() const;
  std::string mainFolder() const;
  ProjectRequest project() const;
  RunRequest request() const;
  llvm::Expected<Outcome> repair();
  ExitCode exitCode(const Outcome &Result) const;

  const CommandLine &Line;
  const std::string Here = realPath(".");
  Snapshots Files;
  Sources Text{Files, Here};
  bool RequireGpu = false;
};

Mode Job::mode() const {
  if (Line.has("diff") || Line.has("export-fixes"))
    return Mode::Diff;
  if (Line.has("check") || Line.has("write-baseline"))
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
  return {Line.Paths,
          Line.value("build-path"),
          Line.Flags,
          Line.value("cuda-path"),
          Line.has("no-cache") ? "" : cacheFolder(),
          Line.value("build-log")};
}

RunRequest Job::request() const {
  RunRequest Request{project(), mode(), Line.Jobs};
  Request.Verbose = Line.has("verbose");
  Request.InlineHelpers = Line.has("export-fixes");
  if (Line.FileTimeout)
    Request.FileTimeoutSeconds = Line.FileTimeout;
  return Request;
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

  RunRequest Request = request();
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

ExitCode Job::exitCode(const Outcome &Result) const {
  if (const auto &Verified = Result.Verified;
      Verified && Verified->Result >=
                      (RequireGpu ? Verdict::CompiledOnly : Verdict::Exposed))
    return VerificationFailed;
  if (!Result.Errors.empty() || countFiles(Result, FileStatus::Failed))
    return Incomplete;
  bool Remain = llvm::any_of(Result.Findings, [&](const ReportedFinding &Each) {
    return !Each.Applied || mode() != Mode::InPlace;
  });
  return Remain && !Line.has("write-baseline") ? FindingsRemain : Clean;
}

ExitCode Job::perform() {
  if (Line.has("lsp"))
    return lsp::serve({request(), settings(), ruleNames()}) ? Clean
                                                            : FindingsRemain;
  Outcome Result;
  llvm::Error Problem =
      (Line.has("undo") ? undo(project()) : repair()).moveInto(Result);
  if (!Problem)
    Problem = exportOutcome(Line, Result, Files);
  if (Problem)
    Result.Errors.push_back(toString(std::move(Problem)));
  std::vector<const RuleInfo *> Rules = allRules();
  printOutcome(Line,
               {Result, Text, Rules, mode() == Mode::InPlace, Line.has("diff"),
                Line.has("verbose")},
               Files);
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
