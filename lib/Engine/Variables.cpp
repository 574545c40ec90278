// Variables, and reading and writing through addresses.
#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

/// A longer array in a struct is copied as unknown contents.
constexpr int64_t MaxElementsCopied = 8;
/// To read each member of a larger struct would cost more than its use does.
constexpr int64_t LargestCopyByMember = 192;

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

Object *Interpreter::create(ObjectKind Kind, const Node *At, const Type *Ty) {
  Object *Fresh = Store.create(Kind);
  Fresh->Made = now(At);
  Fresh->Memory = onDevice() ? Space::Thread : Space::Host;
  Fresh->Ty = Ty;
  if (Ty && Ty->Size)
    Fresh->Size = Ty->Size;
  return Fresh;
}

const Value *Interpreter::hold(const Node &At, const Value *Scalar) {
  const Value *Address =
      Store.pointerTo(create(ObjectKind::Temporary, &At, At.Ty));
  Store.write(Address, At.Ty, Scalar);
  return Address;
}

void Interpreter::initialise(Object &Global) {
  const Variable &Var = *Global.Var;
  Store.zero(Global);
  const Value *Initial = Var.Initialiser
                             ? runGraph(*Active->Call, *Var.Initialiser, Var.Ty)
                             : nullptr;
  Alive = true;
  llvm::SaveAndRestore Unrecorded(InTrialPass, true);
  if (Initial)
    store(*Var.Initial, Store.pointerTo(&Global), Var.Ty, Initial);
}

Object *Interpreter::global(const Variable &Var) {
  if (Object *Known = Globals.lookup(&Var))
    return Known;
  Object *Fresh = Globals[&Var] = Store.createGiven(ObjectKind::Variable);
  Fresh->Var = &Var;
  Fresh->Ty = Var.Ty;
  Fresh->Memory = spaceOf(Var);
  if (Var.Ty->Size && Var.Kind != Storage::DynamicShared)
    Fresh->Size = Var.Ty->Size;
  // Another root may be called at any time.
  bool Untouched = Active->Call->Root->Callee == Code.main() ||
                   !Summaries.mayChange(Var) || isConstant(Var.Ty);
  if (!Var.Defined || !Untouched || Fresh->Memory == Space::Shared)
    return Fresh;
  llvm::SaveAndRestore<const Path *> Outside(Along, nullptr);
  Snapshot Before = Store.save();
  Checkpoint Start = checkpoint();
  initialise(*Fresh);
  rollBack(Start);
  Store.makeInitial(*Fresh, Before);
  return Fresh;
}

