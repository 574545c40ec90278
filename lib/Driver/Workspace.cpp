#include "Driver/Workspace.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "Index/Linkage.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

/// How many calls away from the named files a program is followed.
constexpr unsigned MaxSearchRounds = 4;
/// The nearest files that mention a function may only be its other callers.
constexpr unsigned MaxSearchesForOneName = 2;

/// Calls that fixes insert get their checks even if those rules are off.
FileJob proofOf(const Unit &Subject) {
  FileJob Job = Subject.Job;
  Job.ProvesFix = true;
  for (const RuleInfo *Rule : allRules())
    if (Rule->IsErrorCheck)
      Job.Chosen.DisabledRules.erase(Rule->Name.str());
  return Job;
}

const Unit *firstNamed(llvm::ArrayRef<Unit *> Program) {
  const auto *Named = std::ranges::find_if(Program, &Unit::IsNamed);
  return Named == Program.end() ? nullptr : *Named;
}

/// A rule runs if any of the program's named files wants it.
ProgramJob jobFor(llvm::ArrayRef<Unit *> Program) {
  const Unit *Named = firstNamed(Program);
  ProgramJob Job{{}, (Named ? Named : Program.front())->Job.Chosen};
  for (const Unit *Member : Program) {
    Job.Files.push_back(&Member->Latest);
    if (Member->IsNamed)
      std::erase_if(Job.Chosen.DisabledRules, [&](llvm::StringRef Rule) {
        return Member->Job.Chosen.enables(Rule);
      });
  }
  return Job;
}

std::vector<const UnitSummary *> summariesOf(llvm::ArrayRef<Unit *> Units) {
  std::vector<const UnitSummary *> Summaries;
  Summaries.reserve(Units.size());
  for (const Unit *Each : Units)
    Summaries.push_back(&Each->Latest.Summary->interface());
  return Summaries;
}

} // namespace

Workspace::Workspace(const RunRequest &Request, const Plan &Project,
                     Remit &Limits, Snapshots &Files)
    : Limits(Limits), Files(Files), Rules(Request, Project, Files) {
  Neighbours::Commands Named;
  for (const CompileCommand &Command : Project.Named) {
    const Remit::Terms &Terms = Limits.terms(Command.File);
    if (Terms.Chosen) {
      Named.push_back(&Command);
      // What is compiled by itself is seldom included too, and to find out
      // would take a scan of the whole database on every save.
      Surveyed.insert(Command.File);
      continue;
    }
    Unread.offer(Command);
    if (!Terms.ConfigurationError.empty())
      Misconfigured[Command.File] = {Command.File, FileStatus::Failed,
                                     Terms.ConfigurationError};
  }
  for (const CompileCommand &Command : Project.Others)
    Unread.offer(Command);
  read(Named, /*AreNamed=*/true);
  if (!Unread.empty())
    completePrograms();
}

std::string Workspace::describe(const std::vector<Note> &Errors) {
  const auto &[Where, Message] = Errors.front();
  std::string Text = "it does not parse: ";
  if (auto Source = expectedToOptional(Files.current(Where.File))) {
    auto [Line, Column] = LineTable(*Source).position(Where.Begin);
    Text += llvm::formatv("{0}:{1}:{2}: ", shortPath(Where.File), Line, Column);
  }
  Text += Message;
  if (Errors.size() > 1)
    Text += llvm::formatv(" (and {0} more)", Errors.size() - 1);
  return Text;
}

void Workspace::read(llvm::ArrayRef<const CompileCommand *> Commands,
                     bool AreNamed) {
  std::vector<FileJob> Jobs;
  Jobs.reserve(Commands.size());
  for (const CompileCommand *Command : Commands)
    Jobs.push_back(
        {Command, Limits.terms(Command->File).Chosen.value_or(Settings())});
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Job, Result] : llvm::zip_equal(Jobs, Results)) {
    Unit &New = Units.emplace_back(std::move(Job), AreNamed, std::move(Result));
    if (New.Latest.Crashed)
      fail(New, New.Latest.Errors.front().Message);
    else if (!New.Latest.Errors.empty())
      fail(New, describe(New.Latest.Errors));
    else if (AreNamed)
      for (const Input &Read : New.Latest.Inputs)
        Limits.noteRead(Read.File, New.Job.Command->File);
  }
}

void Workspace::fail(Unit &Subject, std::string Why) {
  Subject.Failure = std::move(Why);
  const std::string &Main = Subject.Job.Command->File;
  for (const std::string &File : IncludeScan().reach(*Subject.Job.Command))
    Limits.noteUnprovable(
        File, File == Main
                  ? "one of its compile commands cannot be analysed"
                  : shortPath(Main) + " includes it and cannot be analysed");
}

