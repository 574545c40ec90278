#include "SyntaxRules/Checks/FailureStyle.h"
#include "Core/Paths.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/PragmasAbove.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

FileID fileOf(const Outline &Code, const FunctionOutline &In) {
  const SourceManager &Sources = Code.Unit.sources();
  return Sources.getFileID(Sources.getExpansionLoc(In.Body->getBeginLoc()));
}

bool throws(const Stmt *Node) {
  return anyWithin(Node, llvm::IsaPred<CXXThrowExpr>);
}

bool forbidsThrow(const FunctionOutline &In) {
  ExceptionSpecificationType Spec = In.Decl->getExceptionSpecType();
  return isNoexceptExceptionSpec(Spec) || Spec == EST_DynamicNone ||
         (In.Decl->isExternC() && !In.Decl->isMain());
}

/// The variable at the root of "p", "s.p" or "p[i]", if it is a local one.
const VarDecl *localBehind(const Expr *Value) {
  const VarDecl *Found = nullptr;
  anyWithin(Value, [&](const Stmt *Part) {
    return isa<DeclRefExpr>(Part) && (Found = variableOf(cast<Expr>(Part)));
  });
  return Found && Found->isLocalVarDecl() && Found->hasLocalStorage() ? Found
                                                                      : nullptr;
}

/// True if the variable can take such a status at Node.
bool canHold(const Outline &Code, const VarDecl *Holder,
             const StatusKind &Status, const Stmt *Node) {
  return Holder && Holder->isLocalVarDecl() &&
         statusKindOf(Holder->getType()) == &Status &&
         !Holder->getType().isConstQualified() &&
         llvm::any_of(Code.owner(Node)->Body->children(), [&](const Stmt *Top) {
           const auto *Declares = dyn_cast<DeclStmt>(Top);
           return Declares && llvm::is_contained(Declares->decls(), Holder) &&
                  Code.position(Top) < Code.position(Node);
         });
}

/// What Node undoes; Node itself where that is not one argument. Else null.
const Stmt *undoneBy(const Outline &Code, const Stmt *Node) {
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node))
    return Delete->getArgument();
  const auto *Call = dyn_cast<CallExpr>(Node);
  StringRef Name = Code.calleeName(Node);
  if (!Call ||
      !(isRelease(Name) || Name.contains_insensitive("unlock") ||
        Name.contains_insensitive("clean") || Name.ends_with("EndCapture") ||
        Name.contains("Pop") || Name == "cudaSetDevice"))
    return nullptr;
  return Call->getNumArgs() == 1 && isRelease(Name) ? Call->getArg(0) : Node;
}

} // namespace

FailureStyles::FailureStyles(const Outline &Code, const ErrorSlot &Slot,
                             const Conventions &ProjectStyle)
    : Code(Code), Slot(Slot), ProjectStyle(ProjectStyle) {
  std::vector<const FunctionOutline *> Reporting, Closed;
  for (const FunctionOutline &In : Code.functions()) {
    if (In.IsInstantiation)
      continue;
    if (llvm::any_of(In.Statements, llvm::IsaPred<CXXThrowExpr>))
      Throw.insert(fileOf(Code, In));
    if (forbidsThrow(In))
      Closed.push_back(&In);
    std::optional<OnError> Own = shownBy(In);
    if (Own == OnError::Throw)
      ThrowOnFailure.insert(fileOf(Code, In));
    if (Own == OnError::Return)
      llvm::append_range(Reporting, In.Callees);
  }
  BelowStatusFunctions = Code.reachableFrom(std::move(Reporting));
  MayNotThrow = Code.reachableFrom(std::move(Closed));
}

std::optional<OnError> FailureStyles::shownBy(const FunctionOutline &In) const {
  auto [Known, IsNew] = Shown.try_emplace(&In);
  if (!IsNew)
    return Known->second;
  std::map<OnError, unsigned> Counts;
  for (const Event &Step : Slot.events(In)) {
    if (!Step.OnFailure || failureIsAnAnswer(Code.calleeName(Step.Node)))
      continue;
    if (throws(Step.OnFailure))
      ++Counts[OnError::Throw];
    else if (Step.Use == StatusUse::Stops)
      ++Counts[OnError::Exit];
    else if (jumpsAway(Step.OnFailure) && !In.Decl->isMain())
      ++Counts[OnError::Return];
  }
  if (statusKindOf(In.Decl->getReturnType()))
    Known->second = OnError::Return;
  else if (!Counts.empty())
    Known->second = llvm::max_element(Counts, llvm::less_second())->first;
  return Known->second;
}

