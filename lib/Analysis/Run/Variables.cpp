// Variables, and reading and writing through addresses.
#include "Analysis/Run/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

/// A longer array in a struct is copied as unknown contents.
constexpr int64_t MostElementsCopied = 8;

Space spaceOf(const Variable &Var) {
  switch (Var.Kind) {
  case Storage::Device:
    return Space::Device;
  case Storage::Managed:
    return Space::Managed;
  case Storage::Shared:
  case Storage::DynamicShared:
    return Space::Shared;
  default:
    return Space::Host;
  }
}

bool isConstant(const Type *Ty) {
  return Ty->Const || (Ty->Kind == TypeKind::Array && isConstant(Ty->Element));
}

} // namespace

Object *Interpreter::create(Birth Born, const Node *At, const Type *Ty) {
  Object *Fresh = Store.create(Born, false);
  Fresh->Made = now(At);
  Fresh->Memory = onDevice() ? Space::Thread : Space::Host;
  Fresh->Ty = Ty;
  if (Ty && Ty->Size)
    Fresh->Size = Ty->Size;
  return Fresh;
}

Object *Interpreter::global(const Variable &Var) {
  if (Object *Known = Globals.lookup(&Var))
    return Known;
  Object *Fresh = Store.create(Birth::Variable, true);
  Globals[&Var] = Fresh;
  Fresh->Var = &Var;
  Fresh->Ty = Var.Ty;
  Fresh->Memory = spaceOf(Var);
  if (Var.Ty->Size && Var.Kind != Storage::DynamicShared)
    Fresh->Size = Var.Ty->Size;
  bool Pristine = GlobalsPristine && Fresh->Memory != Space::Shared;
  if (!Var.Defined || !(Pristine || isConstant(Var.Ty)))
    return Fresh;

  // The initial value holds on every path, so it is not left on the trail.
  llvm::SaveAndRestore Outside(Along, static_cast<const Path *>(nullptr));
  const Value *Initial = Var.Initial ? evaluate(*Var.Initial) : nullptr;
  adopt(Initial);
  llvm::SaveAndRestore Unrecorded(Rehearsing, true);
  size_t Mark = Store.mark();
  Store.zero(*Fresh);
  if (Initial)
    store(*Var.Initial, Store.pointerTo(Fresh), Var.Ty, Initial);
  const Contents *State = Fresh->State;
  Store.undo(Mark);
  Fresh->State = State;
  return Fresh;
}

Object *Interpreter::lookup(const Variable &Var) {
  if (Var.Kind == Storage::DynamicShared && Running) {
    if (!Running->DynamicShared) {
      Object *Shared = Running->DynamicShared =
          Store.create(Birth::Allocation, true);
      Shared->Made = *Running;
      Shared->Var = &Var;
      Shared->Memory = Space::Shared;
      Shared->Request = Running->SharedBytes;
      Shared->Size = Running->SharedBytes->Number;
    }
    return Running->DynamicShared;
  }
  if (Var.Kind >= Storage::Global)
    return global(*Code.resolve(&Var));
  if (Object *Known = Active->Call->Locals.lookup(&Var))
    return Known;
  if (Var.Initial)
    return global(Var);
  // A capture of a lambda that runs as a root, or a declaration jumped over.
  return Active->Call->Locals[&Var] = Store.create(Birth::Unknown, true);
}

Object *Interpreter::bind(const Variable &Var, const Node *At,
                          const Value *Initial) {
  Object *Fresh = create(Birth::Variable, At, Var.Ty);
  Fresh->Var = &Var;
  Active->Call->Locals[&Var] = Fresh;
  if (!Initial)
    return Fresh;
  if (Var.Ty->isScalar()) {
    Store.write(Store.pointerTo(Fresh), Var.Ty, Initial);
    noteAssignment(*Fresh, At, Initial);
  } else if (Object *Built = Initial->Target;
             Built && Built->Born == Birth::Temporary && Initial->Number == 0 &&
             Built->Ty && Built->Ty->Size == Var.Ty->Size) {
    // The value was built in place, so pointers into it stay good.
    Built->Born = Birth::Variable;
    Built->Var = &Var;
    Built->Made = Fresh->Made;
    Built->Memory = Fresh->Memory;
    return Active->Call->Locals[&Var] = Built;
  } else {
    copy(Store.pointerTo(Fresh), Initial, Var.Ty);
  }
  return Fresh;
}

