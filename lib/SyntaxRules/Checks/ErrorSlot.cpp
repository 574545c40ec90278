#include "SyntaxRules/Checks/ErrorSlot.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// True if the signature can hand back a device buffer or a verdict on one.
bool mayTryAnAllocation(const FunctionDecl &Callee) {
  QualType Result = Callee.getReturnType();
  if (Result->isPointerType())
    return !Result->getPointeeType().isConstQualified();
  return (Result->isBooleanType() || Result->isIntegerType()) &&
         llvm::any_of(Callee.parameters(), [](const ParmVarDecl *Parameter) {
           QualType Target = Parameter->getType()->getPointeeType();
           return !Target.isNull() && Target->isPointerType() &&
                  !Target->getPointeeType()->isCharType();
         });
}

/// Whether the call is handed a function of the runtime, to call it in turn.
bool isGivenRuntimeCall(const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  return Call && llvm::any_of(Call->arguments(), [](const Expr *Given) {
           QualType Passed = Given->getType();
           const auto *Function =
               (Passed->isPointerType() ? Passed->getPointeeType() : Passed)
                   ->getAs<FunctionType>();
           return Function &&
                  statusKindOf(Function->getReturnType()) == &runtimeStatus();
         });
}

/// The class of the variable or the temporary that Node makes, if any.
const CXXRecordDecl *recordMadeBy(const Stmt *Node) {
  QualType Made;
  if (const auto *Declared = dyn_cast<DeclStmt>(Node)) {
    if (const auto *Variable = dyn_cast<VarDecl>(*Declared->decl_begin()))
      Made = Variable->getType();
  } else if (isa<CXXConstructExpr, InitListExpr, CallExpr>(Node)) {
    Made = cast<Expr>(Node)->getType();
  }
  return Made.isNull() ? nullptr : Made->getAsCXXRecordDecl();
}

/// The read that a helper such as "checkLastError(message)" begins with.
const Event *leadingRead(const Outline &Code, ArrayRef<Event> Events) {
  for (const Event &Next : Events) {
    if (Next.Kind == Event::Read)
      return &Next;
    if (Next.Kind != Event::Call || !isWait(Code.calleeName(Next.Node)))
      break;
  }
  return nullptr;
}

void linkBackwards(std::vector<Event> &Events) {
  for (size_t I = Events.size(); I-- > 1;) {
    const Event &Next = Events[I];
    Event &Here = Events[I - 1];
    Here.Next = &Next;
    if (Next.Kind == Event::Read) {
      Here.Reader = &Next;
      continue;
    }
    Here.Reader = Next.Reader;
    Here.LaunchFollows = Next.LaunchFollows || Next.Launches;
    Here.WorkFollows = Next.WorkFollows || Next.Works;
  }
}

} // namespace

bool makesErrorReader(const Outline &Code, const ErrorSlot &Slot,
                      const Stmt *Node) {
  auto Handles = [&](const FunctionDecl *Later) {
    const FunctionOutline *Body = Code.definition(Later);
    ArrayRef<Event> Events = Body ? Slot.events(*Body) : ArrayRef<Event>();
    return !Events.empty() && Events.front().Kind == Event::Read &&
           Events.front().Use == StatusUse::Handled;
  };
  auto IsReader = [&](const Stmt *Part) {
    const auto *Lambda = dyn_cast<LambdaExpr>(Part);
    return Lambda && Handles(Lambda->getCallOperator());
  };
  const CXXRecordDecl *Made = recordMadeBy(Node);
  if (!Made || !Made->hasDefinition() || Made->hasTrivialDestructor())
    return IsReader(Node);
  const FunctionOutline *Factory = Code.definition(Code.callee(Node));
  return Handles(Made->getDestructor()) ||
         (Factory && llvm::any_of(Factory->Statements, IsReader));
}

Extent branchAround(const Outline &Code, const Stmt *Node) {
  for (const Stmt *Above; (Above = Code.parent(Node)); Node = Above) {
    const auto *If = dyn_cast<IfStmt>(Above);
    if (If ? If->getThen() == Node || If->getElse() == Node
           : isLoop(Above) || isa<SwitchCase, SwitchStmt, CXXCatchStmt>(Above))
      break;
  }
  return Code.extent(Node);
}

ErrorSlot::ErrorSlot(const Outline &Code, const StatusUses &Uses,
                     const Conventions &ProjectStyle)
    : Code(Code), Uses(Uses), ProjectStyle(ProjectStyle) {
  for (const FunctionOutline &Next : Code.functions())
    if (!Next.IsInstantiation && Next.Runs != CodeSide::Device)
      timeline(Next);
}