bool FailureStyles::isInProgram(const FunctionOutline &In) const {
  StringRef File = Code.Unit.pathOf(fileOf(Code, In));
  return In.Decl->isMain() || isWithin(File, ProjectStyle.ProgramFolder);
}

OnError FailureStyles::usualFor(const FunctionOutline &In) const {
  FileID File = fileOf(Code, In);
  if (Code.Unit.Context.getLangOpts().CPlusPlus && !In.Decl->isMain() &&
      (ThrowOnFailure.contains(File) || ProjectStyle.Throws ||
       llvm::any_of(In.Statements, llvm::IsaPred<CXXThrowExpr>) ||
       (Throw.contains(File) && !isInProgram(In))))
    return OnError::Throw;
  return isInProgram(In) && !servesStatusFunction(In) ? OnError::Exit
                                                      : OnError::Log;
}

std::optional<Handler>
FailureStyles::handlerFor(const Stmt *Node, const StatusKind &Status) const {
  const FunctionOutline &In = *Code.owner(Node);
  // Copy the nearest failure handler above the call, since it cleans up the
  // most; if there is none, copy the first.
  const Event *Model = nullptr;
  bool IsFollowed = false;
  for (const Event &Step : Slot.events(In)) {
    if (!jumpsAway(Step.OnFailure))
      continue;
    bool IsAbove = Code.position(Step.Node) < Code.position(Node);
    IsFollowed |= !IsAbove;
    if (IsAbove || !Model)
      Model = &Step;
  }
  if (!Model)
    return std::nullopt;
  const Stmt *Jump = lastStatement(Model->OnFailure);
  std::optional<StringRef> Text = sourceText(Code.Unit, Jump->getSourceRange());
  if (!Text || Jump->getBeginLoc().isMacroID())
    return std::nullopt;
  Handler Result{Text->str(), "", isa<CompoundStmt>(Model->OnFailure)};
  const VarDecl *Holder = Model->Variable;
  bool CanHold = canHold(Code, Holder, Status, Node);
  if (const auto *Goto = dyn_cast<GotoStmt>(Jump)) {
    // Above another such jump, the result does not yet say that all went well.
    bool SetsResult = anyWithin(Model->OnFailure, [](const Stmt *Part) {
      return isa<BinaryOperator>(Part) &&
             cast<BinaryOperator>(Part)->isAssignmentOp();
    });
    if (SetsResult || (Holder ? !CanHold : !IsFollowed) ||
        Code.position(Goto->getLabel()->getStmt()) < Code.position(Node))
      return std::nullopt;
    Result.Variable = Holder ? Holder->getName() : "";
    return Result;
  }
  const Expr *Value = cast<ReturnStmt>(Jump)->getRetValue();
  if (!Value || skippedCleanUp(Node))
    return std::nullopt;
  if (CanHold && variableOf(Value) == Holder)
    Result.Variable = Holder->getName();
  else if (Value->isValueDependent() ||
           !Value->isEvaluatable(Code.Unit.Context))
    return std::nullopt;
  return Result;
}

llvm::StringMap<unsigned>
FailureStyles::findVerdicts(const FunctionOutline &In) const {
  llvm::StringMap<unsigned> Found;
  for (const Stmt *Each : In.Statements) {
    const auto *Value = dyn_cast<Expr>(Each);
    const VarDecl *Holder = Value && statusKindOf(Value->getType())
                                ? Code.receiver(Value)
                                : nullptr;
    const Event *Made =
        Holder ? Slot.eventAt(Value->IgnoreParenCasts()) : nullptr;
    if (!Holder || constantValue(Value, Code.Unit.Context) == 0 ||
        (Made && (Made->Use == StatusUse::Stops || Made->IsOnlyStored ||
                  jumpsAway(Made->OnFailure))))
      continue;
    const Stmt *Block = Each;
    while (!isa<CompoundStmt, CXXTryStmt>(Block) && Code.parent(Block))
      Block = Code.parent(Block);
    if (Block == In.Body || !jumpsAway(Block))
      Found.try_emplace(Holder->getName(), Code.position(Each));
  }
  return Found;
}

