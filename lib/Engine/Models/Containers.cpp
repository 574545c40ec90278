// The containers of the standard library and Thrust. A vector is two cells, its
// pointer and its length; a smart pointer is one.
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

bool isVector(const Type *Ty) {
  return Ty->Model == Container::Vector || Ty->Model == Container::DeviceVector;
}

bool isCount(const Node *Argument) {
  return Argument && Argument->Ty->Kind == TypeKind::Integer &&
         !Argument->IsAddress;
}

/// Whether the next thing done to Thrust's reference is to take its address.
bool isAddressTaken(const Node &Reference) {
  const Node *User = Reference.Parent;
  while (User && (User->is(NodeKind::Cast) || User->is(NodeKind::Temporary) ||
                  User->is(NodeKind::Owned)))
    User = User->Parent;
  return User && User->is(NodeKind::Call) && User->Callee &&
         User->Callee->Name == "operator&" && User->Children.size() == 2;
}

/// The container that a method is called on, which may derive from its owner.
const Type *containerOf(const Node &Object) {
  const Type *Ty = withoutImplicitCasts(&Object)->Ty;
  return Ty->Kind == TypeKind::Pointer ? Ty->Element : Ty;
}

} // namespace

bool Interpreter::hasOwnDeleter(const Type &Ty) const {
  if (HasSharedDeleter && Ty.Name.contains("shared_ptr<"))
    return true;
  return Ty.Model == Container::SmartPointer && Ty.Name.contains(',') &&
         !Ty.Name.contains("default_delete");
}

void Interpreter::runDeleter(const Node &At, const Value *Owner,
                             const Type &Ty) {
  if (!hasOwnDeleter(Ty) || onDevice())
    return;
  const Value *Held = Store.read(*field(Owner, 0, 8), &PointerType);
  if (Ty.Deleter && Held->Target && Held->Target->isAllocated() &&
      !Held->MaybeNull)
    call(At, *Code.resolve(Ty.Deleter), Owner, {Held});
  else // The deleter may wait for the device.
    Run.HiddenCalls.push_back(now(&At));
}

const Value *Interpreter::length(const Value *Container, const Type *Ty) {
  if (isVector(Ty))
    return Store.read(*field(Container, PointerType.Size, 8), &LengthType);
  return Ty->Element->Size ? Store.keep({Ty->Size / Ty->Element->Size})
                           : Store.unknown(&LengthType, {});
}

const Value *Interpreter::elements(const Value *Container, const Type *Ty) {
  if (Ty->Kind == TypeKind::Array || Ty->Model == Container::FixedArray)
    return Container;
  if (Ty->Model == Container::None)
    return nullptr;
  const Value *First = Store.read(*field(Container, 0, 8), &PointerType);
  if (!First->Target || First->Target->Kind == ObjectKind::Unset)
    return Store.unknown(&PointerType, {});
  if (Object *Held = First->Target;
      isVector(Ty) && !Held->Size && Held->Kind == ObjectKind::Unknown) {
    Held->Memory =
        Ty->Model == Container::Vector ? Space::Unknown : Space::Device;
    Held->Ty = Ty->Element;
    Held->Request = length(Container, Ty);
    Held->Size = Held->Request->Number * Ty->Element->Size;
  }
  return First;
}

void Interpreter::resize(const Node &Expr, const Value *Vector, const Type *Ty,
                         const Value *Count) {
  // Another allocator may well hand out pinned or managed memory.
  Space Memory = Ty->Model == Container::DeviceVector ? Space::Device
                 : Ty->CustomAllocator                ? Space::Unknown
                                                      : Space::Host;
  Object *Held = allocate(Expr, Family::Container, Memory, Count,
                          Count->Number * Ty->Element->Size);
  Held->Ty = Ty->Element;
  Store.forget({.Target = Held});
  Store.write(field(Vector, 0, 8), &PointerType, Store.pointerTo(Held));
  Store.write(field(Vector, PointerType.Size, 8), &LengthType, Count);
  if (Vector->Target)
    noteAssignment(*Vector->Target, &Expr, nullptr);
}

