// Where a buffer's size is out of sight, the grid still shows how many elements
// there are: it is one count, rounded up to whole blocks.
#include "Analysis/Origin.h"
#include "FlowRules/Bounds/Overrun.h"

namespace cudafix {
namespace {

/// Counts that fill their blocks, and that miss by one or by many.
constexpr int64_t SampleCounts[] = {6144, 6145, 6143, 5000};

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

/// A run with a spare thread, if the grid is Count rounded up.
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
        Prover.Decide.solve(Prover.conditionsAt(Started, Count), Values).Is !=
            Answer::Unsatisfiable)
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

/// A guard that admits one more element is at odds with the grid, whichever of
/// the two is wrong.
void checkGuard(const Access &Made, const Guard &Test, const RuleInfo &Info,
                FlowContext &Context) {
  std::optional<Witness> Seen = findSpareThread(
      Made, Test.Slack + placeInGrid(*Made.In->Grid), Context.Prover);
  if (!Seen)
    return;
  Finding &Found = report(Made, *Seen, Info, Context);
  if (auto Change = Context.Text.toggleStrictness(*Test.Comparison->Expr)) {
    Found.Repair = Fix{Safety::Unsafe, "exclude the bound itself", {*Change}};
    Found.Declined.clear();
  }
}

/// Buffers may be padded, but then the kernel would not be told the count.
void checkUnusedCount(const Access &Made, const RuleInfo &Info,
                      FlowContext &Context) {
  const Launch &Started = *Made.In->Grid;
  for (auto [Parameter, Given] :
       llvm::zip(Started.Kernel->Parameters, Started.Arguments))
    if (Parameter->Ty->Kind == TypeKind::Integer && !Parameter->Name.empty() &&
        !Context.Run.Atoms.lossIn(Given->Number) &&
        !anyNode(Started.Kernel->Body,
                 [&](const Node &Part) { return Part.Var == Parameter; }))
      if (auto Seen = findSpareThread(Made, Given->Number, Context.Prover))
        return report(Made, *Seen, Info, Context)
            .Notes.push_back(
                {Parameter->Where.span(), "the kernel never tests this count"});
}

} // namespace

void checkAgainstGrid(const Launch &Started, const RuleInfo &Info,
                      FlowContext &Context) {
  std::optional<Atom> Thread = Started.ThreadIdx[0].atom();
  if (!Thread || Started.Blocks[2]->Number != 1 ||
      Started.threadsPerBlock() != Started.Threads[0]->Number)
    return;
  Poly Place = placeInGrid(Started);
  for (const Access *Made : Started.Accesses) {
    const Object &Buffer = *Made->Address->Target;
    const Path *Own = Made->Along;
    if (Buffer.Kind != ObjectKind::Unknown || Buffer.Size ||
        !Buffer.Alternatives.empty() ||
        !Made->Address->Number.mentions(*Thread))
      continue;
    if (Own == Started.Along && Made->Writes && isAtPlace(*Made, Place) &&
        Started.Passed.empty() && !Started.Kernel->HidesDeviceCode)
      return checkUnusedCount(*Made, Info, Context);
    if (Own != Started.Along && Own->Outer == Started.Along && !Own->IsLoop &&
        Own->Guards.size() == 1 && Own->Guards[0].Linear &&
        Own->Guards[0].isInclusive())
      return checkGuard(*Made, Own->Guards[0], Info, Context);
  }
}

} // namespace cudafix
