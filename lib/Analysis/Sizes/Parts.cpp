#include "Analysis/Sizes/Parts.h"
#include "Analysis/Origin.h"
#include "Analysis/Reach.h"

namespace cudafix {
namespace {

bool startsWith(const Type *Whole, const Type *Part) {
  const Type *First = Whole->Kind == TypeKind::Array ? Whole->Element
                      : Whole->Fields.empty()        ? nullptr
                                                     : Whole->Fields[0]->Ty;
  return First && (First->Name == Part->Name || startsWith(First, Part));
}

/// A literal that a variable or a member starts with is its own quantity.
bool isUnnamedLiteral(const Value *Given) {
  if (!Given->is(NodeKind::Constant))
    return false;
  const Node *User = consumerOf(*Given->Expr);
  return User && !User->is(NodeKind::Declare) && !User->is(NodeKind::Part);
}

/// Whether the two numbers are the same one, and not just equal.
bool shareOrigin(const Value *A, const Value *B) {
  return A->Number == B->Number &&
         (A->Expr == B->Expr || !A->Number.constant() ||
          (isUnnamedLiteral(A) && B->is(NodeKind::Constant)));
}

bool staysBefore(const Poly &End, const Access &Made, WitnessFinder &Prover) {
  Symbols &Atoms = Prover.Run.Atoms;
  return Atoms.rangeOf(End - Made.endInRow()).Low >= 0 ||
         (End.constant() &&
          Prover.refutes(Made, Atoms.isAtLeastZero(Made.endInRow() - End - 1)));
}

/// Whether a kernel's access goes as far as End, and no further.
bool fillsUpTo(const Poly &End, const Access &Made, WitnessFinder &Prover) {
  Symbols &Atoms = Prover.Run.Atoms;
  if (!Made.In->OnDevice || !Atoms.varies(Made.Address->Number))
    return false;
  if (int64_t Slack = Atoms.rangeOf(End - Made.endInRow()).Low; Slack >= 0)
    return Slack == 0;
  if (std::optional<Reach> Far = highest(Made.endInRow(), Made, Atoms))
    if (auto Slack = (End - Atoms.atMost(Far->Extreme)).constant();
        Slack && Far->Sure == Confidence::Certain)
      return Slack == 0;
  return staysBefore(End, Made, Prover) &&
         !Prover.refutes(Made, Atoms.isZero(Made.endInRow() - End));
}

/// Whether the buffer has just this size, and kernels keep inside it.
bool isAllThatIsUsed(const Object &Buffer, const Poly &Bytes,
                     WitnessFinder &Prover) {
  auto Fills = [&](const Access *Each) {
    return fillsUpTo(Bytes, *Each, Prover);
  };
  return (Buffer.Pitch ? Buffer.Request->Number : Buffer.Size) == Bytes &&
         llvm::all_of(Buffer.Accesses,
                      [&](const Access *Each) {
                        return Fills(Each) || staysBefore(Bytes, *Each, Prover);
                      }) &&
         llvm::any_of(Buffer.Accesses, Fills);
}

/// Whether a kernel uses just this much of the buffer, byte by byte.
bool isUsedAsBytes(const Value &Pointer, const Poly &Bytes,
                   WitnessFinder &Prover) {
  return llvm::any_of(Pointer.Target->Accesses, [&](const Access *Each) {
    return Each->Ty->Size == 1 &&
           fillsUpTo(Pointer.Number + Bytes, *Each, Prover);
  });
}

/// Whether the bytes are all of an array that is a member of a struct.
bool fillsMemberArray(const Value &Pointer, const Poly &Bytes) {
  const Value *Source = sourceOf(&Pointer);
  return Source->is(NodeKind::Member) &&
         Source->Expr->Ty->Kind == TypeKind::Array &&
         Bytes == Poly(Source->Expr->Ty->Size);
}

bool isContinued(const ApiCall &Call, const Value &Pointer,
                 const Symbols &Atoms) {
  return llvm::any_of(Pointer.Target->Calls, [&](const ApiCall *Other) {
    return Other->Entry->Does == Call.Entry->Does &&
           llvm::any_of(pointersOf(*Other), [&](const Value *Each) {
             std::optional<Reach> First =
                 Each->Target == Pointer.Target
                     ? lowest(Each->Number, *Other, Atoms)
                     : std::nullopt;
             return First && First->Extreme == Pointer.Number + Call.total();
           });
  });
}

/// Whether the buffer was just written whole. A second whole write would waste
/// the first, so this one is a patch.
bool patchesFreshContents(const ApiCall &Call) {
  const Object *Buffer = Call.Destination ? Call.Destination->Target : nullptr;
  if (!Buffer || !Buffer->Size)
    return false;
  const auto Own = llvm::find(Buffer->Calls, &Call);
  if (Own == Buffer->Calls.begin() || Own == Buffer->Calls.end())
    return false;
  const ApiCall &Before = **std::prev(Own);
  // A clear to zero is often written out of habit, before a whole upload.
  bool IsHabit =
      Before.Entry->Does == Effect::Fill && Before.fillValue()->Number == 0;
  return Before.Destination && Before.Destination->Target == Buffer &&
         Before.Bytes && !IsHabit && Before.total() == *Buffer->Size &&
         Before.Along == Call.Along &&
         llvm::none_of(Buffer->Accesses, [&](const Access *Each) {
           return Each->Order > Before.Order && Each->Order < Call.Order;
         });
}

/// Whether an earlier fill or a kernel has set the buffer, so that what this
/// fill leaves may be meant to stay.
bool refillsPart(const ApiCall &Call) {
  if (Call.Entry->Does != Effect::Fill || !Call.Destination ||
      !Call.Destination->Target)
    return false;
  const Object &Buffer = *Call.Destination->Target;
  return llvm::any_of(Buffer.Calls,
                      [&](const ApiCall *Other) {
                        return Other->Order < Call.Order &&
                               Other->Entry->Does == Effect::Fill &&
                               Other->Bytes && Other->total() == Buffer.Size;
                      }) ||
         llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
           return Each->Writes && Each->In->OnDevice &&
                  Each->Order < Call.Order;
         });
}

