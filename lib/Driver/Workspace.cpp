#include "Driver/Workspace.h"
#include "Core/Bytes.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "Index/Linkage.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr llvm::StringRef KernelRules[] = {
    "alloc-size",          "device-heap",       "divergent-barrier",
    "index-overflow",      "kernel-bounds",     "launch-config",
    "may-overflow",        "removed-api",       "shared-race",
    "unallocated-pointer", "uninitialised-read"};

/// Calls that fixes insert get their checks even if those rules are off.
FileJob proofOf(const Unit &Subject) {
  FileJob Job = Subject.Job;
  for (const RuleInfo *Rule : allRules())
    if (Rule->IsErrorCheck)
      Job.Chosen.DisabledRules.erase(Rule->Name.str());
  return Job;
}

/// Copies of the program with each host pass replaced by a device pass; as many
/// as it takes to use every device pass.
std::vector<std::vector<Unit *>> onDevice(const std::vector<Unit *> &Program) {
  std::vector<std::vector<Unit *>> Versions;
  for (const Unit *Member : Program)
    Versions.resize(std::max(Versions.size(), Member->DevicePasses.size()));
  for (auto [Index, Version] : llvm::enumerate(Versions))
    for (Unit *Member : Program) {
      llvm::ArrayRef<Unit *> Passes = Member->DevicePasses;
      Version.push_back(Passes.empty() ? Member
                                       : Passes.take_front(Index + 1).back());
    }
  return Versions;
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
  // The host code of a device pass is not what runs, so it is not judged.
  if (isOnDevice(Program))
    for (const RuleInfo *Rule : allRules())
      if (!llvm::is_contained(KernelRules, Rule->Name))
        Job.Chosen.DisabledRules.insert(Rule->Name.str());
  return Job;
}

/// What only the flow analysis can tell the syntax rules, which run before it.
struct FlowFacts {
  bool HasEmptyLaunch = false;
  std::optional<WarpMasks> Masks;

  /// A mask holds only if every program that has the file agrees on it.
  void addMasks(const WarpMasks &Proved) {
    if (!Masks)
      Masks = Proved;
    std::erase_if(*Masks, [&](const auto &Entry) {
      auto Same = Proved.find(Entry.first);
      return Same == Proved.end() || *Same != Entry;
    });
  }

  /// Returns whether the file's findings may change.
  bool passTo(Unit &Member) const {
    auto Reports = [&](llvm::StringRef Rule) {
      return llvm::is_contained(
          llvm::map_range(Member.Latest.Findings, std::mem_fn(&Finding::Rule)),
          Rule);
    };
    Conventions &Known = Member.Job.ProjectStyle;
    bool Changes = HasEmptyLaunch &&
                   !std::exchange(Known.HasEmptyLaunch, true) &&
                   Reports("unchecked-launch");
    if (Masks && Reports("removed-api"))
      Changes |= std::exchange(Known.Masks, *Masks) != *Masks;
    return Changes;
  }
};

std::string uncheckedKey(llvm::ArrayRef<Unit *> Program) {
  ByteWriter Key;
  for (const Unit *Member : Program)
    Key.number(Member->UncheckedDigest);
  return std::move(Key.Bytes);
}

} // namespace

const Unit *firstNamed(llvm::ArrayRef<Unit *> Program) {
  const auto *Named = std::ranges::find_if(Program, &Unit::IsNamed);
  return Named == Program.end() ? nullptr : *Named;
}

bool isOnDevice(llvm::ArrayRef<Unit *> Program) {
  return std::ranges::any_of(Program, &Unit::Host);
}

std::vector<const UnitSummary *> summariesOf(llvm::ArrayRef<Unit *> Units) {
  std::vector<const UnitSummary *> Summaries;
  Summaries.reserve(Units.size());
  for (const Unit *Each : Units)
    Summaries.push_back(&Each->Latest.Summary->interface());
  return Summaries;
}

