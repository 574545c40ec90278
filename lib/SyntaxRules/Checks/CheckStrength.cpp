#include "SyntaxRules/Checks/CheckStrength.h"
#include "Edit/Conditionals.h"
#include "SyntaxRules/Checks/CpuMode.h"
#include "SyntaxRules/Checks/WithoutGpu.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// Its value, if it is a constant.
std::optional<int64_t> firstArgument(const Outline &Code, const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  if (!Call || Call->getNumArgs() == 0 || Call->getArg(0)->isValueDependent())
    return std::nullopt;
  return constantValue(Call->getArg(0)->IgnoreParenCasts(), Code.Unit.Context);
}

/// These limits exist only on some GPUs, and the others refuse them.
bool setsOptionalLimit(const Outline &Code, const Event &Step) {
  return Code.calleeName(Step.Node).ends_with("SetLimit") &&
         anyWithin(Step.Node, [](const Stmt *Part) {
           const NamedDecl *Named = bareNameOf(Part);
           return isa_and_nonnull<EnumConstantDecl>(Named) &&
                  llvm::is_contained({"cudaLimitDevRuntimeSyncDepth",
                                      "cudaLimitPersistingL2CacheSize",
                                      "CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH",
                                      "CU_LIMIT_PERSISTING_L2_CACHE_SIZE"},
                                     Named->getName());
         });
}

/// A status that is only stored, or on which the function returns, leaves
/// nothing below it to clean up.
bool mayGoOnAfter(const Event &Step, StringRef Name) {
  return Step.Use == StatusUse::Handled && !isPoll(Name) &&
         !Step.IsOnlyStored &&
         !isa_and_nonnull<ReturnStmt>(lastStatement(Step.OnFailure));
}

/// Whether the function is only passed on, for other code to call.
bool isHandedOver(const Outline &Code, const FunctionOutline &In) {
  return In.escapes() || llvm::any_of(In.CallSites, [&](const Expr *Site) {
           return isa<LambdaExpr>(Site) && !Code.receiver(Site);
         });
}

/// A wrapper that is handed a poll, or the like, passes on its answer.
bool isGivenQuestion(const CallExpr &Call) {
  return llvm::any_of(Call.arguments(), [](const Expr *Given) {
    return anyWithin(Given, [](const Stmt *Part) {
      const auto *Named = dyn_cast_or_null<FunctionDecl>(bareNameOf(Part));
      return Named && Named->getIdentifier() &&
             (isPoll(Named->getName()) || failureIsAnAnswer(Named->getName()));
    });
  });
}

} // namespace

CheckStrengths::CheckStrengths(const Outline &Code, const StatusUses &Uses,
                               const ErrorSlot &Slot)
    : Doubted(Code, Slot), Code(Code), Slot(Slot),
      WithoutGpu(findEventsWithoutGpu(Code, Uses, Slot)) {
  WithoutGpu.insert_range(findEventsInCpuMode(Code, Uses, Slot));
  std::vector<const FunctionOutline *> Roots;
  for (const FunctionOutline &Next : Code.functions()) {
    if (Next.IsInstantiation)
      continue;
    if (startsTeardown(Next))
      Roots.push_back(&Next);
    findCleanUps(Next);
    findExpectations(Next);
    for (const Stmt *Node : Next.Statements)
      if (StringRef Name = Code.calleeName(Node);
          Name == "atexit" || Name == "at_quick_exit" ||
          Name == "glutCloseFunc" || Name == "signal")
        llvm::append_range(Roots, functionsNamedIn(Code, Node));
  }
  Teardown = Code.reachableFrom(std::move(Roots));
  for (const FunctionOutline &Next : Code.functions())
    findTrials(Next);
  for (const Stmt *Node : Code.fileScope())
    noteUnseenRead(Node);
}

bool CheckStrengths::onlyReleases(const FunctionOutline &In) const {
  bool Releases = false;
  for (const Event &Step : Slot.events(In)) {
    StringRef Name = Code.calleeName(Step.Node);
    // cudaFree(0) is how programs start the runtime.
    bool IsRelease = Step.Kind != Event::Launch && isRelease(Name) &&
                     firstArgument(Code, Step.Node) != 0;
    if (!IsRelease && !isWait(Name) && !Name.contains("etDevice") &&
        (Step.Kind == Event::Launch || Step.Kind == Event::Call))
      return false;
    Releases |= IsRelease && Step.Kind == Event::Call;
  }
  return Releases;
}

