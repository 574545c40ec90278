#include "FlowRules/Sizes/SizeRepair.h"
#include "Analysis/DeviceState.h"
#include "Analysis/Origin.h"
#include "FlowRules/Sizes/Wrappers.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

const ApiCall *transferOf(const SizeFault &Fault) {
  return Fault.Allocated ? nullptr : static_cast<const ApiCall *>(Fault.At);
}

/// The faults that must be repaired with Fault, so that no copy outgrows its
/// buffer: a growing copy's allocations, and a shrinking allocation's copies.
std::vector<const SizeFault *> companions(const SizeFaults &Sizes,
                                          const SizeFault &Fault) {
  std::vector<const SizeFault *> Found{&Fault};
  if (const ApiCall *Call = transferOf(Fault); Call && Fault.grows()) {
    for (const Value *Pointer : pointersOf(*Call))
      if (const SizeFault *Own =
              Pointer->Target ? Sizes.ofAllocation(*Pointer->Target) : nullptr;
          Own && Own->grows())
        Found.push_back(Own);
  } else if (!Call) {
    for (const ApiCall *Each : Fault.Allocated->Calls)
      if (const SizeFault *Copy = Sizes.ofArgument(*Each, Each->Bytes);
          Copy && !Copy->grows() && !Fault.grows())
        Found.push_back(Copy);
  }
  return Found;
}

/// Whether the repaired transfer would pass the end of one of its buffers.
bool wouldOverrun(const SizeFaults &Sizes, const SizeFault &Fault) {
  const ApiCall *Call = transferOf(Fault);
  if (!Call)
    return !Fault.grows() &&
           llvm::any_of(Fault.Allocated->Calls, [&](const ApiCall *Each) {
             return Each->Bytes && exceeds(Each->total(), Fault.Meant) &&
                    !Sizes.ofArgument(*Each, Each->Bytes);
           });
  return Fault.Size == Call->Bytes &&
         llvm::any_of(pointersOf(*Call), [&](const Value *Pointer) {
           auto Size = Pointer->Target ? Sizes.sizeMeant(*Pointer->Target)
                                       : std::nullopt;
           return Size && exceeds(Fault.Meant + Pointer->Number, *Size);
         });
}

/// Whether a transfer grows on the word of one buffer's size, while the other
/// may be too short. A buffer that an unseen caller passes is taken to fit.
bool mayOutgrow(const FlowContext &Context, const SizeFault &Fault) {
  const ApiCall *Call = transferOf(Fault);
  if (!Call || !Fault.grows() || Fault.Size != Call->Bytes || Call->Height)
    return false;
  return llvm::any_of(pointersOf(*Call), [&](const Value *Pointer) {
    const Object *Buffer = Pointer->Target;
    if (!Buffer)
      return true;
    if (std::optional<Poly> Size = Context.Sizes.sizeMeant(*Buffer))
      return Size->constant() && !Fault.Meant.constant() &&
             Context.Run.Atoms.rangeOf(*Size - Fault.Meant).Low < 0;
    return Buffer->Alternatives.empty() &&
           Call->In->Root->Callee == Context.Code.main() &&
           findRead(Pointer, [&](const Value &Read) {
             return Context.Run.Atoms.varies(Read.From[1]->Number);
           });
  });
}

/// A captured transfer runs later, when what it leaves may have been set.
bool isCaptured(const SizeFault &Fault, const Trace &Run) {
  return transferOf(Fault) && Fault.grows() && openCapture(*Fault.At, Run);
}

/// Whether the size is read from a variable that an alias may have scaled.
bool mayChangeUnseen(FlowContext &Context, const SizeFault &Fault) {
  return derivesFrom(Fault.Size, [&](const Value &Each) {
    return Each.is(NodeKind::Load) &&
           Context.isAddressKept(variableRead(Each.Expr));
  });
}

