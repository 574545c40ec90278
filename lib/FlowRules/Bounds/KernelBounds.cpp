#include "Analysis/OverrunSearch.h"
#include "FlowRules/Bounds/Overrun.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "kernel-bounds",
    "Threads index past the buffer that the launch passes",
    R"(The rule works out the highest and lowest index that any thread reaches, within
the kernel's guards and loops, and compares it with the buffer's size. It finds
`<=` for `<`, `>` for `>=` before a `return`, a missing guard under a rounded-up
grid in one or more dimensions, and neighbours of a guarded index. Where a
buffer's size is out of sight, it goes by the count that the grid is rounded up
from, if a guard admits one more or the kernel is given that count and never tests it:
it ignores the count or a factor of it, or only strides rows by it.

The finding names a thread and the inputs for which it strays. An index that
comes from data, or that data may guard, is no finding; `--verify` catches those when they happen.)",
    R"(Safe: the comparison is corrected, or a guard is added on a count that the kernel
has. Where threads meet at a barrier or a warp-wide operation, only the access is
guarded. Unsafe: adding a count parameter, reading zero past the end, or any fix
where an unrelated number also guards the access. There is no fix for a neighbour,
as only the author knows the rule at the edge. A buffer is never padded.)",
    "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i <= n) out[i] = 0;\n",
    "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) out[i] = 0;\n"};

/// Z3's steps that find nothing, for one launch and for all of a kernel's.
constexpr uint64_t MaxOfLaunch = 45'000, MaxOfKernel = 75'000;

/// Whether algebra alone shows an overrun for every input, or for every one
/// that lets a thread reach an inclusive guard's bound.
bool passesTheEnd(const Overrun &Fault, const Symbols &Atoms) {
  Poly Gap = Fault.End.Extreme - *Fault.Buffer.Size;
  if (Fault.End.Sure == Confidence::Possible || Atoms.varies(Gap) ||
      Atoms.atMost(Gap) != Gap)
    return false;
  bool OffByOne = !inclusiveLimits(Fault.End).empty();
  if (std::optional<int64_t> Bytes = Gap.constant())
    return *Bytes > 0 && (Fault.End.Sure == Confidence::Certain ||
                          !Fault.Buffer.Size->constant() ||
                          (OffByOne && *Bytes <= Fault.Made.Ty->Size));
  return OffByOne && (Gap - Gap.constantTerm()).isNonNegative() &&
         !Gap.anyAtom(
             [&](Atom Each) { return !Fault.Buffer.Size->mentions(Each); });
}

/// Whether threads are also chosen by a number that sizes neither the buffer
/// nor the launch. It may keep the last of them from the access.
bool hasUnrelatedGuard(const Overrun &Fault, const Symbols &Atoms) {
  llvm::SmallDenseSet<Atom> Related;
  Atoms.anyLeaf({*Fault.Buffer.Size, Fault.Made.Address->Number,
                 Fault.Started.threadCount()},
                [&](Atom Each) {
                  Related.insert(Each);
                  return false;
                });
  for (const Path *Each = Fault.Made.Along; Each && Each->In->OnDevice;
       Each = Each->Outer)
    if (!Each->IsLoop && Atoms.varies(Each->Holds) &&
        Atoms.anyLeaf(Each->Holds, [&](Atom Leaf) {
          return !Atoms.isRanged(Leaf) && !Related.contains(Leaf);
        }))
      return true;
  return false;
}

/// The thread's place in the grid on each axis, the address, and the size.
std::vector<Poly> numbersShown(const Access &Made) {
  const Launch &Started = *Made.In->Grid;
  return {Started.indexInGrid(0), Started.indexInGrid(1),
          Started.indexInGrid(2), Made.Address->Number,
          *Made.Address->Target->Size};
}

std::string describe(const Access &Made, const Witness &Seen) {
  if (Seen.Numbers.empty())
    return "";
  const Launch &Started = *Made.In->Grid;
  int Axes = 3;
  while (Axes > 1 && Started.indexInGrid(Axes - 1) == 0)
    --Axes;
  std::string Thread = llvm::formatv(
      Axes > 1 ? "({0})" : "{0}",
      llvm::iterator_range(llvm::ArrayRef(Seen.Numbers).take_front(Axes)));
  int64_t Unit = std::max<int64_t>(elementSizeOf(Made), 1);
  return llvm::formatv("thread {0} {1} element {2} of {3}", Thread,
                       Made.Writes ? "writes" : "reads",
                       llvm::divideFloorSigned(Seen.Numbers[3], Unit),
                       Seen.Numbers[4] / Unit);
}

Finding &report(const Access &Made, const char *Where, const Witness &Seen,
                FlowContext &Context) {
  const Node &At = Made.Address->Expr ? *Made.Address->Expr : *Made.Expr;
  Finding &Found = Context.report(
      Info, At,
      std::string("some threads ") + (Made.Writes ? "write " : "read ") +
          Context.Text.quoted(At) + Where + " of its buffer" +
          Seen.describeValues(describe(Made, Seen)));
  Found.Notes = {
      note(*Made.In->Grid->Expr, "the kernel is launched here"),
      {Made.Address->Target->origin(), "the buffer's size is set here"}};
  return Found;
}

