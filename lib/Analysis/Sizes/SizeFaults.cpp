// What the form of a size suggests, and the order in which proof is sought.
#include "Analysis/Sizes/SizeFaults.h"
#include "Analysis/Origin.h"

namespace cudafix {
namespace {

/// Proof spreads from a buffer to its copies, and on to the buffers at their
/// other ends.
constexpr int Rounds = 3;

bool isSizeOf(const Value &Each) { return Each.is(NodeKind::SizeOf); }

/// A file's length, or a position in it.
bool isFileSize(const Value &Each) {
  if (const Variable *Read = Each.Expr ? variableRead(Each.Expr) : nullptr)
    return !Read->Where && Read->Name == "st_size";
  const Function *Callee =
      Each.is(NodeKind::Call) ? Each.Expr->Callee : nullptr;
  return Callee && Callee->Library &&
         (llvm::is_contained({"ftell", "ftello", "lseek", "file_size"},
                             Callee->Name) ||
          (Callee->Owner && Callee->Owner->Name.starts_with("std::fpos")));
}

} // namespace

bool isInBytes(const Value *Factor) {
  for (const Value *Each = Factor; Each; Each = passedOn(Each))
    if (isFileSize(*Each))
      return true;
  std::vector<const Value *> Counts;
  derivesFrom(Factor, [&](const Value &Part) {
    if (Part.is(Operator::Divide) && isSizeOf(*sourceOf(Part.From[1])))
      Counts.push_back(&Part);
    return false;
  });
  return derivesFrom(Factor, [&](const Value &Part) {
    return isSizeOf(Part) && llvm::none_of(Counts, [&](const Value *Count) {
             return derivesFrom(
                 Count, [&](const Value &Inner) { return &Inner == &Part; });
           });
  });
}

llvm::SmallVector<const Value *, 2> pointersOf(const ApiCall &Call) {
  llvm::SmallVector<const Value *, 2> Pointers;
  for (const Value *Each : {Call.Destination, Call.Source, Call.Buffer})
    if (Each)
      Pointers.push_back(Each);
  return Pointers;
}

std::optional<SizeFault> guessSizeFault(const Moment &At, const Value *Size,
                                        const Value *Count,
                                        const Value *Typed) {
  if (!Typed || !Size || !Size->Expr || Size->Number == 0)
    return std::nullopt;
  SizeFault Fault{.At = &At, .Size = Size, .Typed = Typed};
  std::vector<const Value *> Factors = factorsOf(Size);
  if (Factors.size() == 1 && !isSizeOf(*Factors[0]) && isInBytes(Size))
    return std::nullopt;
  if (Count)
    llvm::append_range(Factors, factorsOf(Count));
  for (const Value *Each : Factors) {
    if (isSizeOf(*Each) && Each->Expr->Number)
      Fault.SizeOfs.push_back(Each);
    else if (isInBytes(Each))
      return std::nullopt;
  }

  const Type *Element = elementOf(Typed);
  Poly Total = Size->Number * (Count ? Count->Number : 1);
  Fault.Given = Total;
  if (Fault.SizeOfs.empty()) {
    Fault.Meant = Total * Element->Size;
    return Element->Size > 1 ? std::optional(Fault) : std::nullopt;
  }
  const Type *Measured = Fault.SizeOfs[0]->Expr->Subject;
  std::optional<Poly> Rest = Total.dividedBy(Measured->Size);
  if (!Rest || Fault.SizeOfs.size() > 2)
    return std::nullopt;
  if (Fault.SizeOfs.size() == 2) {
    Fault.Is = Mistake::ScaledTwice;
    // Of the two, only one that measures an element can be dropped.
    llvm::erase_if(Fault.SizeOfs, [&](const Value *Each) {
      return Each->Expr->Number != Element->Size;
    });
    if (Fault.SizeOfs.empty() || Element->Size == 1)
      return std::nullopt;
    Fault.Meant = *Total.dividedBy(Element->Size);
    return Fault;
  }
  bool OwnPointer = Measured->Kind == TypeKind::Pointer &&
                    Measured->Element->Name == Element->Name;
  Fault.Is = OwnPointer && *Rest == 1 &&
                     Fault.SizeOfs[0]->Expr->is(NodeForm::OfExpression)
                 ? Mistake::PointerForBuffer
                 : Mistake::WrongType;
  Fault.Meant = *Rest * Element->Size;
  bool Harmless =
      Fault.Is == Mistake::WrongType &&
      (Measured->Size == Element->Size || Measured->Kind == TypeKind::Array ||
       Measured->Model == Container::FixedArray);
  return Harmless ? std::nullopt : std::optional(Fault);
}

bool hasLiteralScale(const SizeFault &Fault) {
  int64_t Ratio = elementOf(Fault.Typed)->Size;
  if (!Fault.SizeOfs.empty())
    Ratio = std::max<int64_t>(Ratio / Fault.SizeOfs[0]->Expr->Number, 2);
  std::vector<const Value *> Factors = factorsOf(Fault.Size);
  if (withoutCasts(Fault.Size->Expr)->is(NodeKind::Constant))
    return withoutCasts(Fault.Size->Expr)->Number == Ratio;
  return llvm::any_of(Factors, [&](const Value *Each) {
    if (Each->is(Operator::ShiftLeft))
      return Each->From[0]->Number != 1 &&
             Each->Number == Each->From[0]->Number * Ratio;
    return Each->is(NodeKind::Constant) && Factors.size() > 1 &&
           Each->Number == Ratio;
  });
}

bool isObviousTypeMixup(const SizeFault &Fault) {
  if (Fault.Is != Mistake::WrongType && Fault.Is != Mistake::PointerForBuffer)
    return false;
  const Type *Element = elementOf(Fault.Typed);
  const Type *Measured = Fault.SizeOfs[0]->Expr->Subject;
  auto PointsAt = [](const Type *Pointer, const Type *Held) {
    return Pointer->Kind == TypeKind::Pointer &&
           Pointer->Element->Name == Held->Name;
  };
  // Bytes stand for anything, and a struct may be laid over its members.
  bool Unlike = PointsAt(Measured, Element) || PointsAt(Element, Measured) ||
                (Element->isScalar() && Measured->isScalar() &&
                 Element->Size > 1 && Measured->Size > 1);
  return Unlike && Measured->Size != Element->Size &&
         !(Fault.grows() && hasLiteralScale(Fault));
}

SizeFaults::SizeFaults(WitnessFinder &Prover)
    : Prover(Prover), Run(Prover.Run) {
  for (int Round = 0; Round <= Rounds; ++Round) {
    size_t Known = Faults.size();
    bool NeedsProof = Round < Rounds;
    for (const Object &Each : Run.Objects)
      if (Each.isAllocated() && !ofAllocation(Each))
        judgeAllocation(Each, NeedsProof);
    for (const ApiCall &Each : Run.Calls)
      if (Each.Bytes && !Each.Allocated &&
          Each.Entry->Does != Effect::FileTransfer)
        judgeTransfer(Each, NeedsProof);
    if (Known == Faults.size() && NeedsProof)
      Round = Rounds - 1;
  }
}

void SizeFaults::add(SizeFault Fault) {
  const SizeFault *Kept = &Faults.emplace_back(std::move(Fault));
  ByArgument[{Kept->At, Kept->Size}] = Kept;
  if (Kept->Allocated)
    ByBuffer[Kept->Allocated] = Kept;
}

std::optional<Poly> SizeFaults::sizeMeant(const Object &Buffer) const {
  // Memory that may be wasted is still there to be used.
  if (const SizeFault *Fault = ofAllocation(Buffer); Fault && Fault->grows())
    return Fault->Meant;
  return Buffer.Pitch ? Buffer.Request->Number : Buffer.Size;
}

const std::vector<SizeFaults::Use> &SizeFaults::usesOf(const Object &Buffer) {
  auto [Entry, IsNew] = Uses.try_emplace(&Buffer);
  if (IsNew)
    for (const Access *Each : Buffer.Accesses)
      if (std::optional<Reach> Far =
              highest(Each->endInRow(), *Each, Run.Atoms))
        Entry->second.push_back({Far->Extreme, Far->Sure, Each});
  return Entry->second;
}

const SizeFaults::Use *SizeFaults::useEndingAt(const Object &Buffer,
                                               const Poly &End,
                                               int64_t Element) {
  for (const Use &Each : usesOf(Buffer))
    for (const Poly &Last :
         {Run.Atoms.atMost(Each.End), Run.Atoms.atLeast(Each.End)})
      if (auto Gap = (End - Last).constant(); Gap >= 0 && Gap < Element)
        return &Each;
  return nullptr;
}

} // namespace cudafix
