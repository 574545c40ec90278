// The library functions that carry sizes and pointers.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {

const Value *Interpreter::mathCall(const Node &Expr, const Function &Callee,
                                   Values Arguments) {
  llvm::StringRef Name = Callee.Name;
  if (Arguments.empty() || !Expr.Ty->isScalar() ||
      Expr.Ty->Kind == TypeKind::Pointer)
    return nullptr;
  Value Result = derive(Expr);
  if (Name == "ceil" || Name == "ceilf") {
    Result.Number = Run.Atoms.ceiling(Arguments[0]->Number);
    Result.From = {Arguments[0]};
  } else if (Name == "floor" || Name == "floorf") {
    Result.Number = Run.Atoms.apply(Meaning::Truncation, Arguments[0]->Number);
  } else if (Arguments.size() == 2 && Name.ends_with("mul24")) {
    Result.Number = Arguments[0]->Number * Arguments[1]->Number;
  } else if (Arguments.size() == 2 && (Name == "min" || Name == "max")) {
    for (int Index : {0, 1})
      Result.From[Index] =
          Expr.child(Index + 1)->IsAddress
              ? load(*Expr.child(Index + 1), Arguments[Index], Expr.Ty)
              : Arguments[Index];
    Result.Number =
        Run.Atoms.apply(Name == "min" ? Meaning::Minimum : Meaning::Maximum,
                        Result.From[0]->Number, Result.From[1]->Number);
  } else {
    return nullptr;
  }
  if (!Expr.IsAddress)
    return Store.keep(Result);
  const Value *Held = Store.pointerTo(create(Birth::Temporary, &Expr, Expr.Ty));
  Store.write(Held, Expr.Ty, Store.keep(Result));
  return Held;
}

const Value *Interpreter::libraryCall(const Node &Expr, const Function &Callee,
                                      const Value *This, Values Arguments) {
  llvm::StringRef Name = Callee.Name;
  if (This)
    return containerCall(Expr, Callee, This, Arguments);
  if (const Api *Entry = findApi(Name);
      Entry && (Callee.Namespace.empty() || Callee.Namespace == "std"))
    return apiCall(Expr, *Entry, Arguments);
  if (llvm::is_contained({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"},
                         Name.split('_').first))
    return launchByCall(Expr, Callee, Arguments);
  if (const Value *Number = mathCall(Expr, Callee, Arguments))
    return Number;
  if (Arguments.empty())
    return nullptr;

  const Node &First = *Expr.child(1);
  if (Name == "__builtin_expect" ||
      (Arguments.size() == 1 &&
       (Name == "move" || Name == "forward" || Name == "addressof")))
    return relabel(Expr, Arguments[0]);
  if (Name == "raw_pointer_cast")
    return relabel(Expr, First.Ty->isScalar()
                             ? Arguments[0]
                             : Store.read(*Arguments[0], &PointerType));
  if (Name == "swap" && Arguments.size() == 2 && First.Ty->isScalar()) {
    const Value *Old = load(First, Arguments[0], First.Ty);
    store(Expr, Arguments[0], First.Ty,
          load(*Expr.child(2), Arguments[1], First.Ty));
    store(Expr, Arguments[1], First.Ty, Old);
    return unknown(Expr, false);
  }
  if (Name == "make_unique" && Expr.Ty->Name.contains("[]")) {
    const Value *Count = load(First, Arguments[0], First.Ty);
    Object *Held = allocate(Expr, Family::Container, Space::Host, Count,
                            Count->Number * Expr.Ty->Element->Size);
    Held->Ty = Expr.Ty->Element;
    Store.forget({.Target = Held});
    const Value *Owner =
        Store.pointerTo(create(Birth::Temporary, &Expr, Expr.Ty));
    Store.write(Owner, &PointerType, Store.pointerTo(Held));
    return relabel(Expr, Owner);
  }
  bool Atomic = Name.starts_with("atomic") && Callee.Namespace.empty();
  if ((Atomic || Name == "__ldg") && First.Ty->Kind == TypeKind::Pointer) {
    noteAccess(Expr, Arguments[0], First.Ty->Element, Atomic);
    if (Atomic)
      Store.forget(*Arguments[0], First.Ty->Element->Size);
    if (Object *Stored = Atomic ? Arguments.back()->Target : nullptr)
      Stored->Published = true;
    return unknown(Expr, true);
  }
  return nullptr;
}

} // namespace cudafix
