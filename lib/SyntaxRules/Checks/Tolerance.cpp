#include "SyntaxRules/Checks/Tolerance.h"
#include "Edit/Conditionals.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// The variable whose address the argument takes, whole or in part.
const VarDecl *outputOf(const Expr *Argument) {
  const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
  return Address && Address->getOpcode() == UO_AddrOf
             ? variableOf(Address->getSubExpr())
             : nullptr;
}

/// True if a test of the variable can tell that it was never written.
bool canShowFailure(const VarDecl &Output) {
  if (Output.getType()->isPointerType())
    return true;
  return Output.hasInit() && !isa<CXXConstructExpr>(Output.getInit()) &&
         !Output.getType()->isFloatingType();
}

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

bool isClearingForLaunch(const Outline &Code, const Event &Read) {
  const SourceManager &Sources = Code.Unit.sources();
  auto [File, End] = Sources.getDecomposedSpellingLoc(Read.Node->getEndLoc());
  return Sources.getBufferData(File).drop_front(End).ltrim("); \t").starts_with(
      ClearingComment);
}

/// The test of a loop around Call, if it mentions the variable.
const Stmt *retryTest(const Outline &Code, const Stmt *Call,
                      const VarDecl *Output) {
  for (const Stmt *Node = Call; Node; Node = Code.parent(Node)) {
    const Expr *Test = nullptr;
    if (const auto *While = dyn_cast<WhileStmt>(Node))
      Test = While->getCond();
    else if (const auto *For = dyn_cast<ForStmt>(Node))
      Test = For->getCond();
    if (anyWithin(Test, [&](const Stmt *Part) {
          const auto *Mention = dyn_cast<DeclRefExpr>(Part);
          return Mention && Mention->getDecl() == Output;
        }))
      return Test;
  }
  return nullptr;
}

} // namespace

Tolerances::Tolerances(const Outline &Code, const ErrorSlot &Slot,
                       OnError Failure)
    : Code(Code), Slot(Slot), Failure(Failure) {
  std::vector<const Function *> Roots;
  for (const Function &Next : Code.functions()) {
    if (Next.IsInstantiation)
      continue;
    if (startsTeardown(Next))
      Roots.push_back(&Next);
    findCleanUps(Next);
    for (const Stmt *Node : Next.Statements)
      if (StringRef Name = Code.calleeName(Node);
          Name == "atexit" || Name == "at_quick_exit" || Name == "signal")
        anyWithin(Node, [&](const Stmt *Part) {
          const FunctionDecl *Handler = nullptr;
          if (const auto *Mention = dyn_cast<DeclRefExpr>(Part))
            Handler = dyn_cast<FunctionDecl>(Mention->getDecl());
          if (const auto *Lambda = dyn_cast<LambdaExpr>(Part))
            Handler = Lambda->getCallOperator();
          if (const Function *Defined = Code.definition(Handler))
            Roots.push_back(Defined);
          return false;
        });
  }
  Teardown = Code.reachableFrom(std::move(Roots));
}

bool Tolerances::onlyReleases(const Function &In) const {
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
bool Tolerances::startsTeardown(const Function &In) const {
  OverloadedOperatorKind Operator = In.Decl->getOverloadedOperator();
  if (isa<CXXDestructorDecl>(In.Decl) || In.Decl->hasAttr<DestructorAttr>() ||
      Operator == OO_Delete || Operator == OO_Array_Delete)
    return true;
  return !In.Decl->isMain() &&
         (Operator == OO_Call || In.Escapes || In.CallSites.empty() ||
          Code.hasUnseenCallers(In)) &&
         onlyReleases(In);
}

void Tolerances::findCleanUps(const Function &In) {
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
        ((Next->Kind == Event::Read && !isClearingForLaunch(Code, *Next)) ||
         (Cleared.contains(Next) &&
          Code.calleeName(Next->Node) == Code.calleeName(Step.Node))))
      Cleared.insert(&Step);
  }
}

Tolerance Tolerances::ofPlace(const Stmt *Node) const {
  const Function &In = *Code.owner(Node);
  if (In.Runs == Side::HostAndDevice &&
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
  std::optional<Tolerance> Output = byOutput(Call), Read = byReader(Call);
  if (Output && (!Read || Output->Check >= Read->Check))
    return *Output;
  if (Read)
    return *Read;
  if (const Event *Trouble = CleanUps.lookup(&Call))
    return {Tolerance::Warn,
            "this may be cleaning up after a failure or a reset",
            Trouble->Node};
  if (Code.calleeName(Call.Node) == "cudaSetDevice" &&
      firstArgument(Code, Call) > 0)
    return {Tolerance::Warn,
            "without that device the program goes on with the first one"};
  // Prefetches and advice are refused where managed memory is limited.
  if (StringRef Name = Code.calleeName(Call.Node);
      Name.contains("MemPrefetch") || Name.contains("MemAdvise"))
    return {Tolerance::Warn, "this is a hint, which some platforms refuse"};
  if (Call.Callee && llvm::any_of(Slot.events(*Call.Callee), [&](auto &Step) {
        StringRef Name = Code.calleeName(Step.Node);
        return isPoll(Name) || !whyFailureIsNormal(Name).empty();
      }))
    return {Tolerance::Leave,
            "the callee makes a call that may fail in a correct run"};
  return General;
}

std::optional<Tolerance> Tolerances::byOutput(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node);
  // What a copy or a numerical library writes is data, tested for its own sake.
  if (Name.contains("Memcpy") ||
      (Call.Status != &runtimeStatus() && Call.Status != &driverStatus() &&
       !Name.contains("Create")))
    return std::nullopt;
  for (const Expr *Argument : cast<CallExpr>(Call.Node)->arguments()) {
    const VarDecl *Output = outputOf(Argument);
    if (!Output || !canShowFailure(*Output))
      continue;
    const Stmt *Next = Code.nextMention(Output, Call.Node);
    // A number that is tested only after further calls is just a result.
    bool IsPrompt =
        Next && (Output->getType()->isPointerType() || !Call.Next ||
                 Code.position(Next) < Code.position(Call.Next->Node) ||
                 Code.calleeName(Call.Next->Node) == Name);
    if (IsPrompt && isTested(Code, Next))
      return Tolerance{Tolerance::Leave,
                       "the program tests the call's output instead", Next};
    if (const Stmt *Test = retryTest(Code, Call.Node, Output))
      return Tolerance{Tolerance::Leave,
                       "the program repeats the call until it has an output",
                       Test};
    const Stmt *Value = Next;
    if (!Next || !Output->hasInit() ||
        !isa_and_nonnull<ReturnStmt>(Code.consumer(Value)))
      continue;
    const Function &In = *Code.owner(Call.Node);
    if (isResultTested(In))
      return Tolerance{Tolerance::Leave,
                       "a caller tests the call's output instead", Next};
    if (Code.hasUnseenCallers(In))
      return Tolerance{Tolerance::Warn,
                       "a caller in another file may test the call's output",
                       Next};
  }
  return std::nullopt;
}

bool Tolerances::isResultTested(const Function &Callee) const {
  auto [Known, IsNew] = TestedResults.try_emplace(&Callee);
  if (IsNew)
    Known->second = llvm::any_of(Callee.CallSites, [&](const Stmt *Site) {
      const VarDecl *Kept = Code.receiver(Site);
      const Stmt *Next = Kept ? Code.nextMention(Kept, Site) : Site;
      return Next && isTested(Code, Next);
    });
  return Known->second;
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
