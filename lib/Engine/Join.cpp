// Where paths meet, a value that differs becomes a choice by their condition.

#include "Engine/Memory.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

constexpr size_t MaxAlternatives = 8, MaxKernels = 12;

bool isNull(const Value &Pointer) {
  return Pointer.Number == 0 &&
         (!Pointer.Target || Pointer.Target->Kind == ObjectKind::Null);
}

} // namespace

const Value *Memory::joinFunctions(const Poly &Test, const Value *Then,
                                   const Value *Else, const Type *Ty) {
  const Value *Any = unknown(
      Ty,
      {true, Atoms.lose(Then->Expr,
                        "the function that is called depends on the path")});
  std::vector<std::pair<Poly, const Function *>> All;
  for (const auto &[Given, Holds] :
       {std::pair(Then, Test), std::pair(Else, 1 - Test)}) {
    size_t Before = All.size();
    for (const auto &[When, Kernel] : functionsIn(*Given))
      All.emplace_back(Atoms.both(Holds, When), Kernel);
    if (Given->Callee && Given->Callee->Runs == Side::Kernel)
      All.emplace_back(Holds, Given->Callee);
    // No correct program launches a null pointer.
    if (All.size() == Before && (Given->Callee || !isNull(*Given)))
      return Any;
  }
  if (Any->Target && All.size() <= MaxKernels)
    KernelChoices[Any->Target] = std::move(All);
  return Any;
}

const Value *Memory::joinTargets(const Poly &Test, const Value *Then,
                                 const Value *Else, const Type *Ty) {
  std::vector<Alternative> All;
  for (const auto &[Given, Holds] :
       {std::pair(Then, Test), std::pair(Else, 1 - Test)}) {
    std::vector<Alternative> Own = Given->Target->Alternatives;
    for (Alternative &Each : Own)
      Each = {Atoms.both(Holds, Each.When), resolve(*Given, Each)};
    if (Own.empty())
      Own = {{Holds, Given}};
    for (const Alternative &Each : Own) {
      auto Same = llvm::find_if(All, [&](const Alternative &Known) {
        return areSame(*Known.Pointer, *Each.Pointer);
      });
      if (Same != All.end())
        Same->When = Atoms.either(Same->When, Each.When);
      else if (Each.When != 0)
        All.push_back(Each);
    }
  }
  if (All.size() == 1)
    return All[0].Pointer;
  bool TooMany = All.size() > MaxAlternatives;
  for (const Alternative &Each : All)
    if (const Value &Option = *Each.Pointer;
        Ty->isScalar() &&
        (TooMany || Option.Target->Memory == Space::DeviceHeap))
      Option.Target->alias(Option.Low, Option.High);
  if (TooMany || All.empty())
    return unknown(
        Ty, {true, Atoms.lose(Then->Expr,
                              "the pointer may point at too many things")});
  return pointerTo(oneOf(std::move(All)));
}

Object *Memory::oneOf(std::vector<Alternative> All) {
  Object *Either = createGiven(ObjectKind::Unknown);
  const Object &First = *All[0].Pointer->Target;
  auto Agree = [&](auto Member) {
    return llvm::all_of(All, [&](const Alternative &Each) {
      return Each.Pointer->Target->*Member == First.*Member;
    });
  };
  if (Agree(&Object::Memory))
    Either->Memory = First.Memory;
  if (Agree(&Object::Size) && !First.Pitch &&
      llvm::all_of(All, [](const Alternative &Each) {
        return Each.Pointer->Number == 0;
      })) {
    Either->Size = First.Size;
    Either->Allocator =
        Agree(&Object::Allocator) ? First.Allocator : Family::None;
  }
  Either->Alternatives = std::move(All);
  return Either;
}

const Value *Memory::narrow(const Value &Pointer, unsigned Possible) {
  Object *Wide = Pointer.Target;
  Object *&Narrow = Narrowed[{Wide, Possible}];
  if (!Narrow) {
    std::vector<Alternative> Left;
    for (auto [Index, Each] : llvm::enumerate(Wide->Alternatives))
      if (Possible >> Index & 1)
        Left.push_back(Each);
    Narrow = oneOf(std::move(Left));
    // Uses of one pointer are best kept on one object.
    if (Narrow->Memory == Wide->Memory && Narrow->Size == Wide->Size)
      Narrow = Wide;
  }
  Value Result = Pointer;
  Result.Target = Narrow;
  return Narrow == Wide ? &Pointer : keep(Result);
}

