// Which files a workspace reads: the named ones, their device passes, and those
// that complete their programs or include what is edited.
#include "Core/Paths.h"
#include "Driver/LoadedKernels.h"
#include "Driver/Workspace.h"
#include "Index/Linkage.h"
#include "Project/DevicePasses.h"

namespace cudafix {
namespace {

/// How many calls away from the named files a program is followed.
constexpr unsigned MaxSearchRounds = 4;
/// The nearest files that mention a function may only be its other callers.
constexpr unsigned MaxSearchesForOneName = 2;

} // namespace

void Workspace::read(llvm::ArrayRef<const CompileCommand *> Commands,
                     bool AreNamed, llvm::ArrayRef<FileJob> Ahead) {
  std::vector<FileJob> Jobs;
  Jobs.reserve(Commands.size());
  for (const CompileCommand *Command : Commands) {
    Conventions Learned = ProjectStyle.of(*Command);
    if (const std::string &Home = Learned.HelperHome.first;
        !Home.empty() && Scope.whyUneditable(Home, /*NeedsProof=*/false))
      Learned.HelperHome = {};
    Jobs.push_back({Command,
                    Scope.of(Command->File).Chosen.value_or(Settings()),
                    std::move(Learned)});
  }
  size_t Asked = Jobs.size();
  if (Rules.worksAhead()) {
    expectDevicePasses(Jobs);
    llvm::append_range(Jobs, Ahead);
  }
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  Jobs.resize(Asked);
  Results.resize(Asked);
  std::vector<Unit *> Added;
  for (auto [Job, Result] : llvm::zip_equal(Jobs, Results)) {
    Unit &New = Units.emplace_back(std::move(Job), AreNamed, std::move(Result));
    Added.push_back(&New);
    if (New.Latest.Crashed)
      fail(New, New.Latest.Errors.front().Message);
    else if (!New.Latest.Errors.empty())
      fail(New, describe(New.Latest.Errors));
    else if (AreNamed)
      for (const Input &Read : New.Latest.Inputs)
        Scope.noteRead(Read.File, New.Job.Command->File);
  }
  readDevicePasses(Added);
}

/// Adds the passes that the text suggests. Their results wait in the cache
/// until the host passes have shown which headers are really read.
void Workspace::expectDevicePasses(std::vector<FileJob> &Jobs) {
  IncludeScan Scan;
  for (size_t Index = 0, Hosts = Jobs.size(); Index < Hosts; ++Index) {
    const CompileCommand &Host = *Jobs[Index].Command;
    if (Host.Lang == Language::Cuda)
      llvm::append_range(Jobs, devicePassJobs(Jobs[Index], Scan.reach(Host)));
  }
}

std::vector<FileJob>
Workspace::devicePassJobs(const FileJob &Host,
                          const std::set<std::string> &Read) {
  llvm::SmallVector<llvm::StringRef> Texts;
  for (const std::string &File : Read)
    Texts.push_back(expectedToOptional(Files.current(File)).value_or(""));
  std::vector<FileJob> Jobs;
  for (CompileCommand &Pass : devicePasses(*Host.Command, Texts))
    Jobs.emplace_back(Host).Command = &keep(std::move(Pass));
  return Jobs;
}

const CompileCommand &Workspace::keep(CompileCommand Derived) {
  std::list<CompileCommand> &OfFile = DerivedCommands[Derived.File];
  auto Same = llvm::find(OfFile, Derived);
  return Same != OfFile.end() ? *Same : OfFile.emplace_back(std::move(Derived));
}

/// A pass that does not parse is left out. The host's then reports a give-up
/// for each function that it cannot see whole.
void Workspace::readDevicePasses(llvm::ArrayRef<Unit *> Hosts) {
  std::vector<FileJob> Jobs;
  std::vector<Unit *> HostOf;
  for (Unit *Host : Hosts) {
    if (!Host->Failure.empty())
      continue;
    std::set<std::string> Read;
    for (const Input &Each : Host->Latest.Inputs)
      Read.insert(Each.File);
    llvm::append_range(Jobs, devicePassJobs(Host->Job, Read));
    HostOf.resize(Jobs.size(), Host);
  }
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Job, Result, Host] : llvm::zip_equal(Jobs, Results, HostOf)) {
    if (!Result.Errors.empty())
      continue;
    Unit &New =
        Units.emplace_back(std::move(Job), Host->IsNamed, std::move(Result));
    New.Host = Host;
    Host->DevicePasses.push_back(&New);
  }
}

void Workspace::completePrograms(llvm::ArrayRef<FileJob> Ahead) {
  std::map<std::pair<const Unit *, std::string>, unsigned> Searches;
  for (unsigned Round = 0; Round < MaxSearchRounds; ++Round) {
    RelatedFiles::Commands Found;
    for (const std::vector<Unit *> &Program : programs()) {
      const Unit *Named = firstNamed(Program);
      if (!Named || isOnDevice(Program))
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
    read(Found, /*AreNamed=*/false, std::exchange(Ahead, {}));
  }
}

std::vector<FileJob> Workspace::loadedKernelJobs(const Plan &Project) {
  std::set<std::string> Known;
  for (const CompileCommand &Command :
       llvm::concat<const CompileCommand>(Project.Named, Project.Others))
    Known.insert(Command.File);
  std::vector<FileJob> Jobs;
  for (const Unit &Each : Units)
    if (Each.Failure.empty() && !Each.Host)
      for (CompileCommand &Source : loadedKernelSources(
               *Each.Job.Command, Each.Latest.Summary->interface()))
        if (Known.insert(Source.File).second)
          Jobs.emplace_back(Each.Job).Command = &keep(std::move(Source));
  return Jobs;
}

/// The flags are a guess, so a file that does not parse is left out.
void Workspace::readLoadedKernels(llvm::ArrayRef<FileJob> Jobs) {
  std::vector<FileResult> Results = Rules.analyseFiles(Jobs);
  for (auto [Job, Result] : llvm::zip_equal(Jobs, Results))
    if (Result.Errors.empty())
      Units.emplace_back(Job, false, std::move(Result));
}

bool Workspace::readIncluders(std::set<std::string> Paths) {
  std::erase_if(Paths, [&](const std::string &Path) {
    return !Surveyed.insert(Path).second;
  });
  if (Paths.empty())
    return false;
  RelatedFiles::Commands Includers = Unread.takeIncluding(Paths);
  read(Includers, /*AreNamed=*/false);
  return !Includers.empty();
}

} // namespace cudafix
