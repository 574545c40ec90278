// Operators and conversions.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {
namespace {

bool isComparison(Operator Op) {
  return Op >= Operator::Less && Op <= Operator::NotEqual;
}

int64_t strideOf(const Type *Pointer) {
  bool Scales = Pointer->Kind == TypeKind::Pointer &&
                Pointer->Element->Kind != TypeKind::Void;
  return Scales ? Pointer->Element->Size : 1;
}

/// Whether Number is the 0 or 1 that says if a division left something over.
bool reflectsRemainder(const Value *Number, unsigned Depth = 5) {
  return Number && Depth &&
         (Number->is(Operator::Remainder)
              ? Depth < 5
              : llvm::any_of(
                    Number->From,
                    [&](const Value *Operand) {
                      return reflectsRemainder(Operand, Depth - 1);
                    }));
}

} // namespace

const Value *Interpreter::inRange(Value Result, const Type *Ty) {
  std::optional<int64_t> Exact = Result.Number.constant();
  if (!Exact || Result.Target || Ty->Kind != TypeKind::Integer || !Ty->Size)
    return Store.keep(Result);
  unsigned Bits = std::min<int64_t>(Ty->Size * 8, 64);
  if (Ty->Signed ? !llvm::isIntN(Bits, *Exact)
                 : *Exact < 0 || !llvm::isUIntN(Bits, *Exact)) {
    Result.Number = Run.Atoms.fresh();
    if (*Exact > 0)
      Result.Wrapped = Exact;
  }
  return Store.keep(Result);
}

const Value *Interpreter::convert(const Node &Expr) {
  const Node &Operand = *Expr.child(0);
  Value Result = derive(Expr, evaluate(Operand));
  if (Expr.IsAddress || !Expr.Ty->isScalar())
    return Store.keep(Result);
  if (Expr.Ty->Kind == TypeKind::Pointer) {
    if (!Result.Target && !Result.Callee)
      Result.Target = Result.Number == 0 ? Store.null()->Target
                                         : Store.create(Birth::Unknown, true);
    if (Object *Made = Result.Target;
        Made && Made->Call && !Made->Call->Typed && Expr.Ty->Element->Size)
      return const_cast<ApiCall *>(Made->Call)->Typed = Store.keep(Result);
    return Store.keep(Result);
  }
  if (Expr.Ty->Name == "bool" || Expr.Ty->Name == "_Bool") {
    std::optional<bool> Known = truth(*Result.From[0]);
    Result.Number = Known ? Poly(*Known)
                    : Result.Target || Result.Callee
                        ? Run.Atoms.fresh(Run.Atoms.varies(Result.Number))
                        : Run.Atoms.apply(Operator::NotEqual, Result.Number, 0);
    Result.Target = nullptr;
    Result.Callee = nullptr;
  } else if (Expr.Ty->Kind == TypeKind::Integer) {
    if (Operand.Ty->Kind == TypeKind::Float)
      Result.Number = Run.Atoms.apply(Meaning::Truncation, Result.Number);
    else if (Expr.Ty->Size < 4 && Expr.Ty->Size < Operand.Ty->Size &&
             !Result.Number.constant())
      Result.Number = Run.Atoms.fresh(Run.Atoms.varies(Result.Number));
  }
  return inRange(Result, Expr.Ty);
}

const Value *Interpreter::unary(const Node &Expr) {
  const Value *Operand = evaluate(*Expr.child(0));
  Value Result = derive(Expr, Operand);
  Result.Target = nullptr;
  if (Expr.Op != Operator::Not)
    Result.Number = 0 - Operand->Number - (Expr.Op == Operator::Complement);
  else if (std::optional<bool> Known = truth(*Operand))
    Result.Number = !*Known;
  else
    Result.Number = Run.Atoms.fresh(Run.Atoms.varies(Operand->Number));
  return inRange(Result, Expr.Ty);
}

const Value *Interpreter::pointerArithmetic(const Node &Expr, Operator Op,
                                            const Type *LeftType,
                                            const Value *Left,
                                            const Value *Right) {
  Value Result = derive(Expr, Left, Right);
  if (!Right->Target && (Op == Operator::Add || Op == Operator::Subtract)) {
    int64_t Stride = strideOf(LeftType);
    Poly Step = Stride ? Right->Number * Stride : Run.Atoms.fresh(true);
    Result.Number = Run.Atoms.apply(Op, Left->Number, Step);
    return Store.keep(Result);
  }
  Result.Target = nullptr;
  std::optional<bool> LeftSet = truth(*Left), RightSet = truth(*Right);
  bool Equality = Op == Operator::Equal || Op == Operator::NotEqual;
  if (Equality && LeftSet && RightSet && !(*LeftSet && *RightSet)) {
    Result.Number = (*LeftSet == *RightSet) == (Op == Operator::Equal);
  } else if (Left->Target == Right->Target && !Left->Target->isNowhere()) {
    Result.Number = Run.Atoms.apply(Op, Left->Number, Right->Number);
    if (Op == Operator::Subtract)
      Result.Number =
          Run.Atoms.apply(Operator::Divide, Result.Number, strideOf(LeftType));
  } else {
    Result.Number = Run.Atoms.fresh(Run.Atoms.varies(Left->Number) ||
                                    Run.Atoms.varies(Right->Number));
  }
  return Store.keep(Result);
}

