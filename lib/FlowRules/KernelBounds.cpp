#include "FlowRules/Bounds/Overrun.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "kernel-bounds",
    "Threads index past the buffer that the launch passes",
    R"(The rule works out the highest and lowest index that any thread reaches, within
the kernel's guards and loops, and compares it with the buffer's size. It finds
`<=` for `<`, `>` for `>=` before a `return`, a missing guard under a rounded-up
grid in one or more dimensions, and neighbours of a guarded index.

An index under a condition that is not understood, or that comes from data, is
no finding; `--verify` catches those when they happen.)",
    R"(Safe: the comparison is corrected, or a guard is added on a count that the kernel
has. Where threads meet at a barrier or a warp-wide operation, only the access is
guarded. Unsafe: adding a count parameter, or reading zero past the end. There is
no fix for a neighbour, as only the author knows the rule at the edge. A buffer
is never padded.)",
    "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i <= n) out[i] = 0;\n",
    "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) out[i] = 0;\n"};

/// Whether the grid is rounded up from a count that may not fill its last
/// block.
bool hasSpareThreads(const Launch &Started, int Axis, const Symbols &Atoms) {
  const Poly &Blocks = Started.Blocks[Axis]->Number;
  const Symbol *Division = Atoms.quotient(Blocks - Blocks.constantTerm());
  return Division &&
         !Atoms.requiresMultiple(*Division->Left - *Division->Right + 1) &&
         (Blocks.constantTerm() > 0 || Division->Left->terms().size() > 1);
}

bool passesTheEnd(const Overrun &Fault, const Symbols &Atoms) {
  Poly Gap = Fault.End.Extreme - *Fault.Buffer.Size;
  Poly Excess = Atoms.atMost(Gap);
  if (Fault.End.Sure == Confidence::Possible || Atoms.varies(Excess))
    return false;
  bool OffByOne = !inclusiveLimits(Fault.End).empty();
  bool Spare = llvm::any_of(Fault.End.UnguardedAxes, [&](int Axis) {
    return hasSpareThreads(Fault.Started, Axis, Atoms);
  });
  // An overrun that only some inputs give needs a cause that the code shows.
  if (Excess != Gap && Atoms.atLeast(Gap).constant() <= 0 && !Spare)
    return false;
  if (std::optional<int64_t> Bytes = Excess.constant())
    return *Bytes > 0 && (Fault.End.Sure == Confidence::Certain ||
                          !Fault.Buffer.Size->constant() ||
                          (OffByOne && *Bytes <= Fault.Made.Ty->Size));
  return (OffByOne || Spare) &&
         (Excess - Excess.constantTerm()).isNonNegative() &&
         !Excess.anyAtom([&](Atom Each) {
           return !Fault.Buffer.Size->mentions(Each) &&
                  !Fault.Started.threadsPerBlock().mentions(Each);
         });
}

Finding &report(const Access &Made, const char *Where, FlowContext &Context) {
  const Node &At = Made.Address->Expr ? *Made.Address->Expr : *Made.Expr;
  const Object &Buffer = *Made.Address->Target;
  Finding &Found = Context.report(
      Info, At,
      std::string("some threads ") + (Made.Writes ? "write " : "read ") +
          Context.Text.quoted(At) + Where + " of its buffer");
  Found.Notes = {note(*Made.In->Grid->Expr, "the kernel is launched here"),
                 {Buffer.origin(), "the buffer's size is set here"}};
  return Found;
}

void check(FlowContext &Context) {
  const Symbols &Atoms = Context.Run.Atoms;
  std::set<std::pair<const Launch *, const Object *>> Reported;
  for (const Access &Made : Context.Run.Accesses) {
    const Launch *Started = Made.In->Grid;
    const Object &Buffer = *Made.Address->Target;
    if (!Started || !Buffer.Size || Buffer.Pitch ||
        &Buffer == Started->DynamicShared || Buffer.Born == Birth::Temporary ||
        Context.Sizes.ofAllocation(Buffer) ||
        Reported.contains({Started, &Buffer}))
      continue;
    std::optional<Reach> End = endOf(Made, Atoms);
    std::optional<Reach> Start = lowest(Made.Address->Number, Made, Atoms);
    if (Start && Start->Sure != Confidence::Possible &&
        Start->Extreme.constant().value_or(0) < 0) {
      report(Made, " before the start", Context).Declined =
          "only the author knows what the first threads should do";
    } else if (End && passesTheEnd({Made, Buffer, *Started, *End}, Atoms)) {
      Overrun Fault{Made, Buffer, *Started, *End};
      std::optional<Fix> Repair = tightenGuard(Fault, Context);
      Repair = Repair ? Repair : addGuard(Fault, Context);
      Finding &Found = report(Made, " past the end", Context);
      Found.Repair = Repair;
      if (!Repair)
        Found.Declined =
            "only the author knows what the last threads should do";
    } else {
      continue;
    }
    Reported.insert({Started, &Buffer});
  }
}

} // namespace

extern const FlowRule KernelBounds{Info, check};

} // namespace cudafix
