// Whether a buffer's use shows that it was allocated with the wrong size.
#include "Analysis/Origin.h"
#include "Analysis/Sizes/Twins.h"

namespace cudafix {
namespace {

/// A rounded-up grid may reach this many elements past the count.
constexpr int64_t LargestBlock = 1024;

/// The pointer that says what Buffer holds: the one that received it, an
/// element that is indexed, or the other end of a copy.
const Value *typedPointerTo(const Object &Buffer) {
  const Value *Own = Buffer.Call ? Buffer.Call->Typed : nullptr;
  // A pitched buffer's rows are found through a char pointer.
  if (Own && (!Buffer.Pitch || elementOf(Own)->Size > 1))
    return Own;
  for (const Access *Made : Buffer.Accesses)
    for (const Value *Each = Made->Address; Each; Each = Each->From[0])
      if (Each->is(NodeKind::Subscript) && Each->Expr->Ty->Size)
        return Each;
  for (const ApiCall *Call : Buffer.Calls)
    for (const Value *Each : pointersOf(*Call))
      if (const Value *Typed = typedPointer(Each))
        return Typed;
  return Own;
}

/// False also for an index that comes from data, or is too hard to bound.
bool staysWithin(const Access &Made, const Poly &Bytes, WitnessFinder &Prover) {
  Symbols &Atoms = Prover.Run.Atoms;
  std::optional<Reach> End = endOf(Made, Atoms);
  return (End && fits(Atoms.atMost(End->Extreme), Bytes)) ||
         Prover.refutes(Made, Atoms.isAtLeastZero(Made.endInRow() - Bytes - 1));
}

/// Whether the size was made a count, by a division by the element's sizeof.
bool isCountedOut(const SizeFault &Fault) {
  const Value *Source = sourceOf(Fault.Size);
  const Value *Unit =
      Source->is(Operator::Divide) ? sourceOf(Source->From[1]) : nullptr;
  return Fault.Is == Mistake::Count && Unit && Unit->is(NodeKind::SizeOf) &&
         Unit->Expr->Subject->Name == elementOf(Fault.Typed)->Name;
}

} // namespace

bool SizeFaults::proveAllocation(const Object &Buffer, SizeFault &Fault) {
  const Poly &Given = Buffer.Pitch ? Buffer.Request->Number : *Buffer.Size;
  int64_t Element = elementOf(Fault.Typed)->Size;
  auto Prove = [&](Evidence::Kind Is, const Moment *Use) {
    Fault.Prover.push_back({Is, Use->Expr, Use});
    return true;
  };

  for (const ApiCall *Call : Buffer.Calls) {
    const SizeFault *Other =
        Call->Bytes ? ofArgument(*Call, Call->Bytes) : nullptr;
    if (Other && Other->Is == Fault.Is && !Other->Prover.empty() &&
        Call->total() == Given) {
      Fault.Meant = Other->Meant;
      Fault.Measure = Other->Measure;
      Fault.Prover = Other->Prover;
      Fault.Doubtful |= Other->Doubtful;
      return true;
    }
  }
  if (!Fault.grows())
    return false;
  if (auto Asked = Run.WorkspaceLengths.find(Given);
      Asked != Run.WorkspaceLengths.end() && Fault.Is == Mistake::Count) {
    Fault.Prover.push_back({Evidence::Sized, Asked->second});
    return true;
  }
  if (const Use *Exact = useEndingAt(Buffer, Fault.Meant, Element);
      Exact && !fits(Exact->End, Given))
    return Prove(Evidence::Indexed, Exact->Made);
  for (const ApiCall *Call : Buffer.Calls)
    if (Call->Bytes && (Call->total() == Fault.Meant ||
                        llvm::any_of(pointersOf(*Call), [&](const Value *Each) {
                          return Each->Target == &Buffer && !Call->Height &&
                                 Each->Number + Call->total() == Fault.Meant;
                        })))
      return Prove(Evidence::Transferred, Call);
  for (const Use &Each : usesOf(Buffer)) {
    Poly End = Run.Atoms.atMost(Each.End);
    bool FarPast = Each.Sure >= Confidence::Likely &&
                   fits(Given * 3, End * 2 + Element * 8) &&
                   (!End.constant() || exceeds(End, Given + Element * 2));
    if (FarPast && fits(End, Fault.Meant + Element * LargestBlock))
      return Prove(Evidence::Indexed, Each.Made);
  }
  return false;
}

bool SizeFaults::typesSuffice(const Object &Buffer, const SizeFault &Fault) {
  int64_t Element = elementOf(Fault.Typed)->Size;
  if (Fault.Is == Mistake::ScaledTwice)
    return Fault.SizeOfs.size() == 2 &&
           (useEndingAt(Buffer, Fault.Meant, Element) ||
            llvm::all_of(Fault.SizeOfs,
                         [&](const Value *Each) {
                           return Each->Expr->Subject->Name ==
                                  elementOf(Fault.Typed)->Name;
                         })) &&
           llvm::all_of(usesOf(Buffer), [&](const Use &Each) {
             return fits(Each.End, Fault.Meant);
           });
  if (isCountedOut(Fault))
    return llvm::none_of(
               Buffer.Accesses,
               [&](const Access *Each) { return Each->Ty->Size < Element; }) &&
           !useEndingAt(Buffer, Fault.Given, Element);
  if (!isObviousTypeMixup(Fault))
    return false;
  // The buffer may really hold the other type, or be meant to be this size.
  int64_t Measured = Fault.SizeOfs[0]->Expr->Number;
  if (llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
        return Each->Ty->Size == Measured && elementOf(Fault.Typed)->isScalar();
      }))
    return false;
  if (Fault.grows())
    return !useEndingAt(Buffer, Fault.Size->Number, Element);
  return llvm::none_of(usesOf(Buffer),
                       [&](const Use &Each) {
                         return exceeds(Run.Atoms.atLeast(Each.End),
                                        Fault.Meant);
                       }) &&
         llvm::none_of(Buffer.Calls, [&](const ApiCall *Call) {
           return Call->Bytes && exceeds(Call->total(), Fault.Meant) &&
                  !derivesFrom(Call->Bytes, [&](const Value &Part) {
                    return Part.is(NodeKind::SizeOf) && Part.Number == Measured;
                  });
         });
}

