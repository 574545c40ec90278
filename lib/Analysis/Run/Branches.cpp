// Conditions: what they let a path assume, and how paths part and meet.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {
namespace {

Operator negated(Operator Op) {
  switch (Op) {
  case Operator::Less:
    return Operator::GreaterEqual;
  case Operator::LessEqual:
    return Operator::Greater;
  case Operator::Greater:
    return Operator::LessEqual;
  case Operator::GreaterEqual:
    return Operator::Less;
  case Operator::Equal:
    return Operator::NotEqual;
  case Operator::NotEqual:
    return Operator::Equal;
  default:
    return Operator::None;
  }
}

/// `i - 1 < n` in unsigned arithmetic also rules out i == 0.
bool mayWrapBelowZero(const Value &Operand, const Symbols &Atoms) {
  return Operand.Expr && Operand.Expr->Ty->Kind == TypeKind::Integer &&
         !Operand.Expr->Ty->Signed && Atoms.varies(Operand.Number) &&
         !Operand.Number.isNonNegative();
}

} // namespace

std::optional<bool> Interpreter::truth(const Value &Condition) const {
  if (Condition.Callee)
    return true;
  const Object *Target = Condition.Target;
  if (Target && Target->Born != Birth::Null) {
    bool Real = Target->Born != Birth::Unknown && Target->Born != Birth::Unset;
    return Real && !Condition.MaybeNull ? std::optional(true) : std::nullopt;
  }
  std::optional<int64_t> Number = Condition.Number.constant();
  return Number ? std::optional(*Number != 0) : std::nullopt;
}

void Interpreter::addGuards(Path &Into, const Value &Condition, bool Truth) {
  if (truth(Condition))
    return;
  const auto &[Left, Right, Third] = Condition.From;
  bool Transparent = Condition.is(NodeKind::Cast) ||
                     Condition.is(NodeKind::Load) ||
                     Condition.is(NodeKind::Call);
  if (Left && Transparent && !Left->Target)
    return addGuards(Into, *Left, Truth);
  if (Condition.is(NodeKind::Unary) && Condition.Expr->Op == Operator::Not)
    return addGuards(Into, *Left, !Truth);
  if (Condition.is(Operator::And) || Condition.is(Operator::Or)) {
    // Both sides are known after a true && or a false ||, or if one is moot.
    if (Condition.is(Operator::And) == Truth || truth(*Left) || truth(*Right)) {
      addGuards(Into, *Left, Truth);
      return addGuards(Into, *Right, Truth);
    }
  }

  Operator Op = Condition.is(NodeKind::Binary) ? negated(Condition.Expr->Op)
                                               : Operator::None;
  Op = Truth ? negated(Op) : Op;
  if (Op == Operator::None || Op == Operator::NotEqual ||
      Left->Target != Right->Target || mayWrapBelowZero(*Left, Run.Atoms) ||
      mayWrapBelowZero(*Right, Run.Atoms)) {
    Into.Guards.push_back({Condition.Number, false, &Condition});
    return;
  }
  Poly Gap = Right->Number - Left->Number;
  if (Op != Operator::Greater && Op != Operator::GreaterEqual)
    Into.Guards.push_back({Gap - (Op == Operator::Less), true, &Condition});
  if (Op != Operator::Less && Op != Operator::LessEqual)
    Into.Guards.push_back(
        {0 - Gap - (Op == Operator::Greater), true, &Condition});
}

Path *Interpreter::enter(const Node &Origin) {
  Path *Inner = &Run.Paths.emplace_back(Path{Along, &Origin, Active->Call});
  Along = Inner;
  return Inner;
}

Path *Interpreter::assume(const Node &Origin, const Value &Condition,
                          bool Truth) {
  Path *Inner = enter(Origin);
  Inner->Test = Condition.Target ? Run.Atoms.fresh() : Condition.Number;
  Inner->Truth = Truth;
  addGuards(*Inner, Condition, Truth);
  return Inner;
}

void Interpreter::merge(size_t Mark, llvm::ArrayRef<Memory::Changes> Paths,
                        Memory::Blend How) {

  size_t Before = Store.mark();
  Store.merge(Mark, Paths, How, isRepeated());
  for (auto [Target, State] : Store.changesSince(Before))
    noteAssignment(*Target, nullptr,
                   Target->Ty && Target->Ty->isScalar()
                       ? Store.read({.Target = Target}, Target->Ty)
                       : nullptr);
}

void Interpreter::branch(const Node &Origin, const Value &Condition,
                         Action Then, Action Else) {
  // A rehearsal must see what later passes do, when variables differ.
  std::optional<bool> Known = truth(Condition);
  bool Fixed = !Rehearsing || !anyNode(Origin.child(0), [](const Node &Part) {
    return Part.is(NodeKind::Call) || (Part.Var && !Part.Var->Ty->Const);
  });
  if (Known && Fixed)
    return *Known ? Then() : Else();

  const Path *Start = Along;
  size_t Mark = Store.mark();
  std::vector<Memory::Changes> Survivors;
  const Path *Survivor = nullptr;
  bool Narrowed = false;
  ++Active->OpenBranches;
  for (bool Truth : {true, false}) {
    Alive = true;
    Path *Inner = assume(Origin, Condition, Truth);
    Truth ? Then() : Else();
    if (Alive) {
      Survivors.push_back(Store.changesSince(Mark));
      Survivor = Along;
      Narrowed |= Along != Inner;
    }
    Inner->Returns = !Alive && Ended == Ending::Return;
    Inner->Exits = !Alive && Ended == Ending::Exit;
    Store.undo(Mark);
    Along = Start;
  }
  --Active->OpenBranches;
  Alive = !Survivors.empty();
  if (!Alive)
    return;
  merge(Mark, Survivors, Memory::Blend::Branches);

  // What follows runs only for those that did not leave early. On the host,
  // leaving on an error says nothing about any index.
  if (Survivors.size() == 1 &&
      (onDevice() || Narrowed || Run.Atoms.varies(Condition.Number)))
    Along = Survivor;
  else if (Narrowed)
    enter(Origin)->Guards.push_back({Run.Atoms.fresh(true)});
}

void Interpreter::jump(Landing *To) {
  if (To)
    To->Paths.push_back(Store.changesSince(To->Mark));
  Alive = false;
  Ended = Ending::Jump;
}

void Interpreter::land(Landing &At) {
  if (At.Paths.empty())
    return;
  if (Alive)
    At.Paths.push_back(Store.changesSince(At.Mark));
  merge(At.Mark, At.Paths, Memory::Blend::Branches);
  At.Paths.clear();
  Alive = true;
}

} // namespace cudafix
