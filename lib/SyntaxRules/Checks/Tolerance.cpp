#include "SyntaxRules/Checks/Tolerance.h"
#include "Edit/Conditionals.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// Its value, if it is a constant.
std::optional<int64_t> firstArgument(const Outline &Code, const Event &Step) {
  const auto *Call = dyn_cast<CallExpr>(Step.Node);
  Expr::EvalResult Known;
  if (!Call || Call->getNumArgs() == 0 || Call->getArg(0)->isValueDependent() ||
      !Call->getArg(0)->IgnoreParenCasts()->EvaluateAsInt(Known,
                                                          Code.Unit.Context))
    return std::nullopt;
  return Known.Val.getInt().getExtValue();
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

} // namespace

Tolerances::Tolerances(const Outline &Code, const ErrorSlot &Slot,
                       OnError Failure)
    : Code(Code), Slot(Slot), Failure(Failure) {
  std::vector<const FunctionOutline *> Roots;
  for (const FunctionOutline &Next : Code.functions()) {
    if (Next.IsInstantiation)
      continue;
    if (startsTeardown(Next))
      Roots.push_back(&Next);
    findCleanUps(Next);
    for (const Stmt *Node : Next.Statements)
      if (StringRef Name = Code.calleeName(Node);
          Name == "atexit" || Name == "at_quick_exit" || Name == "signal")
        llvm::append_range(Roots, functionsNamedIn(Code, Node));
  }
  Teardown = Code.reachableFrom(std::move(Roots));
}

bool Tolerances::onlyReleases(const FunctionOutline &In) const {
  bool Releases = false;
  for (const Event &Step : Slot.events(In)) {
    StringRef Name = Code.calleeName(Step.Node);
    // cudaFree(0) is how programs start the runtime.
    bool IsRelease = Step.Kind != Event::Launch && isRelease(Name) &&
                     firstArgument(Code, Step) != 0;
    if (!IsRelease && !isWait(Name) && !Name.contains("etDevice") &&
        (Step.Kind == Event::Launch || Step.Kind == Event::Call))
      return false;
    Releases |= IsRelease && Step.Kind == Event::Call;
  }
  return Releases;
}

/// A function that only releases is a deleter unless its callers show
/// otherwise.
bool Tolerances::startsTeardown(const FunctionOutline &In) const {
  OverloadedOperatorKind Operator = In.Decl->getOverloadedOperator();
  if (isa<CXXDestructorDecl>(In.Decl) || In.Decl->hasAttr<DestructorAttr>() ||
      Operator == OO_Delete || Operator == OO_Array_Delete)
    return true;
  return !In.Decl->isMain() &&
         (Operator == OO_Call || In.Escapes || In.CallSites.empty() ||
          Code.hasUnseenCallers(In)) &&
         onlyReleases(In);
}

void Tolerances::findCleanUps(const FunctionOutline &In) {
  const Event *Trouble = nullptr;
  for (const Event &Step : Slot.events(In)) {
    StringRef Name = Code.calleeName(Step.Node);
    if (Step.Kind != Event::Call && Step.Kind != Event::Read)
      continue;
    if (Trouble && isRelease(Name))
      CleanUps[&Step] = Trouble;
    else if (isReset(Name) || (Step.Use == StatusUse::Handled && !isPoll(Name)))
      Trouble = &Step;
    else if (Trouble && isReset(Code.calleeName(Trouble->Node)))
      Trouble = nullptr;
  }

  for (const Event &Step : llvm::reverse(Slot.events(In))) {
    const Event *Next = Step.Next;
    if (Next && Next->Use >= StatusUse::Waived &&
        (Next->Kind == Event::Read ||
         (Cleared.contains(Next) &&
          Code.calleeName(Next->Node) == Code.calleeName(Step.Node))))
      Cleared.insert(&Step);
  }
}

