// The instructions that name places, and those that move values.

#include "Engine/Guards.h"
#include "Engine/Interpreter.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {

const Value *Interpreter::get(ir::Register Operand) {
  const Value *Held = get(ir::OptionalRegister(Operand));
  const Node &At = *(*Active->Code)[Operand].At;
  return Held ? Held
              : unknown(At, {isRepeated(),
                             Atoms.lose(&At, "a jump skips this expression")});
}

std::vector<const Value *>
Interpreter::get(llvm::ArrayRef<ir::Register> Operands) {
  std::vector<const Value *> All;
  All.reserve(Operands.size());
  for (ir::Register Each : Operands)
    All.push_back(get(Each));
  return All;
}

const Value *Interpreter::run(const Node &At, const ir::Constant &Does) {
  // The amount of a ++ has no node of its own.
  if (At.is(NodeKind::Step))
    return Store.keep({Does.Number});
  Value Result = derive(At);
  Result.Number = Does.Number;
  if (At.Ty->Kind == TypeKind::Pointer)
    Result.Target = Store.null()->Target;
  return Store.keep(Result);
}

const Value *Interpreter::run(const Node &At, const ir::Fraction &Does) {
  Value Result = derive(At);
  Result.Number = Atoms.real(llvm::bit_cast<double>(Does.DoubleBits));
  return Store.keep(Result);
}

const Value *Interpreter::run(const Node &At, const ir::VariableAddress &Does) {
  return Store.keep(
      {.Target = lookup(*Does.Var), .Expr = &At, .In = Active->Call});
}

const Value *Interpreter::run(const Node &At, const ir::FunctionAddress &Does) {
  return Store.keep(
      {.Callee = Code.resolve(Does.Callee), .Expr = &At, .In = Active->Call});
}

const Value *Interpreter::run(const Node &At, const ir::This &) {
  return Active->Call->This ? relabel(At, Active->Call->This) : unknown(At);
}

const Value *Interpreter::run(const Node &At, const ir::MemberAddress &Does) {
  const Value *Whole = get(Does.Object);
  Value Result = derive(At, field(Whole, Does.Offset, Does.Size));
  Result.From[0] = Whole;
  return Store.keep(Result);
}

const Value *Interpreter::run(const Node &At, const ir::ElementAddress &Does) {
  const Value *Base = get(Does.Pointer), *Index = get(Does.Index);
  if (!Base->Target || Index->Target ||
      At.child(0)->Ty->Kind != TypeKind::Pointer) {
    Store.escape(*Base);
    return unknown(At, {true});
  }
  return pointerArithmetic(At, Operator::Add, At.child(0)->Ty, Base, Index);
}

const Value *Interpreter::run(const Node &At, const ir::AnyElement &Does) {
  const Value *Range = get(Does.Range);
  const Value *First = elements(Range, At.child(0)->Ty);
  // A braced list is a view of an array of its own.
  if (const Object *List = Range->Target; !First && List && List->Ty &&
                                          List->Ty->Kind == TypeKind::Array &&
                                          Range->Number == 0)
    First = Range;
  if (!First) {
    expose(Range, !At.Ty->Const, 1);
    // The range's own iterator may stride by the grid.
    if (Running)
      Running->ReadsGridSize.fill(true);
    return unknown(At, {true});
  }
  Value Result = derive(At, First);
  Result.Number = First->Number + Atoms.fresh({.Varies = true,
                                               .IsPlaceInRange = true,
                                               .Range = {0, INT64_MAX}}) *
                                      At.Ty->Size;
  return Store.keep(Result);
}

const Value *Interpreter::run(const Node &At, const ir::Copy &Does) {
  return relabel(At, get(Does.Operand));
}

const Value *Interpreter::run(const Node &At, const ir::Load &Does) {
  return load(At, get(Does.Address), At.child(0)->Ty);
}