bool Interpreter::constructContainer(const Node &Expr, const Value *This,
                                     Values Arguments) {
  const Node *First = Expr.child(0);
  HasSharedDeleter |=
      Arguments.size() > 1 && Expr.Ty->Name.starts_with("std::shared_ptr<");
  if (Expr.Ty->Model == Container::SmartPointer && First &&
      First->Ty->Kind == TypeKind::Pointer && !First->IsAddress) {
    Store.escape(*Arguments[0]);
    Store.write(This, &PointerType, Arguments[0]);
    return true;
  }
  if (!isVector(Expr.Ty))
    return false;
  if (!First) {
    resize(Expr, This, Expr.Ty, Store.keep({}));
    return true;
  }
  if (isCount(First)) {
    resize(Expr, This, Expr.Ty, Arguments[0]);
    if (Expr.child(1) && !Expr.child(1)->Implicit) {
      expose(elements(This, Expr.Ty), false, 0);
      Store.escapeContents(*Arguments[1]);
    } else if (Expr.Ty->Element->Kind == TypeKind::Pointer &&
               Expr.Ty->Model == Container::Vector) {
      Store.zero(*elements(This, Expr.Ty)->Target, AllBytes);
    }
    return true;
  }
  const Type *Other = withoutImplicitCasts(First)->Ty;
  if (!isVector(Other) || !Expr.Callee->Parameters[0]->Ty->Element->Const)
    return false;
  Store.escapeContents(*elements(Arguments[0], Other));
  resize(Expr, This, Expr.Ty, length(Arguments[0], Other));
  expose(elements(This, Expr.Ty), false, 0);
  return true;
}

const Value *Interpreter::containerCall(const Node &Expr,
                                        const Function &Callee,
                                        const Value *This, Values Arguments) {
  const Type *Ty = containerOf(*Expr.child(1));
  llvm::StringRef Name = Callee.Name;
  // Thrust's pointers and references are structs that hold one pointer.
  if (Callee.Namespace == "thrust" && Arguments.empty() &&
      Ty->Size == PointerType.Size) {
    if (Name == "operator&" && Ty->Name.contains("device_reference<"))
      return relabel(Expr, This);
    if (Name == "get" && Ty->Name.contains("device_ptr<"))
      return relabel(Expr, Store.read(*This, &PointerType));
  }
  if (Ty->Model == Container::None)
    return nullptr;
  bool Smart = Ty->Model == Container::SmartPointer;
  if (Name == "size")
    return relabel(Expr, length(This, Ty));
  if (Name == "empty") {
    Value Result = derive(Expr);
    Result.Number = Atoms.apply(Operator::Equal, length(This, Ty)->Number, 0);
    return Store.keep(Result);
  }
  if (isVector(Ty) && (Name == "resize" || Name == "assign") &&
      isCount(Expr.child(2))) {
    for (const Value *Each : Arguments.drop_front())
      Store.escapeContents(*Each);
    Store.escapeContents(*elements(This, Ty));
    resize(Expr, This, Ty, Arguments[0]);
    return unknown(Expr);
  }
  if (Smart && Name == "reset" && Arguments.size() == 1 &&
      !Expr.child(2)->IsAddress) {
    runDeleter(Expr, This, *Ty);
    Store.escape(*Arguments[0]);
    Store.write(field(This, 0, 8), &PointerType, Arguments[0]);
    return unknown(Expr);
  }

  bool Indexes = Name == "operator[]" || Name == "at";
  bool Iterates = Name.ends_with("begin") || Name.ends_with("end") ||
                  Name == "back" || Name == "capacity";
  if (!Indexes && !Iterates &&
      !llvm::is_contained({"data", "front", "get", "operator*", "operator->"},
                          Name))
    return nullptr;
  const Value *First = elements(This, Ty);
  if (Iterates || (Ty->Model == Container::DeviceVector && Name != "data" &&
                   !isAddressTaken(Expr))) {
    expose(First, true, 0);
    return unknown(Expr, {Indexes});
  }
  Value Result = derive(Expr, First, Indexes ? Arguments[0] : nullptr);
  if (Indexes)
    Result.Number = First->Number + Arguments[0]->Number * Ty->Element->Size;
  if (Expr.IsAddress || Expr.Ty->isScalar())
    return Store.keep(Result);
  // Thrust wraps the pointer in a struct.
  const Value *Wrapper =
      Store.pointerTo(create(ObjectKind::Temporary, &Expr, Expr.Ty));
  Store.write(Wrapper, &PointerType, Store.keep(Result));
  return relabel(Expr, Wrapper);
}

} // namespace cudafix