Tolerance Tolerances::ofPlace(const Stmt *Node) const {
  const FunctionOutline &In = *Code.owner(Node);
  if (In.Runs == CodeSide::HostAndDevice &&
      !isOnlyInHostPass(Code.Unit, In.Body->getBeginLoc(), Node->getBeginLoc()))
    return {Tolerance::Leave,
            "the function also runs on the device, where a host check cannot"};
  if (In.Decl->isConstexpr() && !In.Decl->getParentFunctionOrMethod())
    return {Tolerance::Leave, "the function is constexpr"};
  if (Teardown.contains(&In))
    return {Tolerance::Warn, "this may run in a destructor or after main"};
  if (takesStatus(*In.Decl) && !In.Decl->getParentFunctionOrMethod() &&
      Slot.events(In).size() == 1)
    return {Tolerance::Warn, "the function is already reporting a failure"};
  if (Failure == OnError::Throw &&
      (isNoexceptExceptionSpec(In.Decl->getExceptionSpecType()) ||
       In.Decl->getExceptionSpecType() == EST_DynamicNone))
    return {Tolerance::Warn, "the function may not throw"};
  return {};
}

Tolerance Tolerances::ofCall(const Event &Call) const {
  Tolerance General = ofPlace(Call.Node);
  if (General.Check == Tolerance::Leave)
    return General;
  if (StringRef Why = whyFailureIsNormal(Code.calleeName(Call.Node));
      !Why.empty())
    return {Tolerance::Leave, Why.str()};
  if (setsOptionalLimit(Code, Call))
    return {Tolerance::Leave, "some GPUs refuse this limit, and do without it"};
  if (Call.Callee && llvm::any_of(Slot.events(*Call.Callee), [&](auto &Step) {
        StringRef Name = Code.calleeName(Step.Node);
        return isPoll(Name) || !whyFailureIsNormal(Name).empty() ||
               setsOptionalLimit(Code, Step);
      }))
    return {Tolerance::Leave,
            "the callee makes a call that may fail in a correct run"};
  std::optional<Tolerance> Output = byOutput(Call), Read = byReader(Call);
  if (Output && (!Read || Output->Check >= Read->Check))
    return *Output;
  if (Read)
    return *Read;
  if (const Event *Trouble = CleanUps.lookup(&Call))
    return {Tolerance::Warn,
            "this may be cleaning up after a failure or a reset",
            Trouble->Node};
  for (const Stmt *Node = Call.Node; Node; Node = Code.parent(Node))
    if (isa<CXXCatchStmt>(Node))
      return {Tolerance::Warn, "this is cleaning up after an exception"};
  if (Code.calleeName(Call.Node) == "cudaSetDevice" &&
      firstArgument(Code, Call) > 0)
    return {Tolerance::Warn,
            "without that device the program goes on with the first one"};
  // Prefetches and advice are refused where managed memory is limited.
  if (StringRef Name = Code.calleeName(Call.Node);
      Name.contains("MemPrefetch") || Name.contains("MemAdvise"))
    return {Tolerance::Warn, "this is a hint, which some platforms refuse"};
  return General;
}

std::optional<Tolerance> Tolerances::byReader(const Event &Call) const {
  const Event *Reader = Slot.readerOf(Call, *Code.owner(Call.Node));
  if (!Reader || Call.Status != &runtimeStatus() ||
      Reader->Use == StatusUse::Stops)
    return std::nullopt;
  if (Reader->Use >= StatusUse::Waived) {
    if (!Cleared.contains(&Call) && Call.Next)
      return std::nullopt;
    return Tolerance{Tolerance::Leave,
                     "the program clears its error, so it is allowed to fail",
                     Reader->Node};
  }
  bool IsAboutThis = Reader->Use == StatusUse::Handled ? !Call.LaunchFollows
                                                       : Call.Next == Reader;
  if (IsAboutThis)
    return Tolerance{Tolerance::Leave,
                     "the program reads its error afterwards and goes on",
                     Reader->Node};
  if (Reader->Use == StatusUse::Handled)
    return Tolerance{Tolerance::Warn,
                     "the program reads the last error later and may go on",
                     Reader->Node};
  return std::nullopt;
}

} // namespace cudafix::syntax
