// Calls whose failure the code around them shows to be normal.
#include "Cuda/CallKinds.h"
#include "SyntaxRules/Checks/CheckStrength.h"
#include "SyntaxRules/Checks/Operands.h"
#include "SyntaxRules/SymbolStrings.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

const ValueDecl *allocatedBy(const Outline &Code, const Stmt *Node) {
  return setBy(Code, Node, "alloc");
}

/// The variable or member of an event that Node may create without timing.
const ValueDecl *untimedEvent(const Outline &Code, const Stmt *Node) {
  constexpr int DisableTiming = 2;
  const auto *Call = dyn_cast<CallExpr>(Node);
  if (!Call || Call->getNumArgs() != 2 ||
      !Code.calleeName(Call).contains("EventCreate"))
    return nullptr;
  const auto *Address =
      dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts());
  std::optional<int64_t> Flags =
      constantValue(Call->getArg(1), Code.Unit.Context);
  bool IsTimed = Flags && !(*Flags & DisableTiming);
  return Address && !IsTimed ? holderOf(Address->getSubExpr()->IgnoreParens())
                             : nullptr;
}

/// In "p->ready" it is the member that is tested.
bool isDereferenced(const Outline &Code, const Stmt *Node) {
  return isa_and_nonnull<MemberExpr>(Code.consumer(Node));
}

/// A test that only guards a release, or a new allocation, expects no failure.
bool guardsOwnership(const Outline &Code, const Stmt *Test) {
  while (isa_and_nonnull<Expr>(Code.parent(Test)))
    Test = Code.parent(Test);
  const auto *If = dyn_cast_or_null<IfStmt>(Code.parent(Test));
  return If && anyWithin(If, [&](const Stmt *Part) {
           const FunctionDecl *Callee = Code.callee(Part);
           return allocatedBy(Code, Part) || isRelease(Code.calleeName(Part)) ||
                  (Callee && Callee->isNoReturn());
         });
}

/// Whether an event is recorded before Node with no wait between; nothing if
/// its function does neither.
std::optional<bool> followsRecord(const Outline &Code, const ErrorSlot &Slot,
                                  const Stmt *Node) {
  for (const Event &Earlier : llvm::reverse(Slot.events(*Code.owner(Node)))) {
    if (Code.position(Earlier.Node) >= Code.position(Node))
      continue;
    StringRef Name = Code.calleeName(Earlier.Node);
    if (Name.contains("EventRecord"))
      return true;
    if (Earlier.Callee || Earlier.Kind == Event::Unknown || isPoll(Name) ||
        Name.contains("Synchronize") ||
        (Name.contains("Memcpy") && !Name.contains("Async")))
      return false;
  }
  return std::nullopt;
}

} // namespace

void CheckStrengths::findExpectations(const FunctionOutline &In) {
  for (const Stmt *Node : In.Statements) {
    const ValueDecl *Holder = holderOf(Node);
    if (const ValueDecl *Untimed = untimedEvent(Code, Node))
      UntimedEvents.try_emplace(Untimed, Node);
    if (const ValueDecl *Handle = setBy(Code, Node, "create"))
      Creations[Handle].push_back(Node);
    if (isa_and_nonnull<EnumConstantDecl>(Holder)) {
      if (Holder->getName().starts_with("CURAND_RNG_PSEUDO"))
        PseudoKind = Node;
      if (Holder->getName().starts_with("CURAND_RNG_QUASI"))
        QuasiKind = Node;
    }
    if (Holder && Holder->getType()->isPointerType() && isTested(Code, Node) &&
        !isDereferenced(Code, Node) && !guardsOwnership(Code, Node))
      NullTests.try_emplace(Holder, Node);
  }
}

std::optional<CheckStrength>
CheckStrengths::byContext(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node);
  const FunctionOutline &In = *Code.owner(Call.Node);
  const auto &Arguments = *cast<CallExpr>(Call.Node);
  auto Calls = [&](const Stmt *Within, auto Test) {
    return anyWithin(
        Within, [&](const Stmt *Part) { return Test(Code.calleeName(Part)); });
  };
  // It always fails. The check comes once removed-api has repaired it.
  if (symbolNamedByString(Code, Call.Node))
    return CheckStrength{CheckStrength::Leave};
  if (Name.contains("EventElapsedTime"))
    for (const Expr *Given : Arguments.arguments())
      if (const Stmt *Made =
              UntimedEvents.lookup(holderOf(Given->IgnoreParenCasts())))
        return CheckStrength{CheckStrength::Warn,
                             "it fails for an event without timing", Made};
  if (Name.ends_with("StreamEndCapture") &&
      !Calls(In.Body,
             [](StringRef Other) { return Other.contains("BeginCapture"); }))
    return CheckStrength{CheckStrength::Warn, "it fails if no capture is open"};
  // Under a condition, a pointer may be null because it was not wanted.
  if (const Stmt *Test = NullTests.lookup(allocatedBy(Code, Call.Node));
      Test && branchAround(Code, Call.Node).Last == Code.position(In.Body))
    return CheckStrength{
        CheckStrength::Warn,
        "the program tests the pointer elsewhere, and may do without it", Test};
  return std::nullopt;
}

/// A library refuses an option that its handle cannot take, and no harm is
/// done.
std::optional<CheckStrength> CheckStrengths::byHandle(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node);
  const auto &Arguments = *cast<CallExpr>(Call.Node);
  if (const Stmt *Other = Name.starts_with("curandSetPseudo")  ? QuasiKind
                          : Name.starts_with("curandSetQuasi") ? PseudoKind
                                                               : nullptr)
    return CheckStrength{CheckStrength::Warn,
                         "it fails for another kind of generator", Other};
  if (!Name.ends_with("SetStream") && !Name.ends_with("SetStream_v2"))
    return std::nullopt;
  auto Made = Creations.find(
      Arguments.getNumArgs() ? holderOf(Arguments.getArg(0)->IgnoreParenCasts())
                             : nullptr);
  if (Made == Creations.end() ||
      !llvm::all_of(Made->second, [&](const Stmt *Creation) {
        return Code.owner(Creation) != Code.owner(Call.Node) &&
               isOptional(Code, Creation);
      }))
    return std::nullopt;
  return CheckStrength{CheckStrength::Warn, "the handle is not always created",
                       Made->second[0]};
}

/// Until both events have happened, the answer is "not ready".
bool CheckStrengths::mayTimeTooEarly(const Event &Call) const {
  if (!Code.calleeName(Call.Node).contains("EventElapsedTime"))
    return false;
  if (std::optional<bool> Own = followsRecord(Code, Slot, Call.Node))
    return *Own;
  return llvm::any_of(Code.owner(Call.Node)->CallSites, [&](const Expr *Site) {
    return followsRecord(Code, Slot, Site).value_or(false);
  });
}

} // namespace cudafix::syntax
