#include "Driver/Workspace.h"
#include "Core/Bytes.h"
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

std::string uncheckedKey(llvm::ArrayRef<Unit *> Program) {
  ByteWriter Key;
  for (const Unit *Member : Program)
    Key.number(Member->UncheckedDigest);
  return std::move(Key.Bytes);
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
                     Remit &Limits, Survey &Habits, Snapshots &Files)
    : Limits(Limits), Habits(Habits), Files(Files),
      Rules(Request, Project, Files), Verifies(Request.Verify) {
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
  for (const CompileCommand *Command : Commands) {
    Conventions Learned = Habits.of(*Command);
    if (const std::string &Home = Learned.HelperHome.first;
        !Home.empty() && Limits.whyUneditable(Home, /*NeedsProof=*/false))
      Learned.HelperHome = {};
    Jobs.push_back({Command,
                    Limits.terms(Command->File).Chosen.value_or(Settings()),
                    std::move(Learned)});
  }
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Job, Result] : llvm::zip_equal(Jobs, Results)) {
    Unit &New = Units.emplace_back(std::move(Job), AreNamed, std::move(Result));
    New.UncheckedDigest = New.Latest.Digest;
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

std::vector<Unit *>
Workspace::refresh(const std::set<std::string> &Repaired,
                   const std::set<std::string> &WithNewHelpers) {
  // A guarded macro in a header is no reason to parse all its includers again,
  // unless the offsets that it moves are still needed.
  llvm::DenseSet<const Unit *> AtRest;
  if (!WithNewHelpers.empty())
    for (const std::vector<Unit *> &Program : programs())
      if (Settled.contains(uncheckedKey(Program)) &&
          llvm::none_of(Program, [&](const Unit *Member) {
            return llvm::any_of(Member->Latest.Inputs,
                                [&](const Input &Read) {
                                  return Repaired.contains(Read.File);
                                }) ||
                   llvm::any_of(
                       Member->Latest.Findings, [&](const Finding &Found) {
                         return WithNewHelpers.contains(Found.Where.File);
                       });
          }))
        AtRest.insert_range(Program);

  std::vector<Unit *> Stale;
  std::vector<FileJob> Jobs;
  for (Unit &Each : Units) {
    if (!Each.Failure.empty() ||
        llvm::all_of(Each.Latest.Inputs, [&](const Input &Read) {
          return Rules.isCurrent(Read) ||
                 (AtRest.contains(&Each) && WithNewHelpers.contains(Read.File));
        }))
      continue;
    // A check cannot cause an error inside a library, so it needs no deeper
    // parse.
    Each.Job.ProvesFix |=
        llvm::any_of(Each.Latest.Inputs, [&](const Input &Read) {
          return Repaired.contains(Read.File);
        });
    Stale.push_back(&Each);
    Jobs.push_back(proofOf(Each));
  }
  std::vector<Unit *> Broken;
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Subject, Result] : llvm::zip_equal(Stale, Results)) {
    if (!Result.Errors.empty()) {
      Broken.push_back(Subject);
      continue;
    }
    if (llvm::any_of(Subject->Latest.Inputs, [&](const Input &Read) {
          return Repaired.contains(Read.File) && !Rules.isCurrent(Read);
        }))
      Subject->UncheckedDigest = Result.Digest;
    Subject->Latest = std::move(Result);
  }
  return Broken;
}

FileResult Workspace::tryParsing(const Unit &Subject) {
  return std::move(Rules.analyseFiles(proofOf(Subject)).front());
}

void Workspace::analysePrograms(std::vector<Sighting> &Sightings) {
  std::vector<std::vector<Unit *>> Programs = programs();
  llvm::erase_if(Programs, [&](llvm::ArrayRef<Unit *> Program) {
    return Settled.contains(uncheckedKey(Program));
  });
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
  std::vector<Unit *> WithEmptyLaunch;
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
    if (Result.Error.empty() && isSettled(Result.Findings))
      Settled.insert(uncheckedKey(Program));
    if (Result.HasEmptyLaunch)
      llvm::append_range(WithEmptyLaunch, Program);
  }
  spareEmptyLaunches(WithEmptyLaunch);
  IsFirstAnalysis = false;
}

/// A finding must be kept up to date if its fix may yet be applied or tried, or
/// if only a fix brought it to light.
bool Workspace::isSettled(llvm::ArrayRef<Finding> Findings) {
  bool AllKnown = true;
  for (const Finding &Found : Findings) {
    if (IsFirstAnalysis)
      FirstMessages.insert(Found.Message);
    AllKnown &= FirstMessages.contains(Found.Message) &&
                !(Found.Repair && (Verifies || Limits.wantsRepair(Found)));
  }
  return AllKnown;
}

/// Only the flow analysis can tell, and it runs after the checks were chosen.
void Workspace::spareEmptyLaunches(llvm::ArrayRef<Unit *> Members) {
  std::vector<Unit *> Due;
  std::vector<FileJob> Jobs;
  for (Unit *Each : Members)
    if (!std::exchange(Each->Job.Habits.HasEmptyLaunch, true) &&
        llvm::any_of(Each->Latest.Findings, [](const Finding &Found) {
          return Found.Rule == "unchecked-launch";
        })) {
      Due.push_back(Each);
      Jobs.push_back(Each->Job);
    }
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Subject, Result] : llvm::zip_equal(Due, Results))
    if (Result.Errors.empty())
      Subject->Latest.Findings = std::move(Result.Findings);
    else
      fail(*Subject, Result.Errors.front().Message);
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