Workspace::Workspace(const RunRequest &Request, const Plan &Project,
                     RunScope &Scope, Survey &ProjectStyle, Snapshots &Files)
    : Scope(Scope), ProjectStyle(ProjectStyle), Files(Files),
      Rules(Request, Project, Files), Verifies(Request.Verify) {
  RelatedFiles::Commands Named;
  for (const CompileCommand &Command : Project.Named) {
    const RunScope::FileScope &Own = Scope.of(Command.File);
    if (Own.Chosen) {
      Named.push_back(&Command);
      // What is compiled by itself is seldom included too, and to find out
      // would take a scan of the whole database on every save.
      Surveyed.insert(Command.File);
      continue;
    }
    Unread.offer(Command);
    if (!Own.ConfigurationError.empty())
      Misconfigured[Command.File] = {Command.File, FileStatus::Failed,
                                     Own.ConfigurationError};
  }
  for (const CompileCommand &Command : Project.Others)
    Unread.offer(Command);
  read(Named, /*AreNamed=*/true);
  std::vector<FileJob> Kernels = loadedKernelJobs(Project);
  if (!Unread.empty())
    completePrograms(Kernels);
  readLoadedKernels(Kernels);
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

void Workspace::fail(Unit &Subject, std::string Why) {
  Subject.Failure = std::move(Why);
  const std::string &Main = Subject.Job.Command->File;
  for (const std::string &File : IncludeScan().reach(*Subject.Job.Command))
    Scope.noteUnprovable(
        File, File == Main
                  ? "one of its compile commands cannot be analysed"
                  : shortPath(Main) + " includes it and cannot be analysed");
}

std::vector<std::vector<Unit *>> Workspace::programs() {
  std::vector<Unit *> Parsed;
  for (Unit &Each : Units)
    if (Each.Failure.empty() && !Each.Host)
      Parsed.push_back(&Each);
  std::vector<std::vector<Unit *>> Programs;
  for (const auto &Indices : groupIntoPrograms(summariesOf(Parsed))) {
    Programs.emplace_back();
    for (size_t Index : Indices)
      Programs.back().push_back(Parsed[Index]);
    llvm::append_range(Programs, onDevice(Programs.back()));
  }
  return Programs;
}

std::vector<Unit *>
Workspace::refresh(const std::set<std::string> &Repaired,
                   const std::set<std::string> &WithNewHelpers) {
  // A guarded macro in a header is no reason to parse all its includers again,
  // unless the offsets that it moves are still needed.
  llvm::DenseSet<const Unit *> NeedNoReparse;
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
        NeedNoReparse.insert_range(Program);

  std::vector<Unit *> Stale;
  std::vector<FileJob> Jobs;
  for (Unit &Each : Units) {
    if (!Each.Failure.empty() ||
        llvm::all_of(Each.Latest.Inputs, [&](const Input &Read) {
          return Rules.isCurrent(Read) || (NeedNoReparse.contains(&Each) &&
                                           WithNewHelpers.contains(Read.File));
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
  std::vector<FileResult> Results =
      Rules.analyseFiles(Jobs, expectPrograms(Stale, Repaired));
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

/// Those that findings() will analyse, if their files link as before.
std::vector<ExpectedProgram>
Workspace::expectPrograms(llvm::ArrayRef<Unit *> Stale,
                          const std::set<std::string> &Repaired) {
  llvm::DenseMap<const Unit *, size_t> JobOf;
  for (auto [Index, Each] : llvm::enumerate(Stale))
    JobOf[Each] = Index;
  std::vector<ExpectedProgram> Expected;
  for (const std::vector<Unit *> &Program : programs()) {
    ExpectedProgram Next{jobFor(Program)};
    bool IsDue = !Settled.contains(uncheckedKey(Program));
    for (auto [Place, Member] : llvm::enumerate(Program))
      if (auto Job = JobOf.find(Member); Job != JobOf.end()) {
        Next.Replaced.emplace_back(Place, Job->second);
        IsDue |= llvm::any_of(Member->Latest.Inputs, [&](const Input &Read) {
          return Repaired.contains(Read.File) && !Rules.isCurrent(Read);
        });
      }
    if (IsDue && !Next.Replaced.empty())
      Expected.push_back(std::move(Next));
  }
  return Expected;
}

FileResult Workspace::tryParsing(const Unit &Subject) {
  return std::move(Rules.analyseFiles(proofOf(Subject)).front());
}

void Workspace::analysePrograms(std::vector<Occurrence> &Occurrences) {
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
  llvm::MapVector<Unit *, FlowFacts> Facts;
  for (auto [Program, Key] : llvm::zip_equal(Programs, Keys)) {
    const ProgramResult &Result = ProgramResults[Key];
    bool IsNamed = firstNamed(Program);
    // Where there are device passes, they show the kernels as they run.
    bool SeesKernels = onDevice(Program).empty();
    if (IsNamed && SeesKernels)
      NamedCoverage.push_back(&Result.Covered);
    for (const Finding &Found : Result.Findings)
      Occurrences.push_back({&Found, IsNamed});
    for (Unit *Member : Program) {
      if (!Result.Error.empty() && Member->IsNamed)
        fail(*Member, Result.Error);
      Facts[Member].HasEmptyLaunch |= Result.HasEmptyLaunch;
      for (Unit *Pass : {Member, Member->Host})
        if (Pass && SeesKernels)
          Facts[Pass].addMasks(Result.Masks);
    }
    if (Result.Error.empty() && isSettled(Result.Findings))
      Settled.insert(uncheckedKey(Program));
  }
  std::vector<Unit *> Informed;
  for (const auto &[Member, Learned] : Facts)
    if (Learned.passTo(*Member))
      Informed.push_back(Member);
  judgeAgain(Informed);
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
                !(Found.Repair && (Verifies || Scope.wantsRepair(Found)));
  }
  return AllKnown;
}

void Workspace::judgeAgain(llvm::ArrayRef<Unit *> Due) {
  std::vector<FileJob> Jobs;
  for (const Unit *Each : Due)
    Jobs.push_back(Each->Job);
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Subject, Result] : llvm::zip_equal(Due, Results))
    if (Result.Errors.empty())
      Subject->Latest.Findings = std::move(Result.Findings);
    else
      fail(*Subject, Result.Errors.front().Message);
}

std::vector<Finding> Workspace::findings() {
  std::vector<Occurrence> Occurrences;
  analysePrograms(Occurrences);
  for (const Unit &Each : Units)
    if (Each.Failure.empty())
      for (const Finding &Found : Each.Latest.Findings)
        Occurrences.push_back({&Found, Each.IsNamed});
  return reconcile(Occurrences);
}

Coverage Workspace::coverage() const {
  return Scope.reportedPart(mergeCoverage(NamedCoverage));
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
