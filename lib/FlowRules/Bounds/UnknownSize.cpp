// Where a buffer's size is out of sight, the grid still shows how many elements
// there are: it is one count, rounded up to whole blocks.
#include "Analysis/Origin.h"
#include "FlowRules/Bounds/Overrun.h"

namespace cudafix {
namespace {

/// Counts that fill their blocks, and that miss by one or by many.
constexpr int64_t SampleCounts[] = {6144, 6145, 6143, 5000};

/// The element that is accessed, if it is the thread's place in the grid.
std::optional<Poly> placeInGrid(const Access &Made) {
  const Launch &Started = *Made.In->Grid;
  const Poly &Threads = Started.Threads[0]->Number;
  Poly Place = Started.indexInGrid(0) +
               Started.BlockIdx[1] * Started.Blocks[0]->Number * Threads;
  int64_t Size = elementSizeOf(Made);
  std::optional<int64_t> Within =
      (Made.Address->Number - Place * Size).constant();
  if (Within >= 0 && Within < Size && Started.Blocks[2]->Number == 1 &&
      Started.threadsPerBlock() == Threads)
    return Place;
  return std::nullopt;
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
      "a spare thread writes " + Context.Text.quoted(At) +
          " past the elements that the grid is made for" +
          Seen.describeValues("thread " + std::to_string(Seen.Numbers[0]) +
                              " writes element " +
                              std::to_string(Seen.Numbers[0])));
  Found.Notes = {note(*Made.In->Grid->Expr, "the kernel is launched here")};
  Found.Declined = "the buffer's size is not in sight";
  return Found;
}

} // namespace

void checkAgainstGrid(const Launch &Started, const RuleInfo &Info,
                      FlowContext &Context) {
  const auto First = llvm::find_if(Started.Accesses, [&](const Access *Each) {
    const Object &Buffer = *Each->Address->Target;
    return Each->Writes && Buffer.Kind == ObjectKind::Unknown && !Buffer.Size &&
           Buffer.Alternatives.empty() && placeInGrid(*Each);
  });
  if (First == Started.Accesses.end())
    return;
  const Access &Made = **First;
  std::vector<const Guard *> Guards;
  for (const Path *Each = Made.Along; Each != Started.Along;
       Each = Each->Outer) {
    if (Each->IsLoop)
      return;
    llvm::append_range(Guards, llvm::make_pointer_range(Each->Guards));
  }
  // A guard that admits one more element is at odds with the grid, whichever of
  // the two is wrong.
  if (Guards.size() == 1 && Guards[0]->Linear && Guards[0]->isInclusive())
    if (std::optional<Witness> Seen = findSpareThread(
            Made, Guards[0]->Slack + *placeInGrid(Made), Context.Prover)) {
      Finding &Found = report(Made, *Seen, Info, Context);
      if (std::optional<Edit> Change =
              Context.Text.toggleStrictness(*Guards[0]->Comparison->Expr)) {
        Found.Repair =
            Fix{Safety::Unsafe, "exclude the bound itself", {*Change}};
        Found.Declined.clear();
      }
      return;
    }
  // Buffers may be padded, but then the kernel would not be told the count.
  if (!Guards.empty() || !Started.Passed.empty() ||
      Started.Kernel->HidesDeviceCode)
    return;
  for (auto [Parameter, Given] :
       llvm::zip(Started.Kernel->Parameters, Started.Arguments))
    if (Parameter->Ty->Kind == TypeKind::Integer && !Parameter->Name.empty() &&
        !Context.Run.Atoms.lossIn(Given->Number) &&
        !anyNode(Started.Kernel->Body,
                 [&](const Node &Part) { return Part.Var == Parameter; }))
      if (std::optional<Witness> Seen =
              findSpareThread(Made, Given->Number, Context.Prover)) {
        report(Made, *Seen, Info, Context)
            .Notes.push_back(
                {Parameter->Where.span(), "the kernel never tests this count"});
        return;
      }
}

} // namespace cudafix