const Value *Interpreter::run(const Node &At, const ir::Select &Does) {
  const Value *Condition = get(Does.Condition);
  std::array Arms{get(Does.Then), get(Does.Else)};
  if (!Arms[0] || !Arms[1]) {
    const Value *Only = Arms[0] ? Arms[0] : Arms[1];
    return Only ? relabel(At, Only) : unknown(At);
  }
  Poly Test = Store.truth(*Condition);
  bool OnlyRead = At.IsAddress && At.Ty->isScalar() && At.Parent &&
                  withoutCasts(At.Parent)->is(NodeKind::Load);
  // Reading each arm here keeps the history of both values.
  for (int Arm = 0; OnlyRead && Arm < 2; ++Arm) {
    Path *Taken = Paths.extend(now(&At), Arm ? 1 - Test : Test);
    addGuards(*Taken, *Condition, !Arm, Store, Atoms);
    llvm::SaveAndRestore<const Path *> Inside(Along, Taken);
    Arms[Arm] = load(*At.Parent, Arms[Arm], At.Ty);
  }
  Value Result =
      derive(At, Store.join(Test, Arms[0], Arms[1],
                            At.IsAddress && !OnlyRead ? &PointerType : At.Ty));
  Result.From = {Arms[0], Arms[1], Condition};
  return OnlyRead ? hold(At, Store.keep(Result)) : Store.keep(Result);
}

const Value *Interpreter::run(const Node &At, const ir::Store &Does) {
  const Value *Address = get(Does.Address), *Held = get(Does.Value);
  // Only a member initialiser takes over a temporary; assignment copies it.
  if (At.Implicit)
    adopt(Held);
  store(At, Address, At.child(0)->Ty, Held);
  return At.IsAddress ? Address : Held;
}

const Value *Interpreter::run(const Node &At, const ir::Update &Does) {
  const Type *Ty = At.child(0)->Ty;
  const Value *Address = get(Does.Address), *Amount = get(Does.Amount);
  const Value *Old = Store.read(*Address, Ty);
  bool Fractional = At.child(1) && At.child(1)->Ty->Kind == TypeKind::Float &&
                    Ty->Kind == TypeKind::Integer;
  const Value *New =
      Fractional
          ? Store.unknown(
                Ty, {isRepeated(),
                     Atoms.lose(&At,
                                "the result of this operation has no formula")})
          : arithmetic(At, Does.Op, Ty, Old, Amount);
  store(At, Address, Ty, New);
  if (At.IsAddress)
    return Address;
  return Does.GivesOldValue ? Old : New;
}

const Value *Interpreter::run(const Node &At, const ir::Opaque &Does) {
  std::vector<const Value *> Operands = get(Does.Operands);
  // Inline assembly is the only unknown statement with no value.
  bool Assembly = At.Ty->Kind == TypeKind::Void;
  const Loss *Cause =
      Operands.empty()
          ? nullptr
          : Atoms.lose(&At, Assembly
                                ? "inline assembly sets this value"
                                : "this kind of expression is not modelled");
  for (const Value *Each : Operands)
    expose(Each, true, 0, Cause);
  if (Running && Assembly) {
    Running->PartlyHidden = true;
    meet(At, At.is(NodeForm::MayWait) ? Barrier::Split : Barrier::Unknown);
  }
  if (Does.MayLeave)
    Along = Paths.restrict(
        now(&At),
        Atoms.freshCondition(
            true, Atoms.lose(&At, "inline assembly may end the thread")));
  return unknown(At,
                 {(!Operands.empty() || At.Implicit) && isRepeated(), Cause});
}

const Value *Interpreter::run(const Node &At, const ir::Declare &Does) {
  const Value *Initial = get(Does.Initial), *Length = get(Does.Length);
  if (!Does.Var->Ty->Reference)
    adopt(Initial);
  Object *Declared = bind(*Does.Var, &At, Initial);
  if (Length && Does.Var->Ty->Element->Size) {
    Declared->Request = Length;
    Declared->Size = Length->Number * Does.Var->Ty->Element->Size;
  }
  if (At.is(NodeForm::HasCleanup)) {
    expose(Store.pointerTo(Declared), false, 1, nullptr);
    Store.escapeGlobalPointers();
  }
  return nullptr;
}

const Value *Interpreter::run(const Node &At, const ir::SetResult &Does) {
  const Value *Result = get(Does.Value);
  Active->Returning = At.is(NodeKind::Return) ? &At : nullptr;
  if (Does.Elided) {
    Result =
        Store.pointerTo(create(ObjectKind::Temporary, &At, Does.Elided->Ty));
    copy(Result, Store.pointerTo(lookup(*Does.Elided)), Does.Elided->Ty);
  } else if (!Active->ResultType->Reference) {
    adopt(Result);
  }
  if (!Result)
    return nullptr;
  if (!Active->Result)
    Active->Result =
        Store.pointerTo(create(ObjectKind::Temporary, &At, nullptr));
  // Other paths may have made the place, with nothing in it on this one.
  Store.clear(*Active->Result->Target);
  Active->Result->Target->IsResult = true;
  Store.write(Active->Result, Active->ResultType, Result);
  return nullptr;
}

} // namespace cudafix
