#include "Engine/Guards.h"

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

std::optional<Guard> boundOf(const Value &Condition, bool Truth) {
  const auto &[Left, Right, Third] = Condition.From;
  Operator Op = Condition.is(NodeKind::Binary) && Left && Right
                    ? negated(Condition.Expr->Op)
                    : Operator::None;
  Op = Truth ? negated(Op) : Op;
  if (Op < Operator::Less || Op > Operator::GreaterEqual ||
      Left->Target != Right->Target)
    return std::nullopt;
  Poly Gap = Op <= Operator::LessEqual ? Right->Number - Left->Number
                                       : Left->Number - Right->Number;
  return Guard{Gap - (Op == Operator::Less || Op == Operator::Greater), true,
               &Condition};
}

void addGuards(Path &Into, const Value &Condition, bool Truth, Memory &Store,
               const Symbols &Atoms) {
  auto Add = [&](const Value *Part, bool Holds) {
    addGuards(Into, *Part, Holds, Store, Atoms);
  };
  Poly Test = Store.truth(Condition);
  if (Test.constant())
    return;
  const auto &[Left, Right, Third] = Condition.From;
  bool Transparent = Condition.is(NodeKind::Cast) ||
                     Condition.is(NodeKind::Load) ||
                     Condition.is(NodeKind::Call);
  if (Left && Transparent && !Left->Target && Store.truth(*Left) == Test)
    return Add(Left, Truth);
  if (Condition.is(NodeKind::Unary) && Condition.Expr->Op == Operator::Not)
    return Add(Left, !Truth);
  // Both sides are known after a true && or a false ||, or if one is moot.
  if ((Condition.is(Operator::And) || Condition.is(Operator::Or)) &&
      (Condition.is(Operator::And) == Truth || Store.truth(*Left).constant() ||
       Store.truth(*Right).constant())) {
    Add(Left, Truth);
    return Add(Right, Truth);
  }
  Operator Op = Condition.is(NodeKind::Binary) && Left && Right
                    ? negated(Condition.Expr->Op)
                    : Operator::None;
  Op = Truth ? negated(Op) : Op;
  if (Op == Operator::None || Op == Operator::NotEqual ||
      Left->Target != Right->Target ||
      Atoms.isReal(Right->Number - Left->Number) ||
      mayWrapBelowZero(*Left, Atoms) || mayWrapBelowZero(*Right, Atoms)) {
    Into.Guards.push_back({Truth ? Test : 1 - Test, false, &Condition});
    return;
  }
  if (std::optional<Guard> Bound = boundOf(Condition, Truth))
    return Into.Guards.push_back(*Bound);
  for (const Poly &Gap :
       {Right->Number - Left->Number, Left->Number - Right->Number})
    Into.Guards.push_back({Gap, true, &Condition});
}

} // namespace cudafix