/// Whether just what this call brought is then copied on, by a size in bytes.
bool isPassedOnAsBytes(const ApiCall &Call) {
  const Object *Buffer = Call.Destination ? Call.Destination->Target : nullptr;
  return Buffer && llvm::any_of(Buffer->Calls, [&](const ApiCall *Other) {
           return Other->Order > Call.Order && Other->Source &&
                  Other->Source->Target == Buffer && Other->Bytes &&
                  Other->total() == Call.total() && isInBytes(Other->Bytes) &&
                  sourceOf(Other->Bytes) != sourceOf(Call.Bytes);
         });
}

bool derivesFromCount(const Value *Size, const Object &Buffer) {
  return !Buffer.Request ||
         llvm::any_of(factorsOf(Size), [&](const Value *Factor) {
           return !Factor->is(NodeKind::SizeOf) &&
                  derivesFrom(Factor, [&](const Value &Mine) {
                    return derivesFrom(Buffer.Request,
                                       [&](const Value &Theirs) {
                                         return !passedOn(&Mine) &&
                                                shareOrigin(&Mine, &Theirs);
                                       });
                  });
         });
}

/// Whether the buffer was sized by another constant of the same value.
bool merelyEqualsCount(const Value *Size, const Object &Buffer) {
  return Buffer.Request && Size->Number.constant() &&
         !derivesFromCount(Size, Buffer) &&
         llvm::any_of(factorsOf(Buffer.Request), [&](const Value *Factor) {
           return Factor->Number == Size->Number &&
                  !Factor->is(NodeKind::SizeOf);
         });
}

