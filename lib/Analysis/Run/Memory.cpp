#include "Analysis/Run/Memory.h"
#include <numeric>

namespace cudafix {
namespace {

constexpr size_t MostCells = 96;
constexpr size_t MostRegions = 32;

/// The bytes that an access of Size bytes through Address may touch.
std::pair<int64_t, int64_t> rangeOf(const Value &Address, int64_t Size) {
  if (std::optional<int64_t> Offset = Address.Number.constant())
    return {*Offset,
            llvm::SaturatingAdd<uint64_t>(*Offset, Size) & uint64_t(INT64_MAX)};
  return {Address.Low, Address.High};
}

bool mayOverlap(const Cell &Known, const Value &Address, int64_t Size) {
  auto [Low, High] = rangeOf(Address, Size);
  auto [KnownLow, KnownHigh] = rangeOf(*Known.Address, Known.Ty->Size);
  if (High <= KnownLow || KnownHigh <= Low)
    return false;
  Poly Gap = Address.Number - Known.Address->Number;
  int64_t Stride = 0;
  for (const Poly::Term &Each : Gap.terms())
    if (!Each.Atoms.empty())
      Stride = std::gcd(Stride, Each.Factor);
  int64_t Rest = Gap.constantTerm();
  if (!Stride)
    return Gap.isBroken() || (Rest < Known.Ty->Size && -Rest < Size);
  // Different members of an array's elements never meet.
  Rest = llvm::mod(Rest, Stride);
  return Rest < Known.Ty->Size || Rest + Size > Stride;
}

const Cell *cellAt(const Contents &State, const Poly &Offset, const Type *Ty) {
  const Cell *Found = llvm::find_if(State.Cells, [&](const Cell &Each) {
    return Each.Address->Number == Offset && Each.Ty->Size == Ty->Size &&
           (Each.Ty->Kind == TypeKind::Float) == (Ty->Kind == TypeKind::Float);
  });
  return Found == State.Cells.end() ? nullptr : Found;
}

/// Two buffers that a program swaps, and that any rule would judge alike.
bool areInterchangeable(const Value &A, const Value &B) {
  return A.Number == B.Number && A.Target->isAllocated() && A.Target->Size &&
         A.Target->Size == B.Target->Size &&
         A.Target->Memory == B.Target->Memory &&
         A.Target->Allocator == B.Target->Allocator;
}

} // namespace

Memory::Memory(Trace &Run) : Run(Run) {
  Blank = &States.emplace_back();
  Unknown = &States.emplace_back(Contents{{}, {{INT64_MIN, INT64_MAX, 1}}});
  Null = pointerTo(create(Birth::Null, true));
  Unset = keep({.Target = create(Birth::Unset, true), .Uninitialised = true});
}

Object *Memory::create(Birth Born, bool Initialised) {
  Object &Fresh = Run.Objects.emplace_back();
  Fresh.Born = Born;
  Fresh.State = Initialised ? Unknown : Blank;
  return &Fresh;
}

const Value *Memory::keep(Value Fresh) {
  if (Fresh.Number.isBroken())
    Fresh.Number = Run.Atoms.fresh(Run.Atoms.varies(Fresh.Number));
  return &Run.Values.emplace_back(std::move(Fresh));
}

const Value *Memory::pointerTo(Object *Target) {
  return keep({.Target = Target});
}

const Value *Memory::unknown(const Type *Ty, bool Varies) {
  if (Ty->Kind == TypeKind::Pointer)
    return keep({.Target = create(Birth::Unknown, true), .MaybeNull = true});
  if (Ty->Kind == TypeKind::Record || Ty->Kind == TypeKind::Array)
    return pointerTo(create(Birth::Temporary, true));
  return keep({Run.Atoms.fresh(Varies, Ty->Kind == TypeKind::Float)});
}

const Value *Memory::join(const Value *A, const Value *B, const Type *Ty,
                          bool Varies) {
  if (A->Number == B->Number && A->Target == B->Target &&
      A->Callee == B->Callee)
    return B->MaybeNull ? B : A;
  // A path that leaves a value unset or null is taken to be the failing one.
  for (auto [Missing, Given] : {std::pair(A, B), std::pair(B, A)})
    if (Missing->Uninitialised || (Missing->Target == Null->Target &&
                                   Given->Target && !Given->Uninitialised)) {
      Value Kept = *Given;
      Kept.MaybeNull = true;
      return keep(Kept);
    }
  for (const Value *Each : {A, B})
    if (Each->Target)
      Each->Target->Aliased |= Ty->isScalar();
  if (A->Target && B->Target && areInterchangeable(*A, *B))
    return A;
  for (auto [Floor, Above] : {std::pair(A, B), std::pair(B, A)})
    if (!A->Target && !B->Target && Floor->Number + 1 == Above->Number)
      if (std::optional<Poly> Ceiling = Run.Atoms.roundedUp(Floor->Number))
        return keep({*Ceiling});
  return unknown(Ty, Varies || Run.Atoms.varies(A->Number) ||
                         Run.Atoms.varies(B->Number));
}

const Value *Memory::background(Object &Target, const Contents &State,
                                const Poly &Offset, const Type *Ty) {
  std::optional<int64_t> Fixed = Offset.constant();
  auto Found = llvm::find_if(llvm::reverse(State.Regions), [&](Region Each) {
    return !Fixed || (Each.Low < *Fixed + Ty->Size && *Fixed < Each.High);
  });
  bool IsPointer = Ty->Kind == TypeKind::Pointer;
  if (Found == State.Regions.rend())
    return IsPointer
               ? Unset
               : keep({.Number = Run.Atoms.fresh(true), .Uninitialised = true});
  if (!Found->Generation)
    return IsPointer ? Null : keep({});
  const Value *&Same =
      Recalled[{&Target, Found->Generation, Ty->Kind, Ty->Size, Offset}];
  if (!Same)
    Same = unknown(Ty, Run.Atoms.varies(Offset) ||
                           Target.Memory == Space::Thread ||
                           Target.Memory == Space::Shared);
  return Same;
}

const Value *Memory::read(const Value &Address, const Type *Ty) {
  Object *Target = Address.Target;
  if (!Target || Target->isNowhere() || Ty->Volatile ||
      (Target->Aliased && Target->Born != Birth::Unknown))
    return unknown(Ty, true);
  const Contents &State = *Target->State;
  if (const Cell *Exact = cellAt(State, Address.Number, Ty))
    return Exact->Held;

  auto Rivals = llvm::to_vector(
      llvm::make_filter_range(State.Cells, [&](const Cell &Each) {
        return mayOverlap(Each, Address, Ty->Size);
      }));
  if (Rivals.empty())
    return background(*Target, State, Address.Number, Ty);
  // One allocation stands for all that a loop stored in a table of pointers.
  const Value *Held = Rivals[0].Held;
  if (Rivals.size() == 1 && Ty->Kind == TypeKind::Pointer && Held->Target &&
      Held->Target->isAllocated() && Held->Number == 0 &&
      Run.Atoms.varies(Rivals[0].Address->Number) &&
      !Run.Atoms.varies(Held->Target->Size.value_or(0)))
    return Held;
  // Whatever the pointer is, writes through it will not be seen.
  for (const Cell &Each : Rivals)
    if (Each.Held->Target && Ty->Kind == TypeKind::Pointer)
      Each.Held->Target->Aliased = true;
  return unknown(Ty, true);
}

void Memory::cover(Contents &State, int64_t Low, int64_t High) {
  if (State.Regions.size() >= MostRegions)
    std::tie(Low, High) = std::pair(INT64_MIN, INT64_MAX);
  llvm::erase_if(State.Regions, [&](Region Each) {
    return Low <= Each.Low && Each.High <= High;
  });
  State.Regions.push_back({Low, High, ++Generations});
}

void Memory::write(const Value *Address, const Type *Ty, const Value *Held) {
  Object *Target = Address->Target;
  if (!Target || Target->isNowhere())
    return;
  if (Held->Target && Target->Memory != Space::Thread)
    Held->Target->Published = true;
  Contents State{{}, Target->State->Regions};
  bool Full = Target->State->Cells.size() >= MostCells;
  for (const Cell &Each : Target->State->Cells) {
    if (!Full && !mayOverlap(Each, *Address, Ty->Size)) {
      State.Cells.push_back(Each);
    } else if (Each.Address->Number != Address->Number ||
               Each.Ty->Size > Ty->Size) {
      if (Object *Lost = Each.Held->Target;
          Lost && Lost->Born == Birth::Variable)
        Lost->Aliased = true;
      auto [Low, High] = rangeOf(*Each.Address, Each.Ty->Size);
      cover(State, Low, High);
    }
  }
  State.Cells.push_back({Address, Ty, Held});
  commit(*Target, std::move(State));
}

void Memory::forget(const Value &Address) {
  if (!Address.Target || Address.Target->isNowhere())
    return;
  Contents State = *Address.Target->State;
  llvm::erase_if(State.Cells, [&](const Cell &Each) {
    auto [Low, High] = rangeOf(*Each.Address, Each.Ty->Size);
    if (High <= Address.Low || Address.High <= Low)
      return false;
    cover(State, Low, High);
    return true;
  });
  cover(State, Address.Low, Address.High);
  commit(*Address.Target, std::move(State));
}

void Memory::forget(const Value &Address, int64_t Size) {
  Value Narrowed = Address;
  std::tie(Narrowed.Low, Narrowed.High) = rangeOf(Address, Size);
  forget(Narrowed);
}

void Memory::zero(Object &Target) {
  commit(Target, Contents{{}, {{INT64_MIN, INT64_MAX, 0}}});
}

void Memory::forgetNumbers(Object &Target) {
  Contents State = *Target.State;
  for (Cell &Each : State.Cells)
    if (!Each.Held->Target)
      Each.Held = unknown(Each.Ty, false);
  commit(Target, std::move(State));
}

void Memory::commit(Object &Target, Contents State) {
  commit(Target, &States.emplace_back(std::move(State)));
}

void Memory::commit(Object &Target, const Contents *State) {
  Trail.emplace_back(&Target, std::exchange(Target.State, State));
}

Memory::Changes Memory::changesSince(size_t Mark) const {
  Changes Result;
  for (auto [Target, Before] : llvm::drop_begin(Trail, Mark))
    if (!Target->OutOfScope)
      Result[Target] = Target->State;
  return Result;
}

void Memory::undo(size_t Mark) {
  for (; Trail.size() > Mark; Trail.pop_back())
    Trail.back().first->State = Trail.back().second;
}

Contents Memory::blend(Object &Target, const Contents &A, const Contents &B,
                       Blend How, bool Varies) {
  Contents Result{{}, A.Regions};
  for (auto [One, Other] : {std::pair(&A, &B), std::pair(&B, &A)}) {
    for (Region Each : One->Regions)
      if (!llvm::is_contained(Other->Regions, Each))
        cover(Result, Each.Low, Each.High);
    for (const Cell &Each : One->Cells) {
      const Poly &Offset = Each.Address->Number;
      const Cell *Twin = cellAt(*Other, Offset, Each.Ty);
      if (Twin && One == &B)
        continue;
      bool Shadowed =
          !Twin && llvm::any_of(Other->Cells, [&](const Cell &Rival) {
            return mayOverlap(Rival, *Each.Address, Each.Ty->Size);
          });
      // Kept as cells, these would pile up with every guarded write.
      if (Shadowed && !Each.Held->Target) {
        auto [Low, High] = rangeOf(*Each.Address, Each.Ty->Size);
        cover(Result, Low, High);
        continue;
      }
      const Value *Rival = Twin ? Twin->Held
                           : Shadowed
                               ? unknown(Each.Ty, Varies)
                               : background(Target, *Other, Offset, Each.Ty);
      const Value *Held = join(Each.Held, Rival, Each.Ty, Varies);
      bool Swapped = Held->Target && Held->Target->Aliased;
      if (How == Blend::Passes && Rival != Each.Held && !Swapped)
        Held = unknown(Each.Ty, true);
      Result.Cells.push_back({Each.Address, Each.Ty, Held});
    }
  }
  return Result;
}

void Memory::merge(size_t Mark, llvm::ArrayRef<Changes> Paths, Blend How,
                   bool Varies) {
  Changes AtMark;
  for (auto [Target, Before] : llvm::drop_begin(Trail, Mark))
    AtMark.insert({Target, Before});
  for (const Changes &Each : Paths)
    for (auto [Target, State] : Each)
      AtMark.insert({Target, Target->State});

  for (auto [Target, Before] : AtMark) {
    if (Target->OutOfScope)
      continue;
    const Contents *Merged = nullptr;
    for (const Changes &Each : Paths) {
      const Contents *State = Each.lookup(Target);
      State = State ? State : Before;
      Merged = !Merged || Merged == State
                   ? State
                   : &States.emplace_back(
                         blend(*Target, *Merged, *State, How, Varies));
    }
    if (Merged != Target->State)
      commit(*Target, Merged);
  }
}

} // namespace cudafix
