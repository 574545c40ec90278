// unchecked-launch: a kernel launch whose error nobody reads.
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Checks/CheckContext.h"
#include "SyntaxRules/Rules.h"

using namespace clang;

namespace cudafix::syntax {

const RuleInfo UncheckedLaunchRule = {
    "unchecked-launch",
    "Nothing reads the error of a kernel launch",
    R"(A launch returns nothing. If CUDA refuses it, for its block size, its
shared memory or the lack of code for this GPU, only `cudaGetLastError` says so,
and a later synchronisation succeeds.

A launch is no finding when the function, a helper or its callers read the last
error before other CUDA work, when the program handles or clears that error, or
in device code.)",
    R"(A check of `cudaGetLastError()` goes after the launch, which is safe. It
is chosen as for `unchecked-call`. An unbraced body gains braces, and a launch
inside an expression is joined to its check with a comma. No synchronisation is
ever added, so timings and stream capture are unaffected.

Where an earlier failure may still be in the last-error slot, because the
program survived it or the caller is in another file, the slot is cleared before
the launch. A function that only launches and may be called from another file
gets a check that warns and peeks, so that its caller can still read the error.

Macros and `__host__ __device__` functions are treated as by `unchecked-call`.)",
    "scale<<<blocks, threads>>>(d_data, n);\n",
    "scale<<<blocks, threads>>>(d_data, n);\n"
    "CHECK_CUDA_CALL(cudaGetLastError());\n",
    /*IsErrorCheck=*/true};

namespace {

bool isRead(const CheckContext &Checks, const Event &Launch,
            const FunctionOutline &In) {
  const Event *Reader = Checks.Slot.readerOf(Launch, In);
  if (!Reader)
    return false;
  if (Reader->Use == StatusUse::Handled)
    return true;
  if (Reader->Use >= StatusUse::Waived)
    return !Launch.WorkFollows && !Launch.LaunchFollows &&
           !(Reader->Next && Reader->Next->Kind == Event::Launch);
  // A read in a branch of its own is about the launch in that branch.
  const Outline &Code = Checks.Code;
  return !Launch.WorkFollows &&
         (Reader != Launch.Reader || branchAround(Code, Reader->Node)
                                         .contains(Code.position(Launch.Node)));
}

Tolerance toleranceOf(const CheckContext &Checks, const Event &Launch,
                      const FunctionOutline &In) {
  Tolerance General = Checks.Limits.ofPlace(Launch.Node);
  if (General.Check == Tolerance::Stop && !Launch.WorkFollows &&
      !Launch.Reader && Checks.Code.hasUnseenCallers(In))
    return {Tolerance::Warn, "a caller in another file may read this error"};
  return General;
}

llvm::Expected<Fix> addCheck(const CheckContext &Checks, const Event &Launch,
                             bool MayStop, bool IsStale) {
  llvm::Expected<CheckSite> Site = Checks.siteOf(Launch.Node);
  if (!Site)
    return Site.takeError();
  llvm::Expected<Check> Chosen = Checks.Chooser.choose(
      {runtimeStatus(), Launch.Node, Site->Bytes.File, Site->Room, MayStop,
       /*WrapsNode=*/false});
  if (!Chosen)
    return Chosen.takeError();

  std::string Test = Chosen->Name + (MayStop ? "(cudaGetLastError())"
                                             : "(cudaPeekAtLastError())");
  bool Clears = IsStale && MayStop;
  std::string Clear = "(void)cudaGetLastError()";
  std::vector<std::string> Clearing;
  if (Clears)
    Clearing.push_back(Clear + "; /* Drop any earlier error. */");
  Fix Result{Safety::Safe, "check the launch with " + Chosen->Name};
  if (Site->IsInBlock) {
    if (Clears)
      Result.Edits.push_back(insertBefore(Site->Bytes, Clear + "; "));
    Result.Edits.push_back(insertAfter(Site->Bytes, "; " + Test));
  } else if (!Site->Statement) {
    Result.Edits = {
        insertBefore(Site->Bytes, Clears ? "(" + Clear + ", " : "("),
        insertAfter(Site->Bytes, ", " + Test + ")")};
  } else if (Site->Governor) {
    Result.Edits =
        Site->Statement->enclose(*Site->Governor, Clearing, Test + ";");
  } else {
    if (Clears)
      Result.Edits.push_back(Site->Statement->prepend(Clearing));
    Result.Edits.push_back(Site->Statement->append(Test + ";"));
  }
  Result.Needs = std::move(Chosen->Needs);
  Result.KeepsBehaviour = true;
  return Result;
}

std::string messageFor(const Outline &Code, const Event &Launch) {
  const Expr *Kernel = cast<CallExpr>(Launch.Node)->getCallee();
  StringRef Name = Code.calleeName(Launch.Node);
  if (Name.empty())
    Name = sourceText(Code.Unit, Kernel->getSourceRange()).value_or("a kernel");
  return ("the launch of '" + Name + "' is not checked").str();
}

} // namespace

std::vector<Finding> findUncheckedLaunches(const CheckContext &Checks) {
  const Outline &Code = Checks.Code;
  llvm::DenseSet<const Event *> Stale =
      Checks.Slot.staleLaunches([&](const Event &Call) {
        if (isPoll(Code.calleeName(Call.Node)))
          return false;
        if (Call.Use != StatusUse::Discarded)
          return Call.Use != StatusUse::Stops;
        return Code.owner(Call.Node)->Runs == CodeSide::Host &&
               Checks.Limits.ofCall(Call).Check != Tolerance::Stop;
      });

  std::vector<std::pair<const Stmt *, Finding>> Findings;
  for (const FunctionOutline &In : Code.functions())
    for (const Event &Launch : Checks.Slot.events(In)) {
      if (Launch.Kind != Event::Launch || isRead(Checks, Launch, In))
        continue;
      Tolerance Limit = toleranceOf(Checks, Launch, In);
      Finding Found =
          Checks.describe(Launch.Node, messageFor(Code, Launch), Limit);
      // With a check that only logs, an old error costs one wrong line.
      bool IsStale =
          Stale.contains(&Launch) && Checks.Chosen.Failure != OnError::Log;
      if (Limit.Check != Tolerance::Leave)
        setRepair(Found, addCheck(Checks, Launch,
                                  Limit.Check == Tolerance::Stop, IsStale));
      Findings.emplace_back(Launch.Node, std::move(Found));
    }
  return Checks.agreed(std::move(Findings));
}

} // namespace cudafix::syntax
