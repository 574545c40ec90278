#include "Verify/Verify.h"
#include "Verify/CMakeProject.h"
#include "Verify/OverallVerdict.h"
#include "Verify/RecipeVerifier.h"
#include "Verify/Scratch.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace cudafix {
namespace {

using namespace verifier;

/// Chooses the recipes and examines them, until all have seen the final text.
class Verifier {
public:
  explicit Verifier(const VerifySession &Session)
      : Session(Session), Request(Session.Request) {
    for (auto [Index, Fix] : enumerate(Request.Fixes))
      if (Fix.Applied)
        Kept.insert(Index);
  }

  Expected<VerifyResult> run() {
    if (Error Failure = Session.Texts.with(Kept).moveInto(Text))
      return Failure;
    std::vector<const CompileCommand *> Files = affectedFiles();
    const bool ByProject = needsProjectBuild();
    if (ByProject) {
      if (Error Failure = examineProject(Files))
        return Failure;
    } else if (!Request.Options.Runs.empty() && Files.size() > 1) {
      return createStringError(
          "--run needs --build, a CMake build folder or a single file");
    }
    for (const CompileCommand *Command : Files)
      Subjects.push_back(
          {makeFileRecipe(Session, *Command, /*Run=*/!ByProject)});
    if (Error Failure = settle())
      return Failure;
    if (Error Failure = Session.Texts.with(Kept).moveInto(Text))
      return Failure;
    std::vector<RecipeResult> Examined;
    Examined.reserve(Subjects.size());
    for (Subject &Each : Subjects)
      Examined.push_back(std::move(*Each.Result));
    return summarise(Session, Examined, *Text);
  }

private:
  struct Subject {
    std::unique_ptr<Recipe> How;
    std::optional<RecipeResult> Result;
  };

  /// The named files that a fix could reach; all of them if there is no fix.
  std::vector<const CompileCommand *> affectedFiles() const {
    const bool ChangesHeader =
        any_of(make_first_range(Text->changed()), [&](StringRef File) {
          return !Session.NamedFiles.contains(File) && sys::fs::exists(File);
        });
    std::vector<const CompileCommand *> Files;
    for (const CompileCommand &Command : Request.Named)
      if (Kept.empty() || ChangesHeader ||
          Text->changed().contains(Command.File))
        Files.push_back(&Command);
    return Files;
  }

  bool needsProjectBuild() const {
    return !Request.Options.Build.empty() ||
           (CMakeProject::read(Request.BuildFolder) &&
            (Session.Machine.canRun() || !Request.Options.Runs.empty()));
  }

  /// Leaves in Files the changed ones that the project's build does not take.
  Error examineProject(std::vector<const CompileCommand *> &Files) {
    std::set<std::string> Sources;
    for (const CompileCommand *Command : Files)
      Sources.insert(Command->File);
    Subjects.push_back({makeProjectRecipe(Session, Sources)});
    if (Error Failure = settle())
      return Failure;
    const RecipeResult &Project = *Subjects.front().Result;
    const std::string Build = "'" + Subjects.front().How->name() + "'";
    if (!Project.Built)
      return createStringError(Build + " fails in a copy of the project: " +
                               Project.Verdicts.front().Evidence.back());
    set_union(Sources, make_first_range(Text->changed()));
    if (!set_intersects(Sources, Project.Compiled))
      return createStringError(
          Build + " compiled none of the rewritten text; it must build from " +
          "the folder that it starts in, not through an absolute path, and " +
          "must not take its old products for up to date (try 'make -B')");
    erase_if(Files, [&](const CompileCommand *Command) {
      return Project.Compiled.contains(Command->File) ||
             !Text->changed().contains(Command->File);
    });
    return Error::success();
  }

  /// Examines, in parallel, each subject that has no result.
  Error examineAll() {
    std::mutex Lock;
    std::set<std::string> Failures;
    DefaultThreadPool Pool(hardware_concurrency(Request.Jobs));
    for (Subject &Each : Subjects)
      if (!Each.Result)
        Pool.async([&] {
          Error Failure =
              verifyRecipe(Session, *Each.How, Kept).moveInto(Each.Result);
          std::scoped_lock Guard(Lock);
          if (Failure)
            Failures.insert(toString(std::move(Failure)));
        });
    Pool.wait();
    return Failures.empty() ? Error::success()
                            : createStringError(*Failures.begin());
  }

  /// A fix in a header that one subject backs out changes the others' text too.
  /// Those that blamed nothing themselves are examined again.
  Error settle() {
    for (size_t Known = Kept.size() + 1; Kept.size() < Known;) {
      Known = Kept.size();
      if (Error Failure = examineAll())
        return Failure;
      std::set<std::string> Altered;
      for (const Subject &Each : Subjects)
        for (const Culprit &Blamed : Each.Result->Culprits)
          if (Kept.erase(Blamed.Fix))
            Altered.insert(Request.Fixes[Blamed.Fix].Where.File);
      for (Subject &Each : Subjects)
        if (Each.Result->Culprits.empty() &&
            set_intersects(Each.Result->Compiled, Altered))
          Each.Result.reset();
    }
    return Error::success();
  }

  const VerifySession &Session;
  const VerifyRequest &Request;
  FixSet Kept;
  std::shared_ptr<const Version> Text;
  std::vector<Subject> Subjects;
};

} // namespace

Expected<VerifyResult> verify(const VerifyRequest &Request, Snapshots &Files) {
  if (Request.Named.empty())
    return createStringError("there is no file to verify");
  if (const std::string &Nvcc = Request.Options.OriginalNvcc;
      !Nvcc.empty() && (!sys::fs::can_execute(Nvcc)))
    return createStringError("--original-nvcc: " + Nvcc + " is not a program");
  Expected<std::unique_ptr<Scratch>> Folder =
      Scratch::create(/*Shared=*/!Request.Options.Launcher.empty());
  if (!Folder)
    return Folder.takeError();
  Runner Runs(Request.Options, (*Folder)->folder());
  Expected<Platform> Machine = probePlatform(Request.Named.front(), Runs);
  if (!Machine)
    return Machine.takeError();
  Versions Texts(Request, Files);
  VerifySession Session{Request, Files, Texts, *Machine, Runs};
  for (const CompileCommand &Command : Request.Named)
    Session.NamedFiles.insert(Command.File);
  return Verifier(Session).run();
}

} // namespace cudafix
