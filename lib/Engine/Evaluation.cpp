// Operators and conversions.

#include "Analysis/Origin.h"
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

/// The engine wraps 64-bit numbers at 2^60, which is still larger than any real
/// size.
constexpr int64_t WidestWrap = 60;

bool isComparison(Operator Op) {
  return Op >= Operator::Less && Op <= Operator::NotEqual;
}

int64_t strideOf(const Type *Pointer) {
  bool Scales = Pointer->Kind == TypeKind::Pointer &&
                Pointer->Element->Kind != TypeKind::Void;
  return Scales ? Pointer->Element->Size : 1;
}

Poly narrowed(const Poly &Number, Interval Range, Symbols &Atoms) {
  int64_t Period = Range.High - Range.Low + 1;
  Poly Rest = Atoms.apply(Operator::Remainder, Number - Range.Low, Period);
  return (Atoms.isNatural(Number)
              ? Rest
              : Atoms.apply(Operator::Remainder, Rest + Period, Period)) +
         Range.Low;
}

bool isChoiceOfConstants(const Symbol &Known, const Symbols &Atoms) {
  if (Known.Is != SymbolKind::Choice)
    return false;
  // Chains of choices grow on the second arm.
  const Symbol *Rest = Atoms.symbolOf(*Known.Right);
  return Known.Left->constant() &&
         (Known.Right->constant() ||
          (Rest && isChoiceOfConstants(*Rest, Atoms)));
}

/// A large odd factor mixes bits, and counts on the product to wrap.
bool isHashing(const Poly &Left, const Poly &Right, const Type &Ty) {
  constexpr int64_t SmallestMixer = 1 << 24;
  std::optional<int64_t> Factor =
      Left.constant() ? Left.constant() : Right.constant();
  return Ty.Kind == TypeKind::Integer && !Ty.Signed && Factor > SmallestMixer &&
         *Factor % 2 && !(Left.constant() && Right.constant());
}

/// Adding such a distance to a pointer leads into another object.
bool isDistanceBetweenObjects(const Value &Each) {
  return Each.is(Operator::Subtract) && !Each.Target && Each.From[1] &&
         Each.From[1]->Target && Each.From[0]->Target != Each.From[1]->Target;
}

} // namespace

/// A negative unsigned number stays negative, as sums that pass below zero come
/// back. Only a comparison, a division or a shift needs its true value.
Poly Interpreter::asUnsigned(const Poly &Number, const Type &Ty) {
  if (Ty.Kind != TypeKind::Integer || Ty.Signed ||
      !(Number.constant() || (onDevice() && Atoms.varies(Number))) ||
      Atoms.isNatural(Number))
    return Number;
  return Atoms.choose(
      Atoms.isAtLeastZero(Number), Number,
      Number + (int64_t(1) << std::min<int64_t>(Ty.Size * 8, WidestWrap)));
}

const Value *Interpreter::inRange(Value Result, const Type *Ty) {
  if (Result.Target || Ty->Kind != TypeKind::Integer || !Ty->Size ||
      Ty->Size >= 8)
    return Store.keep(Result);
  Interval Allowed = rangeOf(*Ty), Actual = Atoms.rangeOf(Result.Number);
  const Symbol *Chosen = Atoms.symbolOf(Result.Number);
  bool Written = Result.Number.constant() ||
                 (Chosen && isChoiceOfConstants(*Chosen, Atoms));
  if (Written && (Actual.High > Allowed.High ||
                  Actual.Low < std::min(Allowed.Low, -Allowed.High))) {
    Result.Number = Atoms.fresh(
        {.Varies = Atoms.varies(Result.Number),
         .Range = Allowed,
         .Cause = Atoms.lose(Result.Expr, "this number overflows its type")});
    if (Actual.High > Allowed.High)
      Result.Wrapped = Actual.High;
  }
  return Store.keep(Result);
}