const Value *Interpreter::field(const Value *Address, int64_t Offset,
                                int64_t Size) {
  Value Inner = *Address;
  Inner.Number = Address->Number + Offset;
  if (std::optional<int64_t> Start = Inner.Number.constant(); Start && Size) {
    Inner.Low = *Start;
    Inner.High = *Start + Size;
  }
  return Store.keep(Inner);
}

void Interpreter::copy(const Value *To, const Value *From, const Type *Ty) {
  std::vector<std::tuple<int64_t, const Type *, const Value *>> Leaves;
  auto Gather = [&](auto &Self, int64_t Offset, const Type *Part) -> void {
    if (Part->isScalar()) {
      Leaves.emplace_back(Offset, Part,
                          Store.read(*field(From, Offset, Part->Size), Part));
    } else if (Part->Model != Container::None &&
               Part->Model != Container::FixedArray) {
      Self(Self, Offset, &PointerType);
      if (Part->Model != Container::SmartPointer)
        Self(Self, Offset + PointerType.Size, &LengthType);
    } else if (const Type *Element = Part->Element) {
      if (Element->Size && Part->Size / Element->Size <= MostElementsCopied)
        for (int64_t At = 0; At < Part->Size; At += Element->Size)
          Self(Self, Offset + At, Element);
    } else {
      for (const Variable *Member : Part->Fields)
        Self(Self, Offset + Member->Offset, Member->Ty);
    }
  };
  Gather(Gather, 0, Ty);
  Store.forget(*To, Ty->Size);
  for (auto [Offset, Part, Held] : Leaves)
    Store.write(field(To, Offset, Part->Size), Part, Held);
  if (To->Target && From->Target && From->Target->Closure) {
    if (To->Target->Size == Poly(Ty->Size))
      To->Target->Closure = From->Target->Closure;
    else
      expose(From, true, 1);
  }
}

void Interpreter::noteAccess(const Node &Expr, const Value *Address,
                             const Type *Ty, bool Writes) {
  Object *Target = Address->Target;
  if (Rehearsing || !Target ||
      (Target->Born == Birth::Unknown && !onDevice() && !Target->Size))
    return;
  bool Own = Target->Memory == (onDevice() ? Space::Thread : Space::Host);
  if (Own && !Target->isAllocated() && Target->Ty &&
      !(Target->Ty->Kind == TypeKind::Array ||
        Target->Ty->Model == Container::FixedArray))
    return;
  Target->Accesses.push_back(
      &Run.Accesses.emplace_back(Access{now(&Expr), Address, Ty, Writes}));
}

void Interpreter::noteAssignment(Object &Target, const Node *At,
                                 const Value *Held) {
  if (!Rehearsing && Target.Born == Birth::Variable)
    Target.History.push_back({now(At), Held});
}

Node &Interpreter::readOf(const Node &Named) {
  Node &Read = Run.Reads.emplace_back(Named);
  Read.Kind = NodeKind::Load;
  Read.IsAddress = false;
  Read.Children = {&Named};
  return Read;
}

const Value *Interpreter::load(const Node &Expr, const Value *Address,
                               const Type *Ty) {
  noteAccess(Expr, Address, Ty, false);
  if (!Ty->isScalar()) {
    const Value *Copy = Store.pointerTo(create(Birth::Temporary, &Expr, Ty));
    copy(Copy, Address, Ty);
    return Store.keep(derive(Expr, Copy, Address));
  }
  const Value *Held = Store.read(*Address, Ty);
  const Variable *Home = Address->Expr ? Address->Expr->Var : nullptr;
  if (Object *Target = Held->Target;
      Target && Home && !Target->Var && Target->Born == Birth::Unknown)
    Target->Var = Code.resolve(Home);
  return Store.keep(derive(Expr, Held, Address));
}

void Interpreter::store(const Node &Expr, const Value *Address, const Type *Ty,
                        const Value *Held) {
  noteAccess(Expr, Address, Ty, true);
  if (Ty->isScalar())
    Store.write(Address, Ty, Held);
  else
    copy(Address, Held, Ty);
  if (!Address->Target)
    return;
  noteAssignment(
      *Address->Target, &Expr,
      Address->Target->Ty && Address->Target->Ty->isScalar() ? Held : nullptr);
  const Node *Named = Address->Expr ? withoutCasts(Address->Expr) : nullptr;
  if (Named && Named->is(NodeKind::AddressOf))
    Named = Named->child(0);
  if (!Rehearsing && Named && Named->Var && Ty->Kind == TypeKind::Pointer &&
      Named->Var->Kind >= Storage::Field && Held->Target &&
      !Held->Target->isNowhere())
    Run.Stored[Code.resolve(Named->Var)].push_back(Held->Target);
}

} // namespace cudafix
