#include "FlowRules/Heap/Ceiling.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/Reach.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix::heap {
namespace {

using Bound = std::optional<int64_t>;

constexpr unsigned MostSteps = 256;

Bound lower(Bound A, Bound B) { return A && B ? std::min(A, B) : A ? A : B; }
Bound higher(Bound A, Bound B) {
  return A && B ? std::max(A, B) : std::nullopt;
}

class Bounder {
public:
  Bounder(const Moment &At, const Trace &Run) : At(At), Run(Run) {
    for (const Path *Each = At.Along; Each; Each = Each->Outer)
      Passed.push_back(Each);
    llvm::DenseSet<std::pair<const Node *, const Frame *>> Refusals;
    for (const Path &Each : Run.Paths) {
      if (!isWithin(At.Along, Each.Outer))
        continue;
      if (Each.Exits || (Each.Returns && At.In->isWithin(Each.In)))
        Refusals.insert({Each.Origin, Each.In});
      else if (Refusals.contains({Each.Origin, Each.In}))
        Passed.push_back(&Each);
    }
  }

  Bound of(const Value *Number) {
    if (!Number || ++Steps > MostSteps)
      return std::nullopt;
    if (Bound Fixed = Number->Number.constant())
      return Fixed;
    if (std::optional<Reach> Most = highest(Number->Number, At, Run.Atoms);
        Most && Most->Extreme.constant())
      return Most->Extreme.constant();
    return lower(computed(*Number), tested(Number->Number));
  }

private:
  Bound computed(const Value &Number) {
    const auto &[Left, Right, Third] = Number.From;
    if (Number.is(NodeKind::Binary))
      return arithmetic(Number.Expr->Op, Left, Right);
    if (Number.is(NodeKind::Conditional) && Right)
      return higher(arm(Left, Number), arm(Right, Number));
    if (std::optional<Atom> Only = Number.Number.atom();
        Only && Number.is(NodeKind::Call) && Right)
      return Run.Atoms[*Only].Is == Meaning::Minimum
                 ? lower(of(Left), of(Right))
                 : higher(of(Left), of(Right));
    if (Number.is(NodeKind::Load) && Number.Expr->Ty->Size == 1)
      return UINT8_MAX;
    if (Number.is(NodeKind::Load) && Right && Right->Target &&
        Right->Target->Ty && Right->Target->Ty->Kind == TypeKind::Array)
      return tabled(*Right->Target);
    if (Number.is(NodeKind::Load) && !Left->Expr)
      return assigned(Right->Target);
    return of(passedOn(&Number));
  }

  Bound arithmetic(Operator Op, const Value *Left, const Value *Right) {
    if (Op == Operator::BitAnd)
      return lower(of(Left), of(Right));
    if (Op == Operator::Remainder)
      return of(Right);
    Bound First = of(Left), Fixed = Right->Number.constant();
    if (!First || Op == Operator::Subtract || Op == Operator::ShiftRight)
      return First;
    if (Op == Operator::Divide)
      return Fixed > 0 ? *First / *Fixed : First;
    Bound Second = of(Right);
    if (Second && Op == Operator::Add)
      return (Poly(*First) + *Second).constant();
    if (Second && Op == Operator::Multiply)
      return (Poly(*First) * *Second).constant();
    if (Op == Operator::ShiftLeft && Second >= 0 && Second < 63)
      return (Poly(*First) * (int64_t(1) << *Second)).constant();
    return std::nullopt;
  }

  /// In `n < 64 ? n : 64`, the test bounds the arm.
  Bound arm(const Value *Chosen, const Value &Choice) {
    Bound Best = of(Chosen);
    for (const Path &Each : Run.Paths)
      if (!Best && Each.Origin == Choice.Expr && Each.In == Choice.In &&
          Each.Truth == (Chosen == Choice.From[0]))
        Best = guarded(Chosen->Number, Each);
    return Best;
  }

  /// An array that keeps the values that it is declared with.
  Bound tabled(const Object &Table) {
    const Node *List = Table.Made.Expr ? Table.Made.Expr->child(0)
                       : Table.Var     ? Table.Var->Initial
                                       : nullptr;
    if (!List || !List->is(NodeKind::Aggregate) || Table.Exposed ||
        Table.Aliased || !Table.Calls.empty() ||
        llvm::any_of(Table.Accesses, [](auto *Use) { return Use->Writes; }))
      return std::nullopt;
    Bound Most = 0;
    for (const Value &Each : Run.Values)
      if (Each.Expr && Each.Expr->Parent && Each.Expr->Parent->Parent == List &&
          !Each.Target)
        Most = higher(Most, Each.Number.constant());
    return Most;
  }

  /// A variable that different paths set differently.
  Bound assigned(const Object *Variable) {
    if (!Variable || Variable->History.empty() || Variable->Aliased ||
        !Variable->Made.Expr)
      return std::nullopt;
    Bound Most = 0;
    for (const Assignment &Each : Variable->History) {
      if (!Each.Held)
        return std::nullopt;
      if (!Each.Expr)
        continue;
      Bound Next = of(Each.Held);
      Most = higher(Most, Next ? Next : clamped(*Variable, Each.Held->Number));
    }
    return Most;
  }

  /// `if (n > 64) n = 64;` replaces every value above its test.
  static Bound clamped(const Object &Variable, const Poly &Number) {
    for (const Assignment &Each : Variable.History)
      if (Each.Expr && Each.Along)
        if (Bound Kept = refused(Number, *Each.Along))
          return Kept;
    return std::nullopt;
  }

  static Bound guarded(const Poly &Number, const Path &Taken) {
    for (const Guard &Holds : Taken.Guards)
      if (Bound Most = (Holds.Slack + Number).constant(); Most && Holds.Linear)
        return Most;
    return std::nullopt;
  }

  /// The largest Number for which the branch is not taken.
  static Bound refused(const Poly &Number, const Path &Branch) {
    if (Branch.Guards.size() != 1 || !Branch.Guards[0].Linear)
      return std::nullopt;
    return (Number - Branch.Guards[0].Slack - 1).constant();
  }

  Bound tested(const Poly &Number) const {
    Bound Best;
    for (const Path *Each : Passed)
      Best = lower(Best, guarded(Number, *Each));
    return Best;
  }

  const Moment &At;
  const Trace &Run;
  /// The branches around At, and those beside which the program gives up.
  std::vector<const Path *> Passed;
  unsigned Steps = 0;
};

} // namespace

std::optional<int64_t> ceilingOf(const Value *Number, const Moment &At,
                                 const Trace &Run) {
  return Bounder(At, Run).of(Number);
}

} // namespace cudafix::heap