const std::vector<Event> &ErrorSlot::timeline(const FunctionOutline &In) {
  auto [Slot, IsNew] = Timelines.try_emplace(&In);
  if (!IsNew)
    return Slot->second;
  std::vector<Event> Events;
  Summary Whole;
  for (const Stmt *Node : In.Statements) {
    std::optional<Event> Next = eventOf(Node);
    if (!Next)
      continue;
    Summary Inside = Summaries.lookup(Next->Callee);
    Next->Launches = Next->Kind == Event::Launch || Inside.Launches;
    Next->Works = Inside.Works ||
                  (Next->Kind == Event::Call && !isWait(Code.calleeName(Node)));
    Whole = {Whole.Launches || Next->Launches, Whole.Works || Next->Works};
    Events.push_back(*Next);
  }
  Summaries[&In] = Whole;
  Slot->second = std::move(Events);

  linkBackwards(Slot->second);
  for (const Event &Next : Slot->second) {
    ByNode[Next.Node] = &Next;
    if (Next.Kind == Event::Read && Next.Use == StatusUse::Handled)
      if (const Stmt *Loop = Code.outermostLoop(Next.Node))
        LoopReaders.try_emplace(Loop, &Next);
  }
  return Slot->second;
}

std::optional<Event> ErrorSlot::eventOf(const Stmt *Node) {
  if (isa<CUDAKernelCallExpr>(Node))
    return Event{{}, Event::Launch, Node};
  if (isa<CXXCatchStmt>(Node))
    return Event{{}, Event::Unknown, Node};
  const auto *Lambda = dyn_cast<LambdaExpr>(Node);
  const FunctionDecl *Called =
      Lambda ? Lambda->getCallOperator() : Code.callee(Node);
  const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(Code.parent(Node));
  if (!Called || (Launch && Launch->getConfig() == Node))
    return std::nullopt;

  const auto *Value = cast<Expr>(Node);
  const FunctionOutline *Callee = Code.definition(Called);
  if (Callee && Callee->Runs == CodeSide::Device)
    return std::nullopt;
  const StatusKind *Status =
      Lambda ? nullptr : statusKindOf(Called->getReturnType());
  StringRef Name = Code.calleeName(Node);
  if (readsErrorSlot(Name))
    return Event{Uses.of(Value), Event::Read, Node};
  bool IsUnseen = !Callee && Code.Unit.isUserCode(Called->getLocation()) &&
                  !Called->getBuiltinID();
  if (!Callee && ProjectStyle.ErrorReaders.contains(Name))
    return Event{Status || !isDiscarded(Code, Node)
                     ? Uses.of(Value)
                     : Handling{StatusUse::Stops},
                 Event::Read, Node};
  // A wrapper that gives a verdict lets the program go on after a failure.
  if (Callee && Called->getReturnType()->isBooleanType() &&
      isGivenRuntimeCall(Node))
    return Event{{}, Event::Unknown, Node};
  if (Callee && !Lambda) {
    ArrayRef<Event> Inside = timeline(*Callee);
    if (const Event *Read = leadingRead(Code, Inside);
        Read && !Summaries.lookup(Callee).Launches &&
        Read->Use <= StatusUse::Handled)
      return Event{Status ? Uses.of(Value) : Handling{Read->Use}, Event::Read,
                   Node, nullptr, Callee};
    if (Inside.empty() && !Status)
      return std::nullopt;
  }
  if (takesStatus(*Called))
    return std::nullopt;
  if (Status)
    return Event{Uses.of(Value), Event::Call, Node, Status, Callee};
  if (Callee) {
    // Either arm may be the one for a failure.
    const IfStmt *Test = Lambda ? nullptr : Uses.of(Value).Test;
    bool Stops = Test && (Uses.ofBranch(Test->getThen()) == StatusUse::Stops ||
                          Uses.ofBranch(Test->getElse()) == StatusUse::Stops);
    return Event{{Stops ? StatusUse::Stops : StatusUse::Discarded, Test},
                 Event::Enter,
                 Node,
                 nullptr,
                 Callee};
  }
  if (IsUnseen && ProjectStyle.SurvivesFailures && mayTryAnAllocation(*Called))
    return Event{{}, Event::Unknown, Node};
  return std::nullopt;
}

ArrayRef<Event> ErrorSlot::events(const FunctionOutline &In) const {
  auto Found = Timelines.find(&In);
  if (Found == Timelines.end())
    return {};
  return Found->second;
}

const Event *ErrorSlot::readerOf(const Event &Writer,
                                 const FunctionOutline &In) const {
  if (Writer.Reader)
    return Writer.Reader;
  if (const Event *NextPass =
          LoopReaders.lookup(Code.outermostLoop(Writer.Node)))
    return NextPass;
  return readerAfterReturn(In);
}

const Event *ErrorSlot::readerAfterReturn(const FunctionOutline &In) const {
  if (auto [Known, IsNew] = CallerReaders.try_emplace(&In); !IsNew)
    return Known->second;
  const Event *Forgiving = nullptr;
  bool AllRead = !In.escapes();
  for (const Expr *Site : In.CallSites) {
    const Event *Call = ByNode.lookup(Site);
    if (!Call || (isa<LambdaExpr>(Site) && In.CallSites.size() > 1))
      continue;
    // A read that comes after other work is about that work.
    const Event *Reader = Call->LaunchFollows || Call->WorkFollows
                              ? nullptr
                              : readerOf(*Call, *Code.owner(Site));
    AllRead &= Reader != nullptr;
    if (Reader && (!Forgiving || Reader->Use > Forgiving->Use))
      Forgiving = Reader;
  }
  if (Forgiving && Forgiving->Use == StatusUse::Stops && !AllRead)
    Forgiving = nullptr;
  return CallerReaders[&In] = Forgiving;
}

} // namespace cudafix::syntax