/// Whether the size is a constant with a name of its own, which went into
/// the size of neither end.
bool isOwnQuantity(const ApiCall &Call) {
  const Value *Source = sourceOf(Call.Bytes);
  return Source != uncast(Call.Bytes) && Source->is(NodeKind::Constant) &&
         !Source->Expr->is(NodeForm::Named) && !isUnnamedLiteral(Source) &&
         llvm::all_of(pointersOf(Call), [&](const Value *Each) {
           return Each->Target &&
                  !derivesFromCount(Call.Bytes, *Each->Target) &&
                  llvm::none_of(Each->Target->Calls, [&](const ApiCall *Other) {
                    return Other->Bytes && isInBytes(Other->Bytes) &&
                           llvm::is_contained(factorsOf(Other->Bytes), Source);
                  });
         });
}

} // namespace

bool isDeliberatePart(const ApiCall &Call, const SizeFault &Fault,
                      WitnessFinder &Prover) {
  const Symbols &Atoms = Prover.Run.Atoms;
  if (!Fault.grows())
    return false;
  for (const Value *Each : pointersOf(Call))
    if (Each->Target && (isAllThatIsUsed(*Each->Target, Call.total(), Prover) ||
                         isContinued(Call, *Each, Atoms) ||
                         (Fault.Is == Mistake::Count &&
                          (isUsedAsBytes(*Each, Call.total(), Prover) ||
                           fillsMemberArray(*Each, Call.total())))))
      return true;
  if (Fault.Is == Mistake::Count && isOwnQuantity(Call))
    return true;
  // One byte of 1 makes a small number, and more of them a different one.
  if (Call.Entry->Does == Effect::Fill && Call.total() == 1 &&
      Call.fillValue()->Number.constant() > 0)
    return true;
  // A column of bytes, one from each element.
  if (Call.Height && Call.DestinationPitch &&
      Call.DestinationPitch->Number == Poly(elementOf(Fault.Typed)->Size))
    return true;
  if (Fault.Is == Mistake::WrongType &&
      Fault.Size->Number == Fault.SizeOfs[0]->Number &&
      (Call.Height ||
       startsWith(elementOf(Fault.Typed), Fault.SizeOfs[0]->Expr->Subject)))
    return true;
  return llvm::any_of(factorsOf(Fault.Size), [&](const Value *Factor) {
    return (Factor->is(Operator::Divide) || Factor->is(Operator::ShiftRight)) &&
           Factor->From[0]->Number == Fault.Meant &&
           !sourceOf(Factor->From[1])->is(NodeKind::SizeOf);
  });
}

bool mayBeDeliberatePart(const ApiCall &Call, const SizeFault &Fault) {
  int64_t Unit = Fault.SizeOfs.empty() ? 1 : Fault.SizeOfs[0]->Expr->Number;
  if (patchesFreshContents(Call) || refillsPart(Call) ||
      isPassedOnAsBytes(Call))
    return true;
  if (Fault.Is == Mistake::PointerForBuffer)
    return false;
  // The low half of one number is a number too.
  if (Fault.Is == Mistake::WrongType && Fault.Size->Number == Unit &&
      elementOf(Fault.Typed)->Kind == TypeKind::Integer)
    return true;
  bool Derived = !Fault.Measure || Fault.Measure->Size == Call.total(),
       Declared = false, Coincides = false;
  for (const Value *Pointer : pointersOf(Call)) {
    const Object *Buffer = Pointer->Target;
    if (!Buffer)
      continue;
    // The length of a declared array has no history to compare.
    (Buffer->Request ? Derived : Declared) |=
        Buffer->Size && Buffer->Size != Call.total() &&
        derivesFromCount(Fault.Size, *Buffer);
    Coincides |= merelyEqualsCount(Fault.Size, *Buffer);
    // A memcpy of one such unit is an access through another type.
    if (llvm::any_of(Buffer->Calls, [&](const ApiCall *Each) {
          return !Each->Entry->isCuda() && Each != &Call && Each->Bytes &&
                 Each->total() == Unit;
        }))
      return true;
    if (llvm::any_of(Buffer->Accesses, [&](const Access *Each) {
          return Each->Ty->Size == Unit &&
                 !Each->Address->is(NodeKind::Member) &&
                 !(Each->Address->From[0] &&
                   uncast(Each->Address->From[0])->is(NodeKind::Member));
        }))
      return true;
  }
  return !Derived && (!Declared || Coincides);
}

} // namespace cudafix