/// A function that only releases is a deleter unless its callers show
/// otherwise.
bool CheckStrengths::startsTeardown(const FunctionOutline &In) const {
  OverloadedOperatorKind Operator = In.Decl->getOverloadedOperator();
  if (isa<CXXDestructorDecl>(In.Decl) || In.Decl->hasAttr<DestructorAttr>() ||
      Operator == OO_Delete || Operator == OO_Array_Delete)
    return true;
  return !In.Decl->isMain() &&
         (Operator == OO_Call || In.escapes() || In.CallSites.empty() ||
          Code.hasUnseenCallers(In)) &&
         onlyReleases(In);
}

void CheckStrengths::findCleanUps(const FunctionOutline &In) {
  const Event *Trouble = nullptr;
  for (const Event &Step : Slot.events(In)) {
    StringRef Name = Code.calleeName(Step.Node);
    if (Step.Kind != Event::Call && Step.Kind != Event::Read)
      continue;
    Resets |= isReset(Name);
    if (Trouble && isRelease(Name))
      CleanUps[&Step] = Trouble;
    else if (isReset(Name) || mayGoOnAfter(Step, Name))
      Trouble = &Step;
    else if (Trouble && isReset(Code.calleeName(Trouble->Node)))
      Trouble = nullptr;
  }

  for (const Event &Step : llvm::reverse(Slot.events(In))) {
    const Event *Next = Step.Next;
    if (Next && Next->Use >= StatusUse::CastToVoid &&
        (Next->Kind == Event::Read ||
         (Cleared.contains(Next) &&
          Code.calleeName(Next->Node) == Code.calleeName(Step.Node))))
      Cleared.insert(&Step);
  }
}

CheckStrength CheckStrengths::ofPlace(const Event &Step) const {
  const FunctionOutline &In = *Code.owner(Step.Node);
  // A host check can neither run on the device nor be a constant expression.
  if ((In.Runs == CodeSide::HostAndDevice &&
       !isOnlyInHostPass(Code.Unit, In.Body->getBeginLoc(),
                         Step.Node->getBeginLoc())) ||
      (In.Decl->isConstexpr() && !In.Decl->getParentFunctionOrMethod()))
    return {CheckStrength::Leave};
  // Even a warning would take the error away from its reader.
  if ((HasRunner && isHandedOver(Code, In)) ||
      (ReadsUnseen && Step.Kind == Event::Launch))
    return {CheckStrength::Leave};
  if (const Stmt *End = InTrialCapture.lookup(&Step))
    return {CheckStrength::Warn,
            "the program goes on if this cannot be captured", End};
  if (Teardown.contains(&In))
    return {CheckStrength::Warn, "this may run in a destructor or after main"};
  if (const Stmt *Probe = WithoutGpu.lookup(&Step))
    return {CheckStrength::Warn, "the program can carry on without a GPU",
            Probe};
  for (const Stmt *Node = Step.Node; Node; Node = Code.parent(Node))
    if (isa<CXXCatchStmt>(Node))
      return {CheckStrength::Warn, "this is cleaning up after an exception"};
  for (const Event &Earlier : Slot.events(In).take_while(
           [&](const Event &Next) { return &Next != &Step; }))
    if (const auto *Goto =
            dyn_cast_or_null<GotoStmt>(lastStatement(Earlier.OnFailure));
        Goto &&
        Code.extent(Goto->getLabel()->getStmt()).First <=
            Code.position(Step.Node) &&
        Code.position(Goto) < Code.position(Goto->getLabel()->getStmt()))
      return {CheckStrength::Warn, "this may be cleaning up after a failure",
              Goto};
  return {};
}

/// A handler that is about to give up has no use for a second error.
bool CheckStrengths::isOnWayOut(const Event &Call) const {
  const FunctionOutline &In = *Code.owner(Call.Node);
  StringRef Name = Code.calleeName(Call.Node);
  if (!isRelease(Name) && !isWait(Name))
    return false;
  for (const Event &Earlier : Slot.events(In))
    if (Earlier.OnFailure &&
        (Earlier.Use == StatusUse::Stops || jumpsAway(Earlier.OnFailure)) &&
        Code.extent(Earlier.OnFailure).contains(Code.position(Call.Node)))
      return true;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Code.parent(Call.Node));
  if (Block && isa_and_nonnull<DoStmt>(Code.parent(Block)))
    Block = dyn_cast_or_null<CompoundStmt>(Code.parent(Code.parent(Block)));
  const auto *Last = dyn_cast_or_null<Expr>(lastStatement(Block));
  Last = Last ? Last->IgnoreImplicit() : nullptr;
  const FunctionDecl *Callee = Code.callee(Last);
  if (isa_and_nonnull<CXXThrowExpr>(Last))
    return true;
  // A program's ordinary end is no handler.
  if (Callee && Callee->isNoReturn())
    return firstArgument(Code, Last) != 0 &&
           (Block != In.Body || (!In.Decl->isMain() && onlyReleases(In)));
  return takesStatus(*In.Decl) && Slot.events(In).size() == 1;
}