std::string describe(const SizeFault &Fault, const Node &Argument,
                     const Rewriter &Text) {
  if (Fault.Is == Mistake::TooLarge) {
    std::optional<int64_t> Bytes = Fault.Meant.constant();
    return "this transfer" +
           (Bytes ? " of " + std::to_string(*Bytes) + " bytes" : "") +
           " passes the end of its buffer";
  }
  const Type &Element = *elementOf(Fault.Typed);
  std::string Held = "'" + Element.Name.str() + "'";
  if (Fault.Is == Mistake::Count)
    return Text.quoted(Argument) + " counts elements of type " + Held +
           ", but this size is in bytes";
  if (Fault.Is == Mistake::ScaledTwice)
    return "this size is multiplied by the size of " + Held + " twice";
  const Type &Measured = *Fault.SizeOfs[0]->Expr->Subject;
  if (Fault.Is == Mistake::PointerForBuffer)
    return "this is the size of a pointer, not of what it points at";
  return "this size measures '" + Measured.Name.str() + "' (" +
         std::to_string(Measured.Size) + " bytes), but the buffer holds " +
         Held + " (" + std::to_string(Element.Size) + " bytes)";
}

std::optional<Witness> witnessOf(const SizeFault &Fault, FlowContext &Context) {
  if (Fault.Seen)
    return Fault.Seen;
  std::vector<const Moment *> Points{Fault.At};
  for (const Evidence &Fact : Fault.Prover)
    if (Fact.Use)
      Points.push_back(Fact.Use);
  return Context.Prover.find(Points,
                             Context.Run.Atoms.isAtLeastZero(Fault.Given - 1),
                             {Fault.Given, Fault.Meant});
}

const char *describe(const Evidence &Fact) {
  switch (Fact.Is) {
  case Evidence::Indexed:
    return "the buffer is indexed that far here";
  case Evidence::Transferred:
    return "that many elements are transferred here";
  case Evidence::Sized:
    return "the size that it has to match is given here";
  }
  return "";
}

} // namespace

void reportSizeFault(FlowContext &Context, const RuleInfo &Rule,
                     const SizeFault &Fault) {
  const Node *Argument = writtenArgument(Fault.Size, Context.Code)->Expr;
  const Node *Shown = Argument;
  for (const Value *Each : llvm::reverse(Fault.SizeOfs))
    if (Each->Expr->Editable && Each->In != Fault.Size->In &&
        Fault.Size->In->isWithin(Each->In) && Fault.Is == Mistake::ScaledTwice)
      Shown = Each->Expr;
  std::optional<Witness> Seen = witnessOf(Fault, Context);
  if (!Seen)
    return;
  std::string Detail =
      Seen->Numbers.empty() || Seen->Numbers[0] == Seen->Numbers[1]
          ? ""
          : llvm::formatv(Fault.Is == Mistake::TooLarge
                              ? "it moves {0} bytes where {1} are left"
                              : "it gives {0} bytes where {1} are meant",
                          Seen->Numbers[0], Seen->Numbers[1])
                .str();
  Finding &Found = Context.report(Rule, *Shown,
                                  describe(Fault, *Argument, Context.Text) +
                                      Seen->describeValues(Detail));
  if (!encloses(Fault.At->Expr, Shown))
    Found.Notes.push_back(note(*Fault.At->Expr, "the size is used here"));
  for (const Evidence &Fact : Fault.Prover)
    Found.Notes.push_back(note(*Fact.Where, describe(Fact)));

  if (Fault.Is == Mistake::TooLarge || wouldOverrun(Context.Sizes, Fault)) {
    Found.Declined = "the transfer and its buffer disagree, and either may be "
                     "the wrong one";
    return;
  }
  Fix Repair{Safety::Safe, "pass the size in bytes"};
  for (const SizeFault *Each : companions(Context.Sizes, Fault)) {
    std::optional<Edit> Change = correctSize(Context, *Each);
    if (!Change) {
      Found.Declined =
          Each == &Fault
              ? "the right size cannot be written here for every use of this "
                "text"
              : "a size that must change with this one cannot be rewritten";
      return;
    }
    if (!llvm::is_contained(Repair.Edits, *Change))
      Repair.Edits.push_back(*Change);
    if (Each->Prover.empty() || Each->Doubtful || mayOutgrow(Context, *Each) ||
        mayChangeUnseen(Context, *Each) || isCaptured(*Each, Context.Run))
      Repair.Level = Safety::Unsafe;
  }
  Found.Repair = std::move(Repair);
}

} // namespace cudafix
