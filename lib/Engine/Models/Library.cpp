// The library functions that carry sizes and pointers.
#include "Engine/Interpreter.h"
#include <cmath>

namespace cudafix {

const Value *Interpreter::mathCall(const Node &Expr, const Function &Callee,
                                   Values Arguments) {
  llvm::StringRef Name = Callee.Name;
  if (Arguments.empty() || !Expr.Ty->isScalar() ||
      Expr.Ty->Kind == TypeKind::Pointer)
    return nullptr;
  Value Result = derive(Expr);
  if (llvm::any_of(Arguments, [&](const Value *Each) {
        return Store.isData(Each->Number);
      }))
    return nullptr;
  if (Name == "abs" && Expr.Ty->Kind == TypeKind::Integer) {
    Result.Number = Atoms.apply(SymbolKind::Maximum, Arguments[0]->Number,
                                0 - Arguments[0]->Number);
  } else if (Name == "ceil" || Name == "ceilf") {
    Result.Number = Atoms.ceiling(Arguments[0]->Number);
    Result.From = {Arguments[0]};
  } else if (Name == "floor" || Name == "floorf") {
    std::optional<double> Known = Atoms.realValue(Arguments[0]->Number);
    Result.Number =
        Known ? Atoms.real(std::floor(*Known))
              : Atoms.apply(SymbolKind::Truncation, Arguments[0]->Number);
  } else if (Arguments.size() == 2 && Name.ends_with("mul24")) {
    Result.Number = Arguments[0]->Number * Arguments[1]->Number;
  } else if (Arguments.size() == 2 &&
             llvm::is_contained({"min", "max", "umin", "umax", "fmin", "fmax",
                                 "fminf", "fmaxf"},
                                Name)) {
    for (int Index : {0, 1})
      Result.From[Index] =
          Expr.child(Index + 1)->IsAddress
              ? load(*Expr.child(Index + 1), Arguments[Index], Expr.Ty)
              : Arguments[Index];
    Result.Number = Atoms.apply(Name.contains("min") ? SymbolKind::Minimum
                                                     : SymbolKind::Maximum,
                                Result.From[0]->Number, Result.From[1]->Number);
  } else if (std::optional<Poly> Term =
                 Arguments[0]->Target
                     ? std::nullopt
                     : Atoms.call(Name, Arguments[0]->Number,
                                  Arguments.size() > 1 ? Arguments[1]->Number
                                                       : 0)) {
    Result.Number = *Term;
  } else {
    return nullptr;
  }
  // Two floating-point data are not equal for sharing an atom.
  if (Result.From[1] && (Store.isData(Result.From[0]->Number) ||
                         Store.isData(Result.From[1]->Number)))
    Result.Number = Store.unknown(Expr.Ty, {true})->Number;
  return Expr.IsAddress ? hold(Expr, Store.keep(Result)) : Store.keep(Result);
}

const Value *Interpreter::windowCall(const Node &Expr, llvm::StringRef Name,
                                     Values Arguments) {
  if (Name.starts_with("glutMainLoop")) {
    for (const Value *Each : WindowCallbacks)
      expose(Each, false, 0);
    Run.HiddenCalls.push_back(now(&Expr));
    Store.escapeGlobalPointers();
    return unknown(Expr);
  }
  auto Callback = llvm::find_if(Arguments, std::mem_fn(&Value::Callee));
  if (Callback == Arguments.end())
    return nullptr;
  WindowCallbacks.push_back(*Callback);
  return unknown(Expr, {isRepeated()});
}

const Value *Interpreter::libraryCall(const Node &Expr, const Function &Callee,
                                      const Value *This, Values Arguments) {
  llvm::StringRef Name = Callee.Name;
  if (const Value *Rank = Callee.Namespace == "cooperative_groups"
                              ? groupCall(Expr, Callee)
                              : nullptr)
    return Rank;
  if (This && Callee.Owner && Callee.Owner->Name.starts_with("at::Tensor"))
    return tensorCall(Expr, Callee, This);
  if (This)
    return containerCall(Expr, Callee, This, Arguments);
  if (const Api *Entry = findApi(Name);
      Entry && (Callee.Namespace.empty() || Callee.Namespace == "std"))
    return apiCall(Expr, *Entry, Arguments);
  if (const Value *Started = Name.starts_with("cu")
                                 ? launchByCall(Expr, Callee, Arguments)
                                 : nullptr)
    return Started;
  if (Name.starts_with("glut"))
    return windowCall(Expr, Name, Arguments);
  if (const Value *Number = mathCall(Expr, Callee, Arguments))
    return Number;
  if (Arguments.empty())
    return nullptr;

  const Node &First = *Expr.child(1);
  if (Name == "__builtin_expect" ||
      (Arguments.size() == 1 &&
       (Name == "move" || Name == "forward" || Name == "addressof")))
    return relabel(Expr, Arguments[0]);
  if (Name.starts_with("frexp") && Arguments.size() == 2 &&
      !Store.isData(Arguments[0]->Number)) {
    store(Expr, Arguments[1], Expr.child(2)->Ty->Element,
          Store.keep({*Atoms.call("exponent", Arguments[0]->Number)}));
    return unmodelled(Expr, Arguments[0]);
  }
  if (Name.ends_with("HostGetDevicePointer") && Arguments.size() == 3) {
    const Value *OnDevice = Store.unknown(&PointerType, {});
    OnDevice->Target->Mapped = Arguments[1];
    expose(Arguments[1], true, 0);
    store(Expr, Arguments[0], &PointerType, OnDevice);
    return status(Expr);
  }
  if (Name == "cudaGraphicsResourceGetMappedPointer" && Arguments.size() == 3) {
    const Value *Mapped = Store.unknown(&PointerType, {});
    Mapped->Target->Memory = Space::Device;
    store(Expr, Arguments[0], &PointerType, Mapped);
    expose(Arguments[1], true, 0);
    return status(Expr);
  }
  if (Name == "cudaGetSymbolSize" && Arguments.size() == 2 &&
      Arguments[1]->Target && Arguments[1]->Target->Memory == Space::Device &&
      Arguments[1]->Target->Size) {
    store(Expr, Arguments[0], &LengthType,
          Store.keep({*Arguments[1]->Target->Size}));
    return status(Expr);
  }
  if (Name == "cudaGetSymbolAddress" && Arguments.size() == 2 &&
      Arguments[1]->Target && Arguments[1]->Target->Memory == Space::Device) {
    store(Expr, Arguments[0], &PointerType,
          Store.keep({.Target = Arguments[1]->Target,
                      .Expr = &Expr,
                      .In = Active->Call}));
    return status(Expr);
  }
  if (Name == "cudaCreateTextureObject" && Arguments.size() == 4)
    return createTexture(Expr, Arguments);
  if (Name == "raw_pointer_cast")
    return relabel(Expr, First.Ty->isScalar()
                             ? Arguments[0]
                             : Store.read(*Arguments[0], &PointerType));
  if (Name == "swap" && Arguments.size() == 2 && First.Ty->isScalar()) {
    const Value *Old = load(First, Arguments[0], First.Ty);
    store(Expr, Arguments[0], First.Ty,
          load(*Expr.child(2), Arguments[1], First.Ty));
    store(Expr, Arguments[1], First.Ty, Old);
    return unknown(Expr);
  }
  if (Name == "make_unique" && Expr.Ty->Name.contains("[]")) {
    const Value *Count = load(First, Arguments[0], First.Ty);
    Object *Held = allocate(Expr, Family::Container, Space::Host, Count,
                            Count->Number * Expr.Ty->Element->Size);
    Held->Ty = Expr.Ty->Element;
    Store.forget({.Target = Held});
    const Value *Owner =
        Store.pointerTo(create(ObjectKind::Temporary, &Expr, Expr.Ty));
    Store.write(Owner, &PointerType, Store.pointerTo(Held));
    return relabel(Expr, Owner);
  }
  bool Atomic = Name.starts_with("atomic") && Callee.Namespace.empty();
  if ((Atomic || Name == "__ldg") && First.Ty->Kind == TypeKind::Pointer) {
    noteAccess(Expr, Arguments[0], First.Ty->Element, Atomic, Arguments.back());
    if (Atomic)
      Store.forgetBytes(*Arguments[0], First.Ty->Element->Size, {true});
    if (Object *Stored = Atomic ? Arguments.back()->Target : nullptr) {
      Stored->VisibleToOtherThreads = true;
      Store.escape(*Arguments.back());
    }
    return unknown(Expr, {true});
  }
  return nullptr;
}

} // namespace cudafix