const Value *Interpreter::run(const Node &At, const ir::Convert &Does) {
  const Value *Operand = get(Does.Operand);
  const Type &From = *At.child(0)->Ty, &To = *At.Ty;
  Value Result = derive(At, Operand);
  if (At.IsAddress || !To.isScalar())
    return Store.keep(Result);
  if (To.Kind == TypeKind::Pointer) {
    if (!Result.Target && !Result.Callee)
      Result.Target = Result.Number == 0
                          ? Store.null()->Target
                          : Store.createGiven(ObjectKind::Unknown);
    if (Object *Made = Result.Target; Made && Made->Call &&
                                      !Made->Call->Typed && To.Element->Size &&
                                      !InTrialPass)
      return const_cast<ApiCall *>(Made->Call)->Typed = Store.keep(Result);
    return Store.keep(Result);
  }
  if (To.Kind == TypeKind::Float)
    return Store.keep(Result);
  if (rangeOf(To) == Interval{0, 1})
    return Store.keep({.Number = Store.truth(*Operand),
                       .Expr = &At,
                       .In = Active->Call,
                       .From = {Operand}});
  bool Narrows = To.Size < 4 && To.Size < From.Size &&
                 !Result.Number.constant() &&
                 !Atoms.rangeOf(Result.Number).isWithin(rangeOf(To));
  if (Store.isData(Result.Number))
    Result.Number = unmodelled(At, Operand)->Number;
  else if (From.Kind == TypeKind::Float)
    Result.Number = Atoms.apply(SymbolKind::Truncation, Result.Number);
  else if (Narrows)
    Result.Number = narrowed(Result.Number, rangeOf(To), Atoms);
  else if (To.Size > From.Size && Result.Number.constant())
    Result.Number = asUnsigned(Result.Number, From);
  return inRange(Result, &To);
}

const Value *Interpreter::run(const Node &At, const ir::Unary &Does) {
  const Value *Operand = get(Does.Operand);
  if (Does.Op != Operator::Not)
    Store.escape(*Operand);
  Value Result{.Expr = &At, .In = Active->Call, .From = {Operand}};
  Result.Number = Does.Op == Operator::Not
                      ? 1 - Store.truth(*Operand)
                      : 0 - Operand->Number - (Does.Op == Operator::Complement);
  return inRange(Result, At.Ty);
}

const Value *Interpreter::pointerArithmetic(const Node &Expr, Operator Op,
                                            const Type *LeftType,
                                            const Value *Left,
                                            const Value *Right) {
  if (!Right->Target && (Op == Operator::Add || Op == Operator::Subtract)) {
    // No offset stays within one scalar, so that is only a base for distances.
    const Object &Base = *Left->Target;
    bool IsAnchor = LeftType->Kind == TypeKind::Integer &&
                    Base.Kind == ObjectKind::Variable && Base.Ty &&
                    Base.Ty->isScalar() && !Right->Number.constant();
    if (IsAnchor || (Atoms.lossIn(Right->Number) &&
                     derivesFrom(Right, isDistanceBetweenObjects))) {
      Store.escape(*Left);
      return unknown(
          Expr,
          {isRepeated(),
           Atoms.lose(&Expr, "the value depends on where a buffer lies")});
    }
    Value Result = derive(Expr, Left, Right);
    int64_t Stride = strideOf(LeftType);
    Poly Step =
        Stride
            ? Right->Number * Stride
            : Atoms.fresh({.Varies = true,
                           .Cause = Atoms.lose(
                               &Expr, "the size of an element is not known")});
    Result.Number =
        Op == Operator::Add ? Left->Number + Step : Left->Number - Step;
    return Store.keep(Result);
  }
  Value Result{.Expr = &Expr, .In = Active->Call, .From = {Left, Right}};
  // A trivial copy for an argument shares its original's object here.
  bool AsksIfCopy =
      Active->Call->Site && Active->Call->Site->is(NodeKind::Owned) &&
      isComparison(Op) && llvm::any_of(Expr.Children, [](const Node *Side) {
        return withoutCasts(Side)->is(NodeKind::This);
      });
  Poly LeftSet = Store.truth(*Left), RightSet = Store.truth(*Right);
  if ((Op == Operator::Equal || Op == Operator::NotEqual) &&
      (LeftSet == 0 || RightSet == 0)) {
    Poly Differ = LeftSet + RightSet;
    Result.Number = Op == Operator::Equal ? 1 - Differ : Differ;
  } else if (Left->Target && Left->Target == Right->Target && !AsksIfCopy &&
             !Left->Target->isNowhere() &&
             (!isComparison(Op) ||
              slotOf(*Left, now(&Expr)) == slotOf(*Right, now(&Expr)))) {
    Result.Number = Atoms.apply(Op, Left->Number, Right->Number);
    if (Op == Operator::Subtract)
      Result.Number =
          Atoms.apply(Operator::Divide, Result.Number, strideOf(LeftType));
  } else {
    // The result may become a pointer again, unless it only tests alignment.
    if (!isComparison(Op) && Op != Operator::Remainder)
      for (const Value *Each : {Left, Right})
        Store.escape(*Each);
    bool Varies = Atoms.varies(Left->Number) || Atoms.varies(Right->Number);
    const Loss *Cause =
        Atoms.lose(&Expr, "the value depends on where a buffer lies");
    Result.Number = isComparison(Op)
                        ? Atoms.freshCondition(Varies, Cause)
                        : Atoms.fresh({.Varies = Varies, .Cause = Cause});
  }
  return Store.keep(Result);
}

