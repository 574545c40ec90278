// Calls that a program makes to see whether they work.
#include "Cuda/CallKinds.h"
#include "SyntaxRules/Checks/CheckStrength.h"
#include "SyntaxRules/Checks/Operands.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// The call that reads back what this one sets; empty if there is none.
StringRef getterFor(StringRef Setter) {
  return llvm::StringSwitch<StringRef>(Setter)
      .Case("cudaSetDevice", "cudaGetDevice")
      .Case("cudaSetDeviceFlags", "cudaGetDeviceFlags")
      .Case("cudaDeviceSetLimit", "cudaDeviceGetLimit")
      .Case("cudaFuncSetAttribute", "cudaFuncGetAttributes")
      .Default("");
}

/// Whether the last argument counts up to a fixed number, whatever devices
/// there are.
bool triesFixedOrdinals(const Outline &Code, const CallExpr &Call) {
  const VarDecl *Ordinal = Call.getNumArgs()
                               ? variableOf(Call.getArg(Call.getNumArgs() - 1))
                               : nullptr;
  for (const Stmt *Node = &Call; Ordinal && Node; Node = Code.parent(Node)) {
    const auto *Loop = dyn_cast<ForStmt>(Node);
    const auto *Test =
        dyn_cast_or_null<BinaryOperator>(Loop ? Loop->getCond() : nullptr);
    if (Test && variableOf(Test->getLHS()) == Ordinal)
      return constantValue(Test->getRHS(), Code.Unit.Context) > 1;
  }
  return false;
}

} // namespace

void CheckStrengths::noteUnseenRead(const Stmt *Node) {
  // In a braced list, the host's and the device's overloads are not told apart.
  const auto *Overloads = dyn_cast<UnresolvedLookupExpr>(Node);
  const NamedDecl *Named = bareNameOf(Node);
  const IdentifierInfo *Name = Overloads
                                   ? Overloads->getName().getAsIdentifierInfo()
                               : Named ? Named->getIdentifier()
                                       : nullptr;
  if (!Name || !readsErrorSlot(Name->getName()))
    return;
  const auto *Call = dyn_cast_or_null<CallExpr>(Code.consumer(Node));
  ReadsUnseen |= !Call || Call->getCallee() != Node;
}

void CheckStrengths::findTrials(const FunctionOutline &In) {
  for (const Stmt *Node : In.Statements) {
    noteUnseenRead(Node);
    if (isa<DeclStmt>(Node) && makesErrorReader(Code, Slot, Node))
      GuardedFrom.try_emplace(&In, Code.position(Node));
  }
  auto ActsOnError = [&](const Event &Step) {
    return Step.Kind == Event::Read && Step.Use == StatusUse::Handled;
  };
  ArrayRef<Event> Events = Slot.events(In);
  if (!In.IsInstantiation && llvm::any_of(In.Statements, [&](const Stmt *Node) {
        return callsIndirectly(Code, Node);
      }))
    HasRunner |= llvm::any_of(Events, ActsOnError) ||
                 llvm::any_of(In.Statements, [&](const Stmt *Node) {
                   return makesErrorReader(Code, Slot, Node);
                 });

  std::optional<size_t> Begun;
  for (auto [Index, Step] : llvm::enumerate(Events)) {
    StringRef Name = Code.calleeName(Step.Node);
    if (Name.ends_with("StreamBeginCapture"))
      Begun = Index;
    if (!Begun || !Name.ends_with("StreamEndCapture") ||
        Step.Kind != Event::Call ||
        !(Step.Use == StatusUse::Handled ||
          (Step.Use == StatusUse::Discarded && byOutput(Step))))
      continue;
    std::vector<const FunctionOutline *> Called;
    for (const Event &Inside : Events.slice(*Begun + 1, Index - *Begun - 1)) {
      InTrialCapture[&Inside] = Step.Node;
      if (Inside.Callee)
        Called.push_back(Inside.Callee);
    }
    for (const FunctionOutline *Each : Code.reachableFrom(std::move(Called)))
      for (const Event &Inside : Slot.events(*Each))
        InTrialCapture[&Inside] = Step.Node;
  }
}

std::optional<CheckStrength> CheckStrengths::byProbe(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node), Getter = getterFor(Name);
  const FunctionOutline &In = *Code.owner(Call.Node);
  const auto &Arguments = *cast<CallExpr>(Call.Node);
  if (auto Guard = GuardedFrom.find(&In);
      Guard != GuardedFrom.end() && Call.Status == &runtimeStatus() &&
      Guard->second < Code.position(Call.Node))
    return CheckStrength{CheckStrength::Leave};
  std::vector<const Event *> Following{Call.Next};
  for (const Expr *Site : In.CallSites)
    if (const Event *Entered = Call.Next ? nullptr : Slot.eventAt(Site))
      Following.push_back(Entered->Next);
  auto Asks = [&](const Event &Step) {
    return Code.calleeName(Step.Node) == Getter;
  };
  for (const Event *Next : Following)
    if (Next && !Getter.empty() &&
        (Asks(*Next) ||
         (Next->Callee &&
          llvm::any_of(Slot.events(*Next->Callee).take_front(), Asks))))
      return CheckStrength{CheckStrength::Warn,
                           "the program then asks what it got", Next->Node};
  if (Name == "cudaLaunchCooperativeKernel")
    for (const Event *Next = Call.Next; Next; Next = Next->Next)
      if (Next->Kind == Event::Launch &&
          !branchAround(Code, Next->Node).contains(Code.position(Call.Node)) &&
          anyWithin(Arguments.getArg(0), [&](const Stmt *Part) {
            const NamedDecl *Kernel = bareNameOf(Part);
            return Kernel && Kernel == Code.callee(Next->Node);
          }))
        return CheckStrength{CheckStrength::Warn,
                             "an ordinary launch may stand in for it",
                             Next->Node};
  if (Name == "cudaHostGetDevicePointer" && Call.Next &&
      failureIsAnAnswer(Code.calleeName(Call.Next->Node)))
    return CheckStrength{CheckStrength::Warn,
                         "the program asks whether the memory is pinned",
                         Call.Next->Node};
  if ((Name == "cudaDeviceGetAttribute" ||
       Name.starts_with("cudaGetDeviceProperties")) &&
      triesFixedOrdinals(Code, Arguments))
    return CheckStrength{CheckStrength::Warn,
                         "the loop may ask for devices that are not there"};
  const Stmt *Loop = Code.outermostLoop(Call.Node);
  if (Name == "cudaSetDevice" && Loop && variableOf(Arguments.getArg(0)) &&
      llvm::all_of(Slot.events(In), [&](const Event &Step) {
        StringRef Other = Code.calleeName(Step.Node);
        return !Code.extent(Loop).contains(Code.position(Step.Node)) ||
               Other == Name || Other.contains("Get");
      }))
    return CheckStrength{
        CheckStrength::Warn,
        "a device that is busy or prohibited can still be asked about"};
  return std::nullopt;
}

} // namespace cudafix::syntax
