// Where a buffer's size is out of sight, the grid still shows how many elements
// there are: it is one count, rounded up to whole blocks.
#include "Analysis/Origin.h"
#include "FlowRules/Bounds/Overrun.h"

namespace cudafix {
namespace {

/// Counts that fill their blocks, and that miss by one or by many.
constexpr int64_t SampleCounts[] = {6144, 6145, 6143, 5000};
/// The integer arguments whose products are tried as the count.
constexpr size_t MaxCounts = 6;

/// The thread's place in a grid of flat blocks, which may be folded in rows.
Poly placeInGrid(const Launch &Started) {
  return Started.indexInGrid(0) + Started.BlockIdx[1] *
                                      Started.Blocks[0]->Number *
                                      Started.Threads[0]->Number;
}

bool isAtPlace(const Access &Made, const Poly &Place) {
  int64_t Size = elementSizeOf(Made);
  std::optional<int64_t> Within =
      (Made.Address->Number - Place * Size).constant();
  return Within >= 0 && Within < Size;
}

/// Whether the address has a term that is a quotient of the place, as the
/// outermost of several indices is. It keeps growing with the place.
bool splitsPlace(const Access &Made, const Poly &Place, const Symbols &Atoms) {
  return Made.Address->Number.anyAtom([&](Atom Each) {
    for (std::optional<Atom> Part = Each;
         Part && Atoms[*Part].Op == Operator::Divide;
         Part = Atoms[*Part].Left->atom())
      if (Atoms[*Part].Left == Place)
        return true;
    return false;
  });
}

/// A run in which a spare thread makes the access, if the grid is Count rounded
/// up.
std::optional<Witness> findSpareThread(const Access &Made, const Poly &Count,
                                       WitnessFinder &Prover) {
  const Launch &Started = *Made.In->Grid;
  Symbols &Atoms = Prover.Run.Atoms;
  Model Values;
  Atoms.anyLeaf(Count, [&](Atom Each) {
    Values[Each] = 1;
    return false;
  });
  if (Values.empty() || Values.rbegin()->first >= Started.FirstAtom)
    return std::nullopt;
  std::vector<Poly> Reached = Prover.conditionsAt(Made, Count);
  Reached.push_back(Atoms.isZero(placeInGrid(Started) - Count));
  std::optional<Model> Uneven;
  bool IsEverExact = false;
  for (int64_t Sample : SampleCounts) {
    Values.rbegin()->second = Sample;
    std::optional<int64_t> Spare =
        Prover.Decide.evaluate(Started.threadCount() - Count, Values);
    if (!(Spare >= 0 &&
          Spare < Prover.Decide.evaluate(Started.threadsPerBlock(), Values)))
      return std::nullopt;
    IsEverExact |= Spare == 0;
    if (Spare > 0 &&
        Prover.Decide.solve(Reached, Values).Is != Answer::Unsatisfiable)
      Uneven = Values;
  }
  if (!Uneven || !IsEverExact || !Prover.find(&Made))
    return std::nullopt;
  return Prover.describe(*Uneven, Count, {});
}

Finding &report(const Access &Made, const Witness &Seen, const RuleInfo &Info,
                FlowContext &Context) {
  const Node &At = Made.place();
  Finding &Found = Context.report(
      Info, At,
      std::string("a spare thread ") + (Made.Writes ? "writes " : "reads ") +
          Context.Text.quoted(At) +
          " past the elements that the grid is made for" +
          Seen.describeValues("thread " + std::to_string(Seen.Numbers[0]) +
                              " has no element"));
  Found.Notes = {note(*Made.In->Grid->Expr, "the kernel is launched here")};
  Found.Declined = "the buffer's size is not in sight";
  return Found;
}

/// The kernel's outermost test around the access, if it admits its bound.
const Guard *inclusiveGuardOf(const Access &Made) {
  const Path *Own = Made.Along;
  while (Own && Own->Outer != Made.In->Grid->Along)
    Own = Own->Outer;
  return Own && !Own->IsLoop && Own->Guards.size() == 1 &&
                 Own->Guards[0].Linear && Own->Guards[0].isInclusive()
             ? Own->Guards.data()
             : nullptr;
}

/// A guard that admits one more element is at odds with the grid, whichever of
/// the two is wrong. Returns whether it was reported.
bool checkGuard(const Access &Made, const Guard &Test, const RuleInfo &Info,
                FlowContext &Context) {
  std::optional<Witness> Seen = findSpareThread(
      Made, Test.Slack + placeInGrid(*Made.In->Grid), Context.Prover);
  if (!Seen)
    return false;
  Finding &Found = report(Made, *Seen, Info, Context);
  if (auto Change = Context.Text.toggleStrictness(*Test.Comparison->Expr)) {
    Found.Repair = Fix{Safety::Unsafe, "exclude the bound itself", {*Change}};
    Found.Declined.clear();
  }
  return true;
}

bool isUnused(const Variable &Parameter, const Function &Kernel) {
  return !Parameter.Name.empty() &&
         !anyNode(Kernel.Body,
                  [&](const Node &Part) { return Part.Var == &Parameter; });
}

/// Whether the kernel indexes rows that are Count long by the thread's place.
bool isRowLength(const Poly &Count, const Launch &Started, Symbols &Atoms) {
  return llvm::any_of(Started.Accesses, [&](const Access *Each) {
    int64_t Size = std::max<int64_t>(elementSizeOf(*Each), 1);
    std::optional<Poly> Row =
        (Each->Address->Number - placeInGrid(Started) * Size)
            .dividedBy(Count * Size);
    return Row && Row->atom() && Atoms.isRanged(*Row->atom()) &&
           *Row->atom() >= Started.FirstAtom &&
           !llvm::is_contained(Started.ThreadIdx, *Row) &&
           !llvm::is_contained(Started.BlockIdx, *Row);
  });
}

/// Buffers may be padded, but then the kernel would not be told the count, or
/// a factor of it, in vain; nor would its rows be that long.
void checkUntestedCount(const Access &Made, const RuleInfo &Info,
                        FlowContext &Context) {
  const Launch &Started = *Made.In->Grid;
  Symbols &Atoms = Context.Run.Atoms;
  std::vector<std::pair<const Variable *, Poly>> Numbers;
  for (auto [Parameter, Given] :
       llvm::zip(Started.Kernel->Parameters, Started.Arguments))
    if (Parameter->Ty->Kind == TypeKind::Integer && !Given->Number.constant() &&
        !Atoms.lossIn(Given->Number) && Numbers.size() < MaxCounts)
      Numbers.emplace_back(Parameter, Given->Number);
  for (unsigned Chosen = 1; Chosen < 1U << Numbers.size(); ++Chosen) {
    Poly Count = 1;
    const Variable *Untested = nullptr;
    for (auto [Index, Each] : llvm::enumerate(Numbers))
      if (Chosen >> Index & 1) {
        Count = Count * Each.second;
        if (isUnused(*Each.first, *Started.Kernel) ||
            (Chosen == 1U << Index && isRowLength(Count, Started, Atoms)))
          Untested = Each.first;
      }
    if (auto Seen = Untested ? findSpareThread(Made, Count, Context.Prover)
                             : std::nullopt) {
      return report(Made, *Seen, Info, Context)
          .Notes.push_back(
              {Untested->Where.span(), "the kernel never tests this count"});
    }
  }
}

/// Whether no test of the thread's index stands before the access.
bool isUnguarded(const Access &Made, Atom Thread, const Symbols &Atoms) {
  for (const Path *Each = Made.Along; Each != Made.In->Grid->Along;
       Each = Each->Outer)
    if (!Each || !Each->IsLoop ||
        Atoms.anyLeaf(Each->Holds, [&](Atom Leaf) { return Leaf == Thread; }))
      return false;
  return true;
}

} // namespace

void checkAgainstGrid(const Launch &Started, const RuleInfo &Info,
                      FlowContext &Context) {
  std::optional<Atom> Thread = Started.ThreadIdx[0].atom();
  if (!Thread || Started.Blocks[2]->Number != 1 ||
      Started.threadsPerBlock() != Started.Threads[0]->Number)
    return;
  Poly Place = placeInGrid(Started);
  llvm::SmallPtrSet<const Path *, 8> Tried;
  for (const Access *Made : Started.Accesses) {
    const Object &Buffer = *Made->Address->Target;
    if (Buffer.Kind != ObjectKind::Unknown || Buffer.Size ||
        !Buffer.Alternatives.empty() ||
        !Context.Run.Atoms.anyLeaf(Made->Address->Number,
                                   [&](Atom Leaf) { return Leaf == *Thread; }))
      continue;
    if (Made->Writes && isUnguarded(*Made, *Thread, Context.Run.Atoms) &&
        Started.Passed.empty() && !Started.Kernel->HidesDeviceCode &&
        (isAtPlace(*Made, Place) ||
         splitsPlace(*Made, Place, Context.Run.Atoms)))
      return checkUntestedCount(*Made, Info, Context);
    // The same threads make all the accesses on one path.
    if (const Guard *Test = inclusiveGuardOf(*Made);
        Test && Made->Address->Number.mentions(*Thread) &&
        Tried.insert(Made->Along).second &&
        checkGuard(*Made, *Test, Info, Context))
      return;
  }
}

} // namespace cudafix