/// The program takes the same number for a count of such elements elsewhere,
/// and nothing shows that this buffer gets by with so few bytes.
bool SizeFaults::isCountElsewhere(const Object &Buffer, SizeFault &Fault) {
  const Type *Element = elementOf(Fault.Typed);
  const ApiCall *Twin = findTwin(Fault, Run);
  if (!Twin || llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
        return Each->Ty->Size < Element->Size && Element->isScalar();
      }))
    return false;
  bool IsTyped = false, IsGivenToLibrary = false;
  for (const LibraryUse &Each : Run.LibraryUses) {
    if (Each.Pointer->Target != &Buffer)
      continue;
    const Node *Given = Each.Pointer->Expr;
    IsGivenToLibrary = true;
    IsTyped |= (Each.Reads || Each.Needs) && Given &&
               Given->Ty->Kind == TypeKind::Pointer &&
               Given->Ty->Element->Size == Element->Size;
  }
  bool IsCopiedWhole = llvm::any_of(Buffer.Calls, [&](const ApiCall *Call) {
    return Call->Bytes && Call->total() == Fault.Given;
  });
  bool IsCopiedByElement = llvm::any_of(Buffer.Calls, [&](const ApiCall *Call) {
    return isScaledAlike(Call->Bytes, Fault) && !Call->total().constant() &&
           !fits(Call->total(), Fault.Given);
  });
  bool IsOutOfSight = !IsGivenToLibrary && !IsCopiedWhole &&
                      (Buffer.Escaped || Buffer.UnseenWritesFrom) &&
                      Buffer.Accesses.empty();
  // No bound was found for some thread's index, so nothing speaks for bytes.
  bool IsIndexedFreely =
      !IsCopiedWhole && llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
        return Each->In->Grid && Each->Ty->Size == Element->Size &&
               Run.Atoms.varies(Each->Address->Number) &&
               !staysWithin(*Each, Fault.Given, Prover);
      });
  if (!IsTyped && !IsCopiedByElement && !IsOutOfSight && !IsIndexedFreely)
    return false;
  Fault.Prover.push_back({Evidence::Sized, Twin->Expr});
  Fault.Doubtful = true;
  return true;
}

void SizeFaults::judgeAllocation(const Object &Buffer, bool NeedsProof) {
  const Value *Typed = typedPointerTo(Buffer);
  const Moment *At = Buffer.Call;
  if (Buffer.Memory == Space::Shared && Typed)
    At = Typed->In->Grid;
  std::optional<SizeFault> Fault =
      At && Buffer.Size
          ? guessSizeFault(*At, Buffer.Request,
                           Buffer.Call ? Buffer.Call->Count : nullptr, Typed)
          : std::nullopt;
  if (!Fault)
    return;
  // A buffer that is also used as the type that was measured may hold that.
  if (Fault->Is == Mistake::WrongType &&
      llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
        return Each->Ty->isScalar() && elementOf(Typed)->isScalar() &&
               Each->Ty->Name == Fault->SizeOfs[0]->Expr->Subject->Name;
      }))
    return;
  // Inline PTX can ask how much shared memory the kernel was given.
  Fault->Doubtful = Buffer.Memory == Space::Shared && Typed->In->Grid &&
                    Typed->In->Grid->PartlyHidden;
  Fault->Allocated = &Buffer;
  if (proveAllocation(Buffer, *Fault) ||
      (!NeedsProof && Buffer.Call &&
       (typesSuffice(Buffer, *Fault) || isCountElsewhere(Buffer, *Fault))))
    add(*Fault);
}

} // namespace cudafix
