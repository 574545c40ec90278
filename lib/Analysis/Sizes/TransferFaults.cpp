// Whether a copy, set or prefetch is given the wrong size or pitch.
#include "Analysis/Origin.h"
#include "Analysis/OverrunSearch.h"
#include "Analysis/Sizes/Parts.h"
#include "Analysis/Sizes/Twins.h"

namespace cudafix {
namespace {

/// The numbers that Size chooses between: both of `a < b ? a : b` and of
/// `min(a, b)`.
std::vector<Poly> alternativesOf(const Value *Size) {
  std::vector<Poly> Numbers;
  const Value *Source = sourceOf(Size);
  if ((Source->is(NodeKind::Conditional) || Source->is(NodeKind::Call)) &&
      Source->From[1])
    Numbers.insert(Numbers.end(),
                   {Source->From[0]->Number, Source->From[1]->Number});
  return Numbers;
}

/// Each place that a pointer of the call may point at, and when it does. A
/// buffer that is made on first use is one of several.
std::vector<std::pair<Value, Poly>> targetsOf(const ApiCall &Call) {
  std::vector<std::pair<Value, Poly>> All;
  for (const Value *Pointer : pointersOf(Call)) {
    All.emplace_back(*Pointer, 1);
    if (Pointer->Target && !Pointer->Target->Size)
      for (const auto &[When, Option] : Pointer->Target->Alternatives)
        All.emplace_back(Value{.Number = Pointer->Number + Option->Number,
                               .Target = Option->Target},
                         When);
  }
  return All;
}

/// Whether the buffers at both ends were sized by the same named constants
/// times a sizeof. A 4 among those is part of the count, then.
bool isNamedCount(const ApiCall &Call, const SizeFault &Fault) {
  auto IsIn = [](const Value *Factor, const Value *Request) {
    return llvm::any_of(factorsOf(Request), [&](const Value *Other) {
      return Other->Expr == Factor->Expr ||
             (Factor->Expr && Factor->Expr->is(NodeForm::Named) &&
              Other->is(NodeKind::Constant) && Other->Number == Factor->Number);
    });
  };
  return llvm::all_of(pointersOf(Call), [&](const Value *Pointer) {
    const Object *Buffer = Pointer->Target;
    return Buffer && Buffer->Request && Buffer->Size == Fault.Meant &&
           llvm::all_of(factorsOf(Fault.Size), [&](const Value *Factor) {
             return IsIn(Factor, Buffer->Request);
           });
  });
}

/// The call that gave Size, if it is the length of a vector of more than bytes.
const Node *lengthQueryFor(const Value *Size) {
  for (; Size; Size = passedOn(Size))
    if (const Function *Method =
            Size->is(NodeKind::Call) ? Size->Expr->Callee : nullptr;
        Method && Method->Name == "size" && Method->Owner &&
        Method->Owner->Model == Container::Vector)
      return Method->Owner->Element->Size > 1 ? Size->Expr : nullptr;
  return nullptr;
}

/// Whether that many bytes fit into the buffer, at one round size. The bytes of
/// a bit mask do not, once they are taken for words.
bool fitsAtRoundSize(const Poly &Bytes, const Poly &Room, Symbols &Atoms) {
  constexpr int64_t RoundSize = 1024;
  Substitution Sample;
  Atoms.anyLeaf(Room, [&](Atom Each) {
    Sample[Each] = RoundSize;
    return false;
  });
  return Atoms.substitute(Room - Bytes, Sample).constant() >= 0;
}

/// The allocation of either end, if the size is the area of a part of it: a
/// product of numbers that come from those which count its elements.
const Node *wholeOfArea(const ApiCall &Call, const SizeFault &Fault,
                        Symbols &Atoms) {
  std::vector<const Value *> Sides = factorsOf(Fault.Size);
  if (Sides.size() < 2 || pointersOf(Call).size() < 2 ||
      llvm::any_of(Sides, [](const Value *Side) {
        return Side->Number.constant().has_value();
      }))
    return nullptr;
  for (const Value *Pointer : pointersOf(Call)) {
    const Object *Buffer = Pointer->Target;
    if (Buffer && !Buffer->Alternatives.empty())
      Buffer = Buffer->Alternatives[0].Pointer->Target;
    if (Buffer && Buffer->Call && Buffer->Size &&
        isScaledAlike(Buffer->Request, Fault) &&
        fitsAtRoundSize(Fault.Meant, *Buffer->Size, Atoms))
      return Buffer->Call->Expr;
  }
  return nullptr;
}

/// A wrapper that only passes its size on is not where that size is given.
const Node *originOf(const Object &Buffer, const ApiCall &Call) {
  const Node *Origin = Buffer.Made.Expr ? Buffer.Made.Expr : Call.Expr;
  for (const Value *Size = Buffer.Request; Size && argumentFor(Size);) {
    Size = argumentFor(Size);
    Origin = Size->Expr->Where ? Size->Expr : Origin;
  }
  return Origin;
}

} // namespace

std::optional<Poly> SizeFaults::room(const ApiCall &Call,
                                     const Value *Pointer) const {
  const Object *Buffer = Pointer->Target;
  std::optional<Poly> Size = Buffer ? sizeMeant(*Buffer) : std::nullopt;
  if (!Size || addressOfHandle(Pointer) ||
      (Buffer->Pitch && (!Call.Height || Pointer->Number != 0)))
    return std::nullopt;
  if (Call.Height && !Buffer->Pitch)
    return Size->dividedBy(Call.Height->Number);
  bool IsSymbol = Call.Offset && Buffer->Kind == ObjectKind::Variable &&
                  Buffer->Memory != Space::Host;
  // The address of a symbol given in its place is another rule's fault.
  if (Call.Offset && Buffer->Kind == ObjectKind::Temporary)
    return std::nullopt;
  return *Size - Pointer->Number - (IsSymbol ? Call.Offset->Number : 0);
}

const Object *SizeFaults::overrun(const ApiCall &Call,
                                  const Poly &Bytes) const {
  for (const Value *Pointer : pointersOf(Call)) {
    std::optional<Poly> Room = room(Call, Pointer);
    if (!Room)
      continue;
    std::optional<Reach> BoundClaim = highest(Bytes - *Room, Call, Run.Atoms);
    bool Varies = Run.Atoms.varies(Bytes) || Run.Atoms.varies(*Room);
    if (Varies ? BoundClaim && BoundClaim->Sure == Confidence::Certain &&
                     BoundClaim->Extreme.constant() > 0
               : exceeds(Bytes, *Room))
      return Pointer->Target;
  }
  return nullptr;
}

bool SizeFaults::proveTransfer(const ApiCall &Call, SizeFault &Fault) {
  int64_t Element = elementOf(Fault.Typed)->Size;
  auto Prove = [&](Evidence::Kind Is, const Node *Where, const Object *Buffer) {
    Fault.Prover.push_back({Is, Where});
    Fault.Measure = Buffer;
    return true;
  };
  if (Fault.Is != Mistake::PointerForBuffer && !Fault.grows()) {
    const Object *Overrun = overrun(Call, Call.total());
    return Overrun && !overrun(Call, Fault.Meant) &&
           Prove(Evidence::Sized, originOf(*Overrun, Call), Overrun);
  }

  std::vector<Poly> Meant{Fault.Meant};
  if (Fault.Is == Mistake::Count)
    for (const Poly &Each : alternativesOf(Fault.Size))
      Meant.push_back(Each * Element);
  for (const Value *Pointer : pointersOf(Call)) {
    const Object *Buffer = Pointer->Target;
    std::optional<Poly> Room = room(Call, Pointer);
    if (!Buffer || !Room)
      continue;
    const SizeFault *Own = ofAllocation(*Buffer);
    // A buffer that is filled exactly was sized the same way, rightly or not.
    if (*Room == Call.total() && !Own && Buffer->Allocator != Family::Device &&
        Buffer->Allocator != Family::Malloc &&
        Buffer->Allocator != Family::Pinned)
      return false;
    if (*Room == Call.total() && Buffer->Request &&
        !guessSizeFault(Call, Buffer->Request, nullptr, Fault.Typed))
      return false;
  }
  for (const Value *Pointer : pointersOf(Call)) {
    const Object *Buffer = Pointer->Target;
    if (!Buffer || Buffer->isNowhere())
      continue;
    std::optional<Poly> Room = room(Call, Pointer);
    if (Fault.Is == Mistake::PointerForBuffer) {
      if (!Room || Pointer->Number != 0 || fits(*Room, Call.total()))
        continue;
      Fault.Meant = *Room;
      return Prove(Evidence::Sized, originOf(*Buffer, Call), Buffer);
    }
    const SizeFault *Own = ofAllocation(*Buffer);
    // With literals alone, a quarter of a buffer may well be what is wanted.
    bool Coincidence =
        hasLiteralScale(Fault) && !Own && !isNamedCount(Call, Fault);
    if (Room && llvm::is_contained(Meant, *Room) && !Coincidence)
      return Prove(Evidence::Sized, originOf(*Buffer, Call), Buffer);
    // One chunk of many: others of its kind are moved in bytes, or lie that far
    // apart.
    for (const ApiCall *Other : Buffer->Calls)
      if (Other->Bytes && Other->total() == Fault.Meant && !Coincidence &&
          (Other->Along == Call.Along || !Call.total().constant()) &&
          llvm::any_of(pointersOf(*Other), [&](const Value *Each) {
            return Each->Target == Buffer && Each->Number == Pointer->Number;
          }))
        return Prove(Evidence::Transferred, Other->Expr, nullptr);
    if (!Coincidence && Pointer->Number.anyAtom([&](Atom Each) {
          return Run.Atoms.isRanged(Each) && Call.total() != 1 &&
                 Pointer->Expr &&
                 Pointer->Number.coefficient(Each) == Fault.Meant;
        }) &&
        Fault.Is == Mistake::Count)
      return Prove(Evidence::Sized, Pointer->Expr, nullptr);
    const Use *Read =
        Call.Height || Coincidence || Pointer != Call.Destination
            ? nullptr
            : useEndingAt(*Buffer, Pointer->Number + Fault.Meant, Element);
    if (Read && !Read->Made->Writes && Read->Made->Order > Call.Order &&
        Run.Atoms.varies(Read->Made->Address->Number))
      return Prove(Evidence::Indexed, Read->Made->Expr, nullptr);
  }
  for (const Value *Pitch : {Call.DestinationPitch, Call.SourcePitch})
    if (Pitch && Pitch->Number == Fault.Meant && Pitch->Expr &&
        !hasLiteralScale(Fault))
      return Prove(Evidence::Sized, Pitch->Expr, nullptr);
  return false;
}

/// The buffer's size was lost, but the text that allocates it is still there,
/// or the size is that of a vector.
bool SizeFaults::proveByTwin(const ApiCall &Call, SizeFault &Fault) {
  for (const Value *Pointer : pointersOf(Call)) {
    std::optional<Poly> Room = room(Call, Pointer);
    if (Pointer->Number != 0 || Room == Call.total() || Call.Height)
      return false;
  }
  for (const Value *Pointer : pointersOf(Call))
    if (const ApiCall *Twin = findTwin(Fault, Run, Pointer)) {
      Fault.Prover.push_back({Evidence::Sized, Twin->Expr});
      return Fault.Doubtful = true;
    }
  if (Fault.Is != Mistake::Count)
    return false;
  const Node *Length = lengthQueryFor(Fault.Size);
  if (!Length)
    Length = wholeOfArea(Call, Fault, Run.Atoms);
  if (Length) {
    Fault.Prover.push_back({Evidence::Sized, Length});
    Fault.Doubtful = true;
  }
  return Length;
}

void SizeFaults::judgePitch(const ApiCall &Call, const Value *Pitch,
                            const Value *Pointer) {
  if (!Pitch || !Pointer || ofArgument(Call, Pitch))
    return;
  const SizeFault *Width = ofArgument(Call, Call.Bytes);
  std::optional<SizeFault> Fault =
      guessSizeFault(Call, Pitch, nullptr, typedPointer(Pointer));
  const Poly &Row = Width ? Width->Meant : Call.Bytes->Number;
  // No row can be wider than its pitch.
  if (Fault && exceeds(Row, Pitch->Number) && fits(Row, Fault->Meant) &&
      Call.Bytes->Expr) {
    Fault->Prover.push_back({Evidence::Sized, Call.Bytes->Expr});
    add(*Fault);
  }
}

/// A clear through one type of a buffer that was made, and is only used, as
/// records of another.
std::optional<SizeFault> SizeFaults::recordsUnderCast(const ApiCall &Call) {
  const Object *Buffer = Call.Entry->Does == Effect::Fill && Call.Destination
                             ? Call.Destination->Target
                             : nullptr;
  const Value *Record = nullptr;
  if (!Buffer || Buffer->Accesses.empty() || Call.Count)
    return std::nullopt;
  for (const Access *Each : Buffer->Accesses) {
    Record = Each->Address;
    while (Record->is(NodeKind::Member))
      Record = Record->From[0];
    if (!Record->is(NodeKind::Subscript) ||
        Record->Expr->Ty->Kind != TypeKind::Record)
      return std::nullopt;
  }
  std::optional<SizeFault> Fault =
      guessSizeFault(Call, Call.Bytes, nullptr, Record);
  if (!Fault || Fault->Is != Mistake::WrongType ||
      Fault->Size->Number == Fault->SizeOfs[0]->Number || Call.Height)
    return std::nullopt;
  Fault->Doubtful = true;
  return Fault;
}

/// Overruns that algebra cannot see: too many rows, or sizes rounded apart.
void SizeFaults::judgeOverrun(const ApiCall &Call) {
  auto Rows = [](const ApiCall &Each) {
    return Each.Height->Number * (Each.Depth ? Each.Depth->Number : 1);
  };
  for (const auto &[Pointer, When] : targetsOf(Call)) {
    const Object *Buffer = Pointer.Target;
    std::optional<Poly> Room = room(Call, &Pointer);
    if (!Room || ofAllocation(*Buffer))
      continue;
    std::optional<Witness> Seen;
    if (Call.Height && Buffer->Pitch &&
        exceeds(Rows(Call), Rows(*Buffer->Call)))
      Seen = Prover.find(&Call, When);
    std::vector<Poly> Uneven = unevenCounts(Call.total(), Run.Atoms);
    if (!Seen && !Call.Height && !fits(Call.total(), *Room) &&
        !Uneven.empty()) {
      Poly Copies = Run.Atoms.isAtLeastZero(Call.total() - 1);
      Seen = findOverrun({Call,
                          Call.total(),
                          *Room,
                          Uneven,
                          {Call.total(), *Room},
                          {When, Copies}},
                         Prover);
    }
    if (Seen)
      return add({.Is = Mistake::TooLarge,
                  .At = &Call,
                  .Size = Call.Bytes,
                  .Given = Call.total(),
                  .Meant = Call.total(),
                  .Measure = Buffer,
                  .Prover = {{Evidence::Sized, originOf(*Buffer, Call)}},
                  .Seen = Seen});
  }
}

void SizeFaults::judgeTransfer(const ApiCall &Call, bool NeedsProof) {
  auto Pointers = pointersOf(Call);
  std::vector<SizeFault> Suspects;
  size_t Typed = 0;
  for (const Value *Each : Pointers) {
    if (addressOfHandle(Each))
      return;
    Typed += typedPointer(Each) != nullptr;
    if (auto Fault =
            guessSizeFault(Call, Call.Bytes, nullptr, typedPointer(Each));
        Fault && !Call.Count && !isDeliberatePart(Call, *Fault, Prover))
      Suspects.push_back(*Fault);
  }
  // A size that suits the type at either end is in bytes, unless that end is a
  // buffer of bytes that was made to hold all of the other.
  bool FillsBytes =
      Suspects.size() == 1 && Suspects[0].Is == Mistake::Count &&
      llvm::all_of(Pointers, [&](const Value *Each) {
        return Each->Number == 0 &&
               (room(Call, Each) == Suspects[0].Meant ||
                (!NeedsProof && findTwin(Suspects[0], Run, Each)));
      });
  if (Suspects.size() < Typed && FillsBytes)
    Suspects[0].Doubtful = true;
  else if (Suspects.size() < Typed)
    Suspects.clear();

  if (std::optional<SizeFault> Records =
          Suspects.empty() ? recordsUnderCast(Call) : std::nullopt)
    Suspects.push_back(*Records);
  // A plain variable names its type better than an expression does.
  if (Suspects.size() == 2 && (Suspects[0].Typed->is(NodeKind::Call) ||
                               (!variableRead(Suspects[0].Typed->Expr) &&
                                variableRead(Suspects[1].Typed->Expr) &&
                                elementOf(Suspects[0].Typed)->Name ==
                                    elementOf(Suspects[1].Typed)->Name)))
    std::swap(Suspects[0], Suspects[1]);

  if (!ofArgument(Call, Call.Bytes)) {
    auto Proved = llvm::find_if(Suspects, [&](SizeFault &Each) {
      return proveTransfer(Call, Each) ||
             (!NeedsProof && proveByTwin(Call, Each));
    });
    const Object *Overrun = NeedsProof ? nullptr : overrun(Call, Call.total());
    if (Proved != Suspects.end()) {
      Proved->Doubtful |= Proved->grows() && mayBeDeliberatePart(Call, *Proved);
      add(*Proved);
    } else if (Overrun && Call.Bytes->Expr)
      add({.Is = Mistake::TooLarge,
           .At = &Call,
           .Size = Call.Bytes,
           .Given = Call.total(),
           .Meant = Call.total(),
           .Measure = Overrun,
           .Prover = {{Evidence::Sized, originOf(*Overrun, Call)}}});
    else if (!NeedsProof && !Suspects.empty() &&
             llvm::all_of(Suspects,
                          [&](const SizeFault &Each) {
                            return isObviousTypeMixup(Each) &&
                                   Each.Meant == Suspects[0].Meant;
                          }) &&
             llvm::none_of(Pointers, [&](const Value *Each) {
               return room(Call, Each) == Call.total() &&
                      !ofAllocation(*Each->Target);
             }))
      add(Suspects[0]);
    else if (!NeedsProof && Call.Bytes->Expr)
      judgeOverrun(Call);
  }
  judgePitch(Call, Call.DestinationPitch, Call.Destination);
  judgePitch(Call, Call.SourcePitch, Call.Source);
}

} // namespace cudafix