bool CheckStrengths::mayFailRightly(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node);
  return isPoll(Name) || failureIsAnAnswer(Name) ||
         setsOptionalLimit(Code, Call);
}

bool CheckStrengths::selectsLaterDevice(const Event &Call) const {
  return Code.calleeName(Call.Node) == "cudaSetDevice" &&
         firstArgument(Code, Call.Node) > 0;
}

bool CheckStrengths::needsClearing(const Event &Call) const {
  auto Has = [&](Event::EventKind Kind) {
    return llvm::any_of(Code.functions(), [&](const FunctionOutline &In) {
      return llvm::any_of(Slot.events(In),
                          [&](const Event &Step) { return Step.Kind == Kind; });
    });
  };
  return selectsLaterDevice(Call) && Has(Event::Launch) && !Has(Event::Read);
}

CheckStrength CheckStrengths::byPurpose(const Event &Call) const {
  auto MayFail = [&](const Event &Step) { return mayFailRightly(Step); };
  if (MayFail(Call) ||
      (Call.Callee && llvm::any_of(Slot.events(*Call.Callee), MayFail)) ||
      isGivenQuestion(*cast<CallExpr>(Call.Node)))
    return {CheckStrength::Leave};
  std::optional<CheckStrength> Output = byOutput(Call), Read = byReader(Call);
  if (Output && (!Read || Output->Check >= Read->Check))
    return *Output;
  if (Read)
    return *Read;
  if (std::optional<CheckStrength> Expected = byContext(Call))
    return *Expected;
  if (std::optional<CheckStrength> Refused = byHandle(Call))
    return *Refused;
  if (std::optional<CheckStrength> Probe = byProbe(Call))
    return *Probe;
  if (const Event *Trouble = CleanUps.lookup(&Call))
    return {CheckStrength::Warn,
            "this may be cleaning up after a failure or a reset",
            Trouble->Node};
  StringRef Name = Code.calleeName(Call.Node);
  if (selectsLaterDevice(Call))
    return {CheckStrength::Warn,
            "without that device the program goes on with the first one"};
  // Prefetches and advice are refused where managed memory is limited.
  if (Name.contains("MemPrefetch") || Name.contains("MemAdvise"))
    return {CheckStrength::Warn, "this is a hint, which some platforms refuse"};
  return {};
}

CheckStrength CheckStrengths::ofCall(const Event &Call) const {
  if (isOnWayOut(Call))
    return {CheckStrength::Leave};
  CheckStrength General = ofPlace(Call), Own = byPurpose(Call);
  if (Own.Check == CheckStrength::Stop && mayTimeTooEarly(Call))
    Own = {CheckStrength::Warn, "nothing here waits for the events first"};
  if (StringRef Why = Doubted.about(Call);
      Own.Check == CheckStrength::Stop && !Why.empty())
    Own = {CheckStrength::Doubt, Why.str()};
  return General.Check > Own.Check ? General : Own;
}

bool CheckStrengths::isSurvived(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node);
  // Without a GPU, a launch fails by itself.
  if (isPoll(Name) || isDeviceProbe(Name))
    return false;
  if (Call.Use != StatusUse::Discarded)
    return Call.Use != StatusUse::Stops;
  const FunctionOutline *In = Code.owner(Call.Node);
  return In->Runs == CodeSide::Host && !isOnWayOut(Call) &&
         !endsIfUnanswered(Call) &&
         (byPurpose(Call).Check != CheckStrength::Stop ||
          (Resets && Teardown.contains(In)));
}

std::optional<CheckStrength> CheckStrengths::byReader(const Event &Call) const {
  const Event *Reader = Slot.readerOf(Call, *Code.owner(Call.Node));
  if (!Reader || Call.Status != &runtimeStatus() ||
      Reader->Use == StatusUse::Stops)
    return std::nullopt;
  if (Reader->Use >= StatusUse::CastToVoid) {
    // A call whose error the program clears is allowed to fail.
    if (!Cleared.contains(&Call) && Call.Next)
      return std::nullopt;
    return CheckStrength{CheckStrength::Leave};
  }
  bool IsAboutThis = Reader->Use == StatusUse::Handled ? !Call.LaunchFollows
                                                       : Call.Next == Reader;
  if (IsAboutThis)
    return CheckStrength{CheckStrength::Leave};
  if (Reader->Use == StatusUse::Handled)
    return CheckStrength{CheckStrength::Warn,
                         "the program reads the last error later and may go on",
                         Reader->Node};
  return std::nullopt;
}

} // namespace cudafix::syntax