bool FailureStyles::holdsVerdict(StringRef Variable, const Stmt *Node) const {
  auto [Known, IsNew] = Verdicts.try_emplace(Code.owner(Node));
  if (IsNew)
    Known->second = findVerdicts(*Code.owner(Node));
  auto From = Known->second.find(Variable);
  return From != Known->second.end() && From->second < Code.extent(Node).First;
}

std::optional<Handler> FailureStyles::throwFor(const Stmt *Node,
                                               const StatusKind &Status,
                                               bool IsCall) const {
  for (const Event &Step : Slot.events(*Code.owner(Node))) {
    const auto *Last = dyn_cast_or_null<Expr>(lastStatement(Step.OnFailure));
    const auto *Throw =
        dyn_cast_or_null<CXXThrowExpr>(Last ? Last->IgnoreImplicit() : nullptr);
    if (!Throw || !Throw->getSubExpr() || Throw->getBeginLoc().isMacroID())
      continue;
    const CXXRecordDecl *Type =
        Throw->getSubExpr()->getType()->getAsCXXRecordDecl();
    if (!Type || !Type->isInStdNamespace() ||
        !llvm::is_contained({"runtime_error", "logic_error"}, Type->getName()))
      continue;
    std::string Message = "\"" +
                          (IsCall ? writtenName(Code, Node) : "kernel launch") +
                          " failed\"";
    Handler Result{"", "", isa<CompoundStmt>(Step.OnFailure)};
    if (&Status == &runtimeStatus() &&
        canHold(Code, Step.Variable, Status, Node)) {
      Result.Variable = Step.Variable->getName();
      Message = "cudaGetErrorString(" + Result.Variable + ")";
    }
    Result.Jump = "throw std::" + Type->getName().str() + "(" + Message + ")";
    return Result;
  }
  return std::nullopt;
}

const Stmt *FailureStyles::skippedCleanUp(const Stmt *Node) const {
  const FunctionOutline &In = *Code.owner(Node);
  const Stmt *Loop = Code.outermostLoop(Node);
  unsigned Start = Code.extent(Loop ? Loop : Node).First;
  for (const Stmt *Later : In.Statements) {
    const Stmt *Undone = Code.position(Later) > Code.position(Node)
                             ? undoneBy(Code, Later)
                             : nullptr;
    if (!Undone)
      continue;
    // What is first touched here or later holds nothing yet.
    const VarDecl *Held =
        Undone == Later ? nullptr : localBehind(cast<Expr>(Undone));
    bool IsSet =
        !Held ||
        (Held->hasInit() &&
         Held->getInit()->HasSideEffects(Code.Unit.Context, true) &&
         Code.position(Held->getInit()) < Code.position(Node)) ||
        llvm::any_of(Code.mentions(Held), [&](const Stmt *Mention) {
          return Code.position(Mention) < Start ||
                 (Loop && Code.extent(Loop).contains(Code.position(Mention)));
        });
    if (IsSet)
      return Later;
  }
  return nullptr;
}

bool FailureStyles::isInParallelRegion(const Stmt *Node) const {
  for (; Code.parent(Node); Node = Code.parent(Node))
    if (isa<OMPExecutableDirective>(Node) ||
        (isa<CompoundStmt>(Code.parent(Node)) &&
         llvm::any_of(pragmasAbove(Code, Node),
                      std::mem_fn(&Pragma::isParallel))))
      return true;
  return false;
}

StringRef FailureStyles::whyNoThrow(const Stmt *Node) const {
  const FunctionOutline *In = Code.owner(Node);
  bool ThrowsAlready =
      llvm::any_of(In->Statements, llvm::IsaPred<CXXThrowExpr>);
  if (MayNotThrow.contains(In) && !ThrowsAlready)
    return "this function, or a caller, may not throw";
  return isInParallelRegion(Node)
             ? "an exception cannot leave a parallel region"
             : "";
}

} // namespace cudafix::syntax