const Value *Memory::join(const Poly &Test, const Value *Then,
                          const Value *Else, const Type *Ty) {
  if (!Test.constant() && Then->UnsetWhen != Else->UnsetWhen &&
      areSame(*Then, *Else)) {
    Value Either = Else->MaybeNull ? *Else : *Then;
    Either.UnsetWhen = nullptr;
    return keep(Either);
  }
  if (Test.constant() || areSame(*Then, *Else))
    return Test == 0 || (Test != 1 && Else->MaybeNull) ? Else : Then;
  // To use a value that is unset is a fault of its own, so the other one
  // stands.
  if (Then->Uninitialised || Else->Uninitialised) {
    Value Kept = Then->Uninitialised ? *Else : *Then;
    Kept.MaybeNull = true;
    if (Kept.Target && !Kept.Uninitialised)
      Kept.UnsetWhen =
          keep({Atoms.either(Then->Uninitialised ? Test : 1 - Test,
                             Kept.UnsetWhen ? Kept.UnsetWhen->Number : 0)});
    return keep(Kept);
  }
  if (Then->Callee || Else->Callee || KernelChoices.contains(Then->Target) ||
      KernelChoices.contains(Else->Target))
    return joinFunctions(Test, Then, Else, Ty);
  if (!Then->Target && !Else->Target) {
    if (Then->Number == Data->Number || Else->Number == Data->Number)
      return Data;
    return keep({.Number = Atoms.choose(Test, Then->Number, Else->Number),
                 .From = {Then, Else}});
  }
  Value Result;
  if (isNull(*Then) || isNull(*Else)) {
    Result = isNull(*Then) ? *Else : *Then;
  } else if (!Then->Target || !Else->Target) {
    (Then->Target ? Then : Else)->Target->alias();
    return unknown(Ty, {true});
  } else if (Then->Target == Else->Target) {
    Result = *Then;
    if (Then->Number != Else->Number)
      Result = {.Number = Atoms.choose(Test, Then->Number, Else->Number),
                .Target = Then->Target,
                .Low = std::min(Then->Low, Else->Low),
                .High = std::max(Then->High, Else->High)};
  } else {
    Result = *joinTargets(Test, Then, Else, Ty);
  }
  Result.UnsetWhen = nullptr;
  Poly NonNullWhen = Atoms.choose(Test, truth(*Then), truth(*Else));
  Result.NonNullWhen = NonNullWhen == 1 ? nullptr : keep({NonNullWhen});
  Result.MaybeNull = Result.NonNullWhen || Then->MaybeNull || Else->MaybeNull;
  return keep(Result);
}

Contents Memory::join(Object &Target, const Poly &Test, const Contents &Then,
                      const Contents &Else) {
  Contents Result{{}, Then.Regions};
  for (auto [One, Other] : {std::pair(&Then, &Else), std::pair(&Else, &Then)}) {
    for (Region Each : One->Regions) {
      if (llvm::is_contained(Other->Regions, Each))
        continue;
      Each.Known.Varies |= Atoms.varies(Test);
      Result.cover(freshRegion(Each.Bytes, Each.Known));
    }
    for (const Cell &Each : One->Cells) {
      // The paths share most cells, and mostly in the same order.
      size_t Index = &Each - One->Cells.data();
      const Cell *Twin = Index < Other->Cells.size() &&
                                 Other->Cells[Index].Address == Each.Address &&
                                 Other->Cells[Index].Ty == Each.Ty
                             ? &Other->Cells[Index]
                             : Other->cellAt(Each.Address->Number, Each.Ty);
      if (Twin && One == &Else)
        continue;
      bool Shadowed =
          !Twin && llvm::any_of(Other->Cells, [&](const Cell &Rival) {
            return mayOverlap(Rival, *Each.Address, Each.Ty->Size);
          });
      // Kept as cells, these would pile up with every guarded write.
      if (!Twin && !Each.Held->Target &&
          (Shadowed || !Each.Address->Number.constant())) {
        Result.cover(freshRegion(
            rangeOf(Each),
            {Atoms.varies(Test) || Atoms.varies(Each.Address->Number)}));
        continue;
      }
      const Value *Rival =
          Twin       ? Twin->Held
          : Shadowed ? unknown(Each.Ty, {true})
                     : unwrittenValue(Target, *Other, *Each.Address, Each.Ty);
      Result.Cells.push_back({Each.Address, Each.Ty,
                              One == &Then
                                  ? join(Test, Each.Held, Rival, Each.Ty)
                                  : join(Test, Rival, Each.Held, Each.Ty)});
    }
  }
  return Result;
}

std::vector<Object *> Memory::join(const Poly &Test, const Snapshot &Other) {
  std::vector<Object *> Joined;
  for (auto [Target, Mine, Theirs] : changesFrom(Other)) {
    if (Mine)
      Joined.push_back(Target);
    set(*Target, Mine
                     ? &States.emplace_back(join(*Target, Test, *Theirs, *Mine))
                     : Theirs);
  }
  return Joined;
}

} // namespace cudafix