void Interpreter::noteRemainder(Operator Op, const Value *Left,
                                const Value *Right) {
  if (Atoms.varies(Left->Number) && onDevice())
    return;
  if (Op == Operator::Remainder)
    Run.Remainders.emplace(Left->Number, Right->Number);
  if (Op == Operator::BitAnd)
    Run.Remainders.emplace(Left->Number,
                           Right->Number.constant().value_or(0) < 0
                               ? 0 - Right->Number
                               : Right->Number + 1);
  if (Op != Operator::Multiply && Op != Operator::ShiftLeft)
    return;
  // A quotient is scaled back to see how much it covers.
  for (auto [Quotient, Factor] : {std::pair(Left, Right), {Right, Left}})
    if (const Value *Division = sourceOf(Quotient);
        Division->is(Operator::Divide) && Division->From[1] &&
        Division->From[1]->Number == (Op == Operator::Multiply
                                          ? Factor->Number
                                          : Atoms.apply(Op, 1, Factor->Number)))
      Run.Remainders.emplace(Division->From[0]->Number,
                             Division->From[1]->Number);
}

const Value *Interpreter::arithmetic(const Node &Expr, Operator Op,
                                     const Type *LeftType, const Value *Left,
                                     const Value *Right) {
  if (Op == Operator::Add && Right->Target && !Left->Target)
    return pointerArithmetic(Expr, Op, Expr.Ty, Right, Left);
  if (Left->Target || Right->Target || Left->Callee || Right->Callee)
    return pointerArithmetic(Expr, Op, LeftType, Left, Right);
  Value Result{.Expr = &Expr, .In = Active->Call, .From = {Left, Right}};
  Poly First = Left->Number, Second = Right->Number;
  bool IsData = Store.isData(First) || Store.isData(Second);
  if (isComparison(Op) && (Atoms.isReal(First) || Atoms.isReal(Second))) {
    std::optional<double> Gap = Atoms.realValue(First - Second);
    Result.Number =
        Gap && !IsData
            ? Atoms.apply(Op, (*Gap > 0) - (*Gap < 0), 0)
            : Atoms.freshCondition(
                  Atoms.varies(First) || Atoms.varies(Second),
                  IsData ? nullptr
                         : Atoms.lose(&Expr,
                                      "floating-point numbers are compared"));
    return Store.keep(Result);
  }
  if (IsData ||
      (Op == Operator::Multiply && isHashing(First, Second, *Expr.Ty))) {
    Result.Number = Store.unknown(Expr.Ty, {true})->Number;
    return Store.keep(Result);
  }
  if (isComparison(Op) || Op == Operator::Divide || Op == Operator::Remainder ||
      Op == Operator::ShiftRight) {
    First = asUnsigned(First, *LeftType);
    Second = asUnsigned(Second, *LeftType);
  }
  noteRemainder(Op, Left, Right);
  Result.Number = Op == Operator::Divide && Expr.Ty->Kind == TypeKind::Float
                      ? Atoms.apply(SymbolKind::Ratio, First, Second)
                      : Atoms.apply(Op, First, Second);
  return inRange(Result, Expr.Ty);
}

const Value *Interpreter::run(const Node &At, const ir::Binary &Does) {
  return arithmetic(At, Does.Op, At.child(0)->Ty, get(Does.Left),
                    get(Does.Right));
}

const Value *Interpreter::run(const Node &At, const ir::Logical &Does) {
  const Value *Left = get(ir::OptionalRegister(Does.Left)),
              *Right = get(Does.Right);
  if (!Left)
    return nullptr;
  Value Result{.Number = Does.Op == Operator::Or,
               .Expr = &At,
               .In = Active->Call,
               .From = {Left, Right}};
  if (Right)
    Result.Number = Does.Op == Operator::Or
                        ? Atoms.either(Store.truth(*Left), Store.truth(*Right))
                        : Atoms.both(Store.truth(*Left), Store.truth(*Right));
  return Store.keep(Result);
}

} // namespace cudafix