class LaunchChecker {
public:
  LaunchChecker(const Launch &Started, FlowContext &Context, uint64_t &OfKernel)
      : Started(Started), Context(Context), Atoms(Context.Run.Atoms),
        OfKernel(OfKernel) {}

  void run() {
    llvm::SmallPtrSet<const Object *, 4> Reported;
    std::map<const Object *, std::set<Poly>> Underruns;
    std::set<std::tuple<const Path *, Poly, Poly>> Asked;
    for (const Access *Made : Started.Accesses) {
      const Object &Buffer = *Made->Address->Target;
      if (!Buffer.Size || Buffer.Pitch || &Buffer == Started.DynamicShared ||
          Buffer.Kind == ObjectKind::Temporary ||
          Context.Sizes.ofAllocation(Buffer))
        continue;
      // No one guard mends the accesses before the start, so each is reported.
      if (auto Early = Underruns.find(&Buffer); Early != Underruns.end()) {
        if (Early->second.insert(Made->Address->Number).second)
          checkStart(*Made);
        continue;
      }
      if (Reported.contains(&Buffer) ||
          !Asked
               .emplace(Made->Along, Made->Address->Number,
                        *Buffer.Size - Made->Ty->Size)
               .second)
        continue;
      if (checkStart(*Made))
        Underruns[&Buffer] = {Made->Address->Number};
      else if (checkEnd(*Made))
        Reported.insert(&Buffer);
      else
        continue;
      // Each buffer of the same size gets a finding of its own.
      Asked.clear();
    }
  }

private:
  std::optional<Witness> sample(const Access &Made, const Poly &Used,
                                const Poly &Available) {
    if (Atoms.rangeOf(Available - Used).Low >= 0)
      return std::nullopt;
    if (OfLaunch >= MaxOfLaunch || OfKernel >= MaxOfKernel) {
      Context.GiveUps.push_back(
          {Started.Expr->Where.span(),
           "the kernel has too many indices that need the solver"});
      return std::nullopt;
    }
    BoundClaim Claim{Made, Used, Available, {}, numbersShown(Made)};
    for (int Axis = 0; Axis < 3; ++Axis)
      if (Atoms.anyLeaf(Context.Prover.Decide.withRanges(Used), [&](Atom Each) {
            return Started.BlockIdx[Axis].atom() == Each;
          }))
        llvm::append_range(Claim.Expected,
                           unevenCounts(Started.Blocks[Axis]->Number, Atoms));
    uint64_t Before = Context.Prover.Decide.effort();
    std::optional<Witness> Seen = findOverrun(Claim, Context.Prover);
    for (uint64_t *Spent : {&OfLaunch, &OfKernel})
      *Spent += Seen ? 0 : Context.Prover.Decide.effort() - Before;
    return Seen;
  }

  bool checkStart(const Access &Made) {
    const Poly &Offset = Made.Address->Number;
    if (Atoms.isNatural(Offset))
      return false;
    std::optional<Reach> Start = lowest(Offset, Made, Atoms);
    if (Start && Atoms.isNatural(Start->Extreme))
      return false;
    std::optional<Witness> Seen =
        Start && Start->Sure != Confidence::Possible &&
                Start->Extreme.constant()
            ? Context.Prover.find(&Made, Atoms.isAtLeastZero(-1 - Offset),
                                  numbersShown(Made))
            : sample(Made, 0 - Offset, 0);
    if (Seen)
      report(Made, " before the start", *Seen, Context).Declined =
          "only the author knows what the first threads should do";
    return Seen.has_value();
  }

  bool checkEnd(const Access &Made) {
    const Object &Buffer = *Made.Address->Target;
    std::optional<Reach> End = endOf(Made, Atoms);
    if (End && fits(Atoms.atMost(End->Extreme - *Buffer.Size), 0))
      return false;
    Overrun Fault{Made, Buffer, Started,
                  End.value_or(Reach{.Sure = Confidence::Possible})};
    Poly Used = Made.Address->Number + Made.Ty->Size;
    std::optional<Witness> Seen = sample(Made, Used, *Buffer.Size);
    if (!Seen && passesTheEnd(Fault, Atoms))
      Seen = Context.Prover.find(&Made,
                                 Atoms.isAtLeastZero(Used - *Buffer.Size - 1),
                                 numbersShown(Made));
    if (!Seen)
      return false;
    std::optional<Fix> Repair = tightenGuard(Fault, Context);
    Repair = Repair ? Repair : addGuard(Fault, Context);
    Finding &Found = report(Made, " past the end", *Seen, Context);
    Found.Repair = Repair;
    if (!Repair)
      Found.Declined = "only the author knows what the last threads should do";
    else if (hasUnrelatedGuard(Fault, Atoms))
      Found.Repair->Level = Safety::Unsafe;
    return true;
  }

  const Launch &Started;
  FlowContext &Context;
  Symbols &Atoms;
  uint64_t &OfKernel;
  uint64_t OfLaunch = 0;
};

void check(FlowContext &Context) {
  std::map<Span, uint64_t> Spent;
  for (const Launch &Started : Context.Run.Launches) {
    if (!Started.Body)
      continue;
    LaunchChecker(Started, Context, Spent[Started.Kernel->Where.span()]).run();
    if (!Started.threadCount().constant())
      checkAgainstGrid(Started, Info, Context);
  }
}

} // namespace

extern const FlowRule KernelBounds{Info, check, Relies::OnAllCode};

} // namespace cudafix