std::vector<std::vector<Unit *>> Workspace::programs() {
  std::vector<Unit *> Parsed;
  for (Unit &Each : Units)
    if (Each.Failure.empty())
      Parsed.push_back(&Each);
  std::vector<std::vector<Unit *>> Programs;
  for (const auto &Indices : groupIntoPrograms(summariesOf(Parsed))) {
    Programs.emplace_back();
    for (size_t Index : Indices)
      Programs.back().push_back(Parsed[Index]);
  }
  return Programs;
}

void Workspace::completePrograms() {
  std::map<std::pair<const Unit *, std::string>, unsigned> Searches;
  for (unsigned Round = 0; Round < MaxSearchRounds; ++Round) {
    Neighbours::Commands Found;
    for (const std::vector<Unit *> &Program : programs()) {
      const Unit *Named = firstNamed(Program);
      if (!Named)
        continue;
      std::vector<std::string> Names = openNames(summariesOf(Program));
      llvm::erase_if(Names, [&](const std::string &Name) {
        return ++Searches[{Named, Name}] > MaxSearchesForOneName;
      });
      llvm::append_range(
          Found,
          Unread.takeMentioning(Names, *Named->Job.Command,
                                llvm::any_of(summariesOf(Program), hasMain)));
    }
    if (Found.empty())
      return;
    read(Found, /*AreNamed=*/false);
  }
}

bool Workspace::readIncluders(std::set<std::string> Paths) {
  std::erase_if(Paths, [&](const std::string &Path) {
    return !Surveyed.insert(Path).second;
  });
  if (Paths.empty())
    return false;
  Neighbours::Commands Includers = Unread.takeIncluding(Paths);
  read(Includers, /*AreNamed=*/false);
  return !Includers.empty();
}

std::vector<Unit *> Workspace::refresh() {
  std::vector<Unit *> Stale;
  std::vector<FileJob> Jobs;
  for (Unit &Each : Units) {
    if (!Each.Failure.empty() ||
        llvm::all_of(Each.Latest.Inputs,
                     [&](const Input &Read) { return Rules.isCurrent(Read); }))
      continue;
    Stale.push_back(&Each);
    Jobs.push_back(proofOf(Each));
  }
  std::vector<Unit *> Broken;
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Subject, Result] : llvm::zip_equal(Stale, Results)) {
    if (Result.Errors.empty())
      Subject->Latest = std::move(Result);
    else
      Broken.push_back(Subject);
  }
  return Broken;
}

FileResult Workspace::tryParsing(const Unit &Subject) {
  return std::move(Rules.analyseFiles(proofOf(Subject)).front());
}

void Workspace::analysePrograms(std::vector<Sighting> &Sightings) {
  std::vector<std::vector<Unit *>> Programs = programs();
  auto Earlier = std::exchange(ProgramResults, {});
  std::vector<std::string> Keys;
  std::vector<ProgramJob> Jobs;
  for (const std::vector<Unit *> &Program : Programs) {
    ProgramJob Job = jobFor(Program);
    if (auto Unchanged = Earlier.extract(Keys.emplace_back(Job.key())))
      ProgramResults.insert(std::move(Unchanged));
    else if (ProgramResults.try_emplace(Keys.back()).second)
      Jobs.push_back(std::move(Job));
  }
  std::vector<ProgramResult> Results = Rules.analysePrograms(Jobs);
  for (auto [Job, Result] : llvm::zip_equal(Jobs, Results))
    ProgramResults[Job.key()] = std::move(Result);

  NamedCoverage.clear();
  for (auto [Program, Key] : llvm::zip_equal(Programs, Keys)) {
    const ProgramResult &Result = ProgramResults[Key];
    bool IsNamed = firstNamed(Program);
    if (IsNamed)
      NamedCoverage.push_back(&Result.Covered);
    for (const Finding &Found : Result.Findings)
      Sightings.push_back({&Found, IsNamed});
    for (Unit *Member : Program)
      if (!Result.Error.empty() && Member->IsNamed)
        fail(*Member, Result.Error);
  }
}

std::vector<Finding> Workspace::findings() {
  std::vector<Sighting> Sightings;
  analysePrograms(Sightings);
  for (const Unit &Each : Units)
    if (Each.Failure.empty())
      for (const Finding &Found : Each.Latest.Findings)
        Sightings.push_back({&Found, Each.IsNamed});
  return reconcile(Sightings);
}

Coverage Workspace::coverage() const {
  return Limits.reportedPart(mergeCoverage(NamedCoverage));
}

std::map<std::string, FileOutcome> Workspace::outcomes() const {
  std::map<std::string, FileOutcome> Outcomes = Misconfigured;
  for (const Unit &Each : Units) {
    if (!Each.IsNamed)
      continue;
    const std::string &File = Each.Job.Command->File;
    FileOutcome &Known = Outcomes.try_emplace(File, File).first->second;
    if (!Each.Failure.empty() && Known.Status != FileStatus::Failed)
      Known = {File, FileStatus::Failed, Each.Failure};
  }
  return Outcomes;
}

} // namespace cudafix