const Value *Interpreter::arithmetic(const Node &Expr, Operator Op,
                                     const Type *LeftType, const Value *Left,
                                     const Value *Right) {
  if (Op == Operator::Add && Right->Target && !Left->Target)
    return pointerArithmetic(Expr, Op, Expr.Ty, Right, Left);
  if (Left->Target || Right->Target)
    return pointerArithmetic(Expr, Op, LeftType, Left, Right);
  if (Left->Callee || Right->Callee)
    return unknown(Expr, false);

  Value Result = derive(Expr, Left, Right);
  Result.Uninitialised = false;
  std::optional<Poly> Ceiling = Op == Operator::Add && reflectsRemainder(Right)
                                    ? Run.Atoms.roundedUp(Left->Number)
                                    : std::nullopt;
  if (Ceiling)
    Result.Number = *Ceiling;
  else if (Op == Operator::Divide && Expr.Ty->Kind == TypeKind::Float)
    Result.Number =
        Run.Atoms.apply(Meaning::Ratio, Left->Number, Right->Number);
  else
    Result.Number = Run.Atoms.apply(Op, Left->Number, Right->Number);
  return isComparison(Op) ? Store.keep(Result) : inRange(Result, Expr.Ty);
}

const Value *Interpreter::assign(const Node &Expr) {
  const Node &Target = *Expr.child(0);
  bool Steps = Expr.is(NodeKind::Step);
  const Value *Operand =
      Steps ? Store.keep({Expr.Number}) : evaluate(*Expr.child(1));
  const Value *Address = evaluate(Target);
  const Value *Old = nullptr, *New = Operand;
  if (Steps || Expr.Op != Operator::None) {
    Old = Store.read(*Address, Target.Ty);
    bool Fractional = !Steps && Expr.child(1)->Ty->Kind == TypeKind::Float &&
                      Target.Ty->Kind == TypeKind::Integer;
    New = Fractional ? Store.unknown(Target.Ty, true)
                     : arithmetic(Expr, Steps ? Operator::Add : Expr.Op,
                                  Target.Ty, Old, Operand);
  }
  // Only a member initialiser takes over a temporary; assignment copies it.
  if (Expr.Implicit)
    adopt(New);
  store(Expr, Address, Target.Ty, New);
  if (Expr.IsAddress)
    return Address;
  return Steps && Expr.Variant ? Old : New;
}

const Value *Interpreter::logical(const Node &Expr) {
  bool Deciding = Expr.is(Operator::Or);
  const Value *Left = evaluate(*Expr.child(0)), *Right = nullptr;
  auto Second = [&] { Right = evaluate(*Expr.child(1)); };
  auto Nothing = [] {};
  if (Deciding)
    branch(Expr, *Left, Nothing, Second);
  else
    branch(Expr, *Left, Second, Nothing);

  Value Result{.Expr = &Expr, .In = Active->Call, .From = {Left, Right}};
  if (!Right || truth(*Right) == Deciding)
    Result.Number = Deciding;
  else if (truth(*Left) && truth(*Right))
    Result.Number = !Deciding;
  else
    Result.Number = Run.Atoms.apply(Expr.Op, Left->Number + 1, Right->Number);
  return Store.keep(Result);
}

const Value *Interpreter::choose(const Node &Expr) {
  const Value *Condition = evaluate(*Expr.child(0));
  const Value *Arms[2] = {};
  auto Take = [&](int Arm) {
    const Value *Given = evaluate(*Expr.child(Arm + 1));
    Arms[Arm] = Alive ? Given : nullptr;
  };
  branch(Expr, *Condition, [&] { Take(0); }, [&] { Take(1); });
  if (!Arms[0] || !Arms[1]) {
    const Value *Only = Arms[0] ? Arms[0] : Arms[1];
    return Only ? relabel(Expr, Only) : unknown(Expr, false);
  }

  bool Varies = Run.Atoms.varies(Condition->Number);
  const Value *Joined = nullptr;
  if (!Expr.IsAddress) {
    Joined = Store.join(Arms[0], Arms[1], Expr.Ty, Varies);
  } else if (Expr.Ty->isScalar() && Expr.Parent &&
             withoutCasts(Expr.Parent)->is(NodeKind::Load)) {
    // Only read, so the two variables need not be treated as aliases.
    for (const Value *&Arm : Arms)
      Arm = load(*Expr.Parent, Arm, Expr.Ty);
    Value Either = derive(Expr, Store.join(Arms[0], Arms[1], Expr.Ty, Varies));
    Either.From = {Arms[0], Arms[1], Condition};
    const Value *Held =
        Store.pointerTo(create(Birth::Temporary, &Expr, Expr.Ty));
    Store.write(Held, Expr.Ty, Store.keep(Either));
    return Held;
  } else {
    Joined = Store.join(Arms[0], Arms[1], &PointerType, Varies);
  }
  Value Result = derive(Expr, Joined);
  Result.From = {Arms[0], Arms[1], Condition};
  return Store.keep(Result);
}

} // namespace cudafix
