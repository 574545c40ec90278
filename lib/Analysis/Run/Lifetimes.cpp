// The birth and death of objects: constructors, temporaries, new and delete.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {

const Value *Interpreter::construct(const Node &Expr, const Value *Address) {
  std::vector<const Value *> Arguments = evaluateAll(Expr.Children);
  const Function &Constructor = *Code.resolve(Expr.Callee);
  if (Expr.Ty->Kind == TypeKind::Array) {
    if (!Expr.Variant)
      Store.forget(*Address);
  } else if (Expr.Variant || constructContainer(Expr, Address, Arguments)) {
    return relabel(Expr, Address);
  } else if (canFollow(Constructor, onDevice())) {
    invoke(&Expr, Constructor, Address, Arguments);
  } else {
    hiddenCall(Expr, &Constructor, Address, Arguments);
  }
  return relabel(Expr, Address);
}

const Value *Interpreter::aggregate(const Node &Expr) {
  Object *Whole = create(Birth::Temporary, &Expr, Expr.Ty);
  const Value *Address = Store.pointerTo(Whole);
  Store.zero(*Whole);
  for (const Node *Part : Expr.Children) {
    const Value *Held = evaluate(*Part->child(0));
    const Value *Slot = field(Address, Part->Number, Part->Ty->Size);
    if (Part->Ty->isScalar()) {
      Store.write(Slot, Part->Ty, Held);
    } else {
      adopt(Held);
      copy(Slot, Held, Part->Ty);
    }
  }
  return relabel(Expr, Address);
}

const Value *Interpreter::materialise(const Node &Expr) {
  const Value *Held = evaluate(*Expr.child(0));
  if (!Expr.Ty->isScalar()) {
    if (Expr.Variant)
      adopt(Held);
    return Held;
  }
  const Value *Address =
      Store.pointerTo(create(Birth::Temporary, &Expr, Expr.Ty));
  Store.write(Address, Expr.Ty, Held);
  Value Result = derive(Expr, Address);
  Result.From = {nullptr, Held};
  return Store.keep(Result);
}

const Value *Interpreter::closure(const Node &Expr) {
  Frame &Captured = Run.Frames.emplace_back();
  Captured.Callee = Expr.Callee;
  for (const Node *Capture : Expr.Children) {
    if (!Capture->Var) {
      Captured.This = Active->Call->This;
    } else if (!Capture->child(0)) {
      Captured.Locals[Capture->Var] = lookup(*Capture->Var);
    } else {
      const Value *Held = evaluate(*Capture->child(0));
      adopt(Held);
      Object *Outer = Active->Call->Locals.lookup(Capture->Var);
      Captured.Locals[Capture->Var] = bind(*Capture->Var, Capture, Held);
      Active->Call->Locals[Capture->Var] = Outer;
    }
  }
  Object *Whole = create(Birth::Temporary, &Expr, Expr.Ty);
  Whole->Closure = &Captured;
  return relabel(Expr, Store.pointerTo(Whole));
}

Object *Interpreter::allocate(const Node &At, Family Allocator, Space Memory,
                              const Value *Request, const Poly &Size) {
  // Objects of a rehearsal are no part of the run, so no rule looks at them.
  Object *Fresh =
      create(Rehearsing ? Birth::Unknown : Birth::Allocation, &At, nullptr);
  Fresh->Allocator = Allocator;
  Fresh->Memory = onDevice() ? Space::DeviceHeap : Memory;
  Fresh->Request = Request;
  if (!Size.isBroken())
    Fresh->Size = Size;
  return Fresh;
}

void Interpreter::release(const Node &At, const Value *Pointer,
                          Family Allocator) {
  if (!Rehearsing && Pointer->Target)
    Pointer->Target->Releases.push_back(
        &Run.Releases.emplace_back(Release{now(&At), Pointer, Allocator}));
}

const Value *Interpreter::allocateNew(const Node &Expr) {
  const Value *Count = Expr.child(0) ? evaluate(*Expr.child(0)) : nullptr;
  const Value *Address = nullptr;
  if (Expr.child(2)) {
    Address = evaluate(*Expr.child(2));
  } else if (Expr.CustomAllocator) {
    Address = Store.pointerTo(Store.create(Birth::Unknown, true));
  } else {
    Object *Fresh = allocate(
        Expr, Expr.Variant ? Family::NewArray : Family::New, Space::Host, Count,
        (Count ? Count->Number : 1) * Expr.Subject->Size);
    Fresh->Ty = Expr.Subject;
    Address = Store.pointerTo(Fresh);
  }

  const Node *Initial = Expr.child(1);
  if (Initial && Expr.Variant) {
    Store.forget(*Address);
    if (Address->Target &&
        !(Initial->is(NodeKind::Construct) && Initial->Variant))
      noteAccess(Expr, Address, Expr.Subject, true);
  } else if (Initial && Initial->is(NodeKind::Construct)) {
    construct(*Initial, Address);
  } else if (Initial) {
    const Value *Held = evaluate(*Initial);
    adopt(Held);
    store(Expr, Address, Expr.Subject, Held);
  }
  return relabel(Expr, Address);
}

void Interpreter::deleteObject(const Node &Expr) {
  const Value *Pointer = evaluate(*Expr.child(0));
  if (truth(*Pointer) == false)
    return;
  if (!Expr.Variant && Pointer->Target &&
      Pointer->Target->Allocator != Family::NewArray)
    destroy({Pointer, &Expr, Expr.Subject});
  if (!Expr.CustomAllocator)
    release(Expr, Pointer, Expr.Variant ? Family::NewArray : Family::New);
}

void Interpreter::adopt(const Value *Address) {
  if (!Address || !Address->Expr || Address->Expr->Ty->isScalar())
    return;
  // Either arm of a conditional may be the one that was built.
  if (Address->is(NodeKind::Conditional))
    for (const Value *Arm : {Address->From[0], Address->From[1]})
      adopt(Arm);
  llvm::erase_if(Active->Temporaries, [&](const Owned &Each) {
    return Each.Address->Target == Address->Target;
  });
}

void Interpreter::destroy(const Owned &Dying) {
  const Type &Ty = *Dying.Ty;
  if (Ty.Kind != TypeKind::Record || !Alive)
    return;
  if (Ty.Model == Container::Vector || Ty.Model == Container::DeviceVector)
    return release(*Dying.Owner, Store.read(*Dying.Address, &PointerType),
                   Family::Container);
  if (Ty.Destructor) {
    const Function &Destructor = *Code.resolve(Ty.Destructor);
    if (canFollow(Destructor, onDevice()))
      invoke(Dying.Owner, Destructor, Dying.Address, {});
    else
      hiddenCall(*Dying.Owner, &Destructor, Dying.Address, {});
  }
  for (const Variable *Member : llvm::reverse(Ty.Fields))
    if (Member->Ty->Kind == TypeKind::Record)
      destroy({field(Dying.Address, Member->Offset, Member->Ty->Size),
               Dying.Owner, Member->Ty});
}

void Interpreter::unwind(std::vector<Owned> &Stack, size_t Height) {
  while (Stack.size() > Height) {
    Owned Dying = Stack.back();
    Stack.pop_back();
    destroy(Dying);
    if (Dying.Owner->is(NodeKind::Declare))
      Dying.Address->Target->OutOfScope = true;
  }
}

} // namespace cudafix