Object *Interpreter::lookup(const Variable &Var) {
  if (Var.Kind == Storage::DynamicShared && Running) {
    if (!Running->DynamicShared) {
      Object *Shared = Running->DynamicShared =
          Store.createGiven(ObjectKind::Allocation);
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
  return Active->Call->Locals[&Var] = Store.createGiven(ObjectKind::Unknown);
}

Object *Interpreter::bind(const Variable &Var, const Node *At,
                          const Value *Initial) {
  Object *Fresh = create(ObjectKind::Variable, At, Var.Ty);
  Fresh->Var = &Var;
  Active->Call->Locals[&Var] = Fresh;
  if (!Initial)
    return Fresh;
  if (Var.Ty->isScalar()) {
    Store.write(Store.pointerTo(Fresh), Var.Ty, Initial);
    noteAssignment(*Fresh, At, Initial);
  } else if (Object *Built = Initial->Target;
             Built && Built->Kind == ObjectKind::Temporary && !Built->Initial &&
             Initial->Number == 0 && Built->Ty &&
             Built->Ty->Size == Var.Ty->Size) {
    // The value was built in place, so pointers into it stay good.
    Built->Kind = ObjectKind::Variable;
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
      if (Element->Size && Part->Size / Element->Size <= MaxElementsCopied)
        for (int64_t At = 0; At < Part->Size; At += Element->Size)
          Self(Self, Offset + At, Element);
      else
        Store.escapeContents(*field(From, Offset, Part->Size));
    } else {
      for (const Variable *Member : Part->Fields)
        Self(Self, Offset + Member->Offset, Member->Ty);
    }
  };
  if (Ty->Kind == TypeKind::Record && Ty->Size > LargestCopyByMember) {
    Store.escapeContents(*From);
    Store.copy(*To, *From, Ty->Size);
  } else {
    Gather(Gather, 0, Ty);
    Store.forgetBytes(*To, Ty->Size);
  }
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
                             const Type *Ty, bool Writes, const Value *Held) {
  Object *Target = Address->Target;
  if (InTrialPass || !Target)
    return;
  bool AllNoted = !Target->Alternatives.empty();
  for (const Alternative &Each : Target->Alternatives) {
    // Programs often choose between kinds of memory for one buffer. One that
    // gives a kernel the host's may have asked whether the GPU can reach it.
    Space Memory = Each.Pointer->Target->Memory;
    if (Target->Memory == Space::Unknown &&
        (!onDevice() || (Memory != Space::Device && Memory != Space::Managed &&
                         Memory != Space::Pinned))) {
      Store.allowUnseenWrites(*Each.Pointer);
      AllNoted = false;
      continue;
    }
    llvm::SaveAndRestore<const Path *> Chosen(
        Along, Paths.extend(now(&Expr), Each.When));
    noteAccess(Expr, Store.resolve(*Address, Each), Ty, Writes, Held);
  }
  if (AllNoted)
    return;
  if (Target->Kind == ObjectKind::Unknown && !onDevice() && !Target->Size)
    return;
  bool Own = Target->Memory == (onDevice() ? Space::Thread : Space::Host);
  if (Own && !Target->isAllocated() && Target->Ty &&
      !(Target->Ty->Kind == TypeKind::Array ||
        Target->Ty->Model == Container::FixedArray))
    return;
  Run.Accesses.push_back({now(&Expr), Address, Ty, Writes, Held});
}

void Interpreter::noteAssignment(Object &Target, const Node *At,
                                 const Value *Held) {
  if (InTrialPass || Target.Kind != ObjectKind::Variable)
    return;
  Target.History.push_back({now(At), Held});
  Undo.emplace_back([&Target] { Target.History.pop_back(); });
}

void Interpreter::noteChange(Object &Target) {
  if (!InTrialPass && Target.Kind == ObjectKind::Variable)
    noteAssignment(Target, nullptr,
                   Target.Ty && Target.Ty->isScalar()
                       ? Store.read({.Target = &Target}, Target.Ty)
                       : nullptr);
}

const Value *Interpreter::refine(const Value *Pointer) {
  if (!Pointer->Target)
    return Pointer;
  if (Pointer->UnsetWhen &&
      Paths.decideByParts(Pointer->UnsetWhen->Number, Along) == true)
    return Store.unset();
  llvm::ArrayRef<Alternative> All = Pointer->Target->Alternatives;
  unsigned Possible = 0;
  for (auto [Index, Each] : llvm::enumerate(All)) {
    std::optional<bool> Known = Paths.decideByParts(Each.When, Along);
    if (Known == true)
      return Store.resolve(*Pointer, Each);
    Possible |= unsigned(!Known) << Index;
  }
  size_t Count = std::popcount(Possible);
  if (Count == 1)
    return Store.resolve(*Pointer, All[std::countr_zero(Possible)]);
  return Count && Count < All.size() ? Store.narrow(*Pointer, Possible)
                                     : Pointer;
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
    const Value *Copy =
        Store.pointerTo(create(ObjectKind::Temporary, &Expr, Ty));
    copy(Copy, Address, Ty);
    return Store.keep(derive(Expr, Copy, Address));
  }
  const Value *Held = refine(Store.read(*Address, Ty));
  const Variable *Home = Address->Expr ? Address->Expr->Var : nullptr;
  if (Home && !Held->Target)
    Atoms.name(Held->Number, Home->Name);
  if (Object *Target = Held->Target;
      Target && Home && !Target->Var && Target->Kind == ObjectKind::Unknown)
    Target->Var = Code.resolve(Home);
  return Store.keep(derive(Expr, Held, Address));
}

void Interpreter::store(const Node &Expr, const Value *Address, const Type *Ty,
                        const Value *Held) {
  noteAccess(Expr, Address, Ty, true, Held);
  if (Ty->isScalar())
    Store.write(Address, Ty, Held);
  else
    copy(Address, Held, Ty);
  if (!Address->Target)
    return;
  // The place may be any pointer whose address was kept.
  if (Ty->Kind == TypeKind::Pointer &&
      Address->Target->Kind == ObjectKind::Unknown &&
      Address->Target->Alternatives.empty() && !Address->is(NodeKind::Member) &&
      !Address->is(NodeKind::Subscript)) {
    if (Address->is(NodeKind::Deref))
      Store.allowUnseenWrites(*Held);
    if (!onDevice())
      forgetEscapedPointers(Expr);
  }
  noteAssignment(
      *Address->Target, &Expr,
      Address->Target->Ty && Address->Target->Ty->isScalar() ? Held : nullptr);
  const Node *Named = Address->Expr ? withoutCasts(Address->Expr) : nullptr;
  if (Named && Named->is(NodeKind::AddressOf))
    Named = Named->child(0);
  if (!InTrialPass && Named && Named->Var && Ty->Kind == TypeKind::Pointer &&
      Named->Var->Kind >= Storage::Field && Held->Target &&
      !Held->Target->isNowhere()) {
    const Variable *Holder = Code.resolve(Named->Var);
    Run.Stored[Holder].push_back(Held->Target);
    Undo.emplace_back([this, Holder] {
      Run.Stored[Holder].pop_back();
      if (Run.Stored[Holder].empty())
        Run.Stored.erase(Holder);
    });
  }
}

} // namespace cudafix
