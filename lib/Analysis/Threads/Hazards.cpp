// Chooses the launches and the buffers that are worth a replay.
#include "Analysis/Threads/Hazards.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/Threads/Replay.h"
#include "Analysis/Threads/Uniformity.h"
#include "llvm/ADT/MapVector.h"
#include <numeric>

namespace cudafix {
namespace {

/// Further launches of a kernel seldom differ.
constexpr unsigned MaxShapesOfKernel = 3;
/// After so many replays of a template, its other instances get one each.
constexpr unsigned ManyReplays = 9;

/// Whether all threads that name the object mean the same memory by it.
bool isCommon(const Access &Made, const Launch &Started) {
  const Object &Buffer = *Made.Address->Target;
  if (Buffer.Memory == Space::Shared)
    return true;
  return !Buffer.isNowhere() && Buffer.Kind != ObjectKind::Temporary &&
         Buffer.Memory != Space::Thread && Buffer.Memory != Space::Host &&
         Buffer.Made.Order < Started.Order && !Made.Ty->Volatile &&
         slotOf(*Made.Address, Made) == Poly(0) &&
         !(Buffer.isAllocated() &&
           !loopsAround(Buffer.Made, Made.Along).empty());
}

/// The usual case, in which each thread keeps to one element.
bool isPrivate(llvm::ArrayRef<const Access *> Accesses, const Launch &Started,
               const Symbols &Atoms) {
  const Poly &Offset = Accesses[0]->Address->Number;
  if (llvm::all_of(Accesses,
                   [](const Access *Each) { return Each->isAtomic(); }) ||
      llvm::none_of(Accesses, [](const Access *Each) { return Each->Writes; }))
    return true;
  return llvm::all_of(Accesses,
                      [&](const Access *Each) {
                        return Each->Address->Number == Offset;
                      }) &&
         llvm::all_of(Started.ThreadIdx,
                      [&](const Poly &Index) {
                        return !Index.atom() || Offset.mentions(*Index.atom());
                      }) &&
         !Offset.anyAtom([&](Atom Each) {
           return Atoms[Each].Varies && Each >= Started.FirstAtom &&
                  !llvm::is_contained(Started.ThreadIdx, Poly::of(Each)) &&
                  !llvm::is_contained(Started.BlockIdx, Poly::of(Each));
         });
}

bool isFlagSync(const Access &Made, const Symbols &Atoms) {
  llvm::StringRef Name = Made.isAtomic() ? Made.Expr->Callee->Name : "";
  if (Name.starts_with("atomicCAS") || Name.starts_with("atomicExch"))
    return true;
  return (Made.isAtomic() || Made.Ty->Volatile) &&
         llvm::any_of(loopsAround(Made, Made.In->Grid->Along),
                      [&](const Path *Loop) {
                        return !Atoms.anyLeaf(Loop->Holds, [&](Atom Each) {
                          return llvm::is_contained(Loop->Counters, Each);
                        });
                      });
}

/// Whether threads may wait here for what others do further down.
bool isHandOff(const Barrier &At, const Symbols &Atoms) {
  return At.Is == Barrier::Split &&
         (uniformityOf(At, Atoms) == Uniformity::Divergent ||
          llvm::any_of(loopsAround(At, At.In->Grid->Along),
                       [](const Path *Loop) { return !Loop->Passes; }));
}

ReplayPlan plan(const Launch &Started, llvm::ArrayRef<const Moment *> Returns,
                const Symbols &Atoms) {
  ReplayPlan Plan{Started};
  if (Started.MayWaitForHost)
    Plan.FirstFlagSync = 0;
  llvm::MapVector<const Object *, std::vector<const Access *>> ByBuffer;
  for (const Access *Each : Started.Accesses) {
    if (isFlagSync(*Each, Atoms))
      Plan.FirstFlagSync = std::min(Plan.FirstFlagSync, Each->Order);
    if (Each->Ty->Size && isCommon(*Each, Started))
      ByBuffer[Each->Address->Target].push_back(Each);
  }
  llvm::DenseMap<const Value *, const Access *> SharedReads;
  for (const Access *Each : Started.Accesses)
    if (!Each->Writes && Each->Address->Target->Memory == Space::Shared)
      SharedReads[Each->Address] = Each;
  auto SourcesOf = [&](const Access &Made) {
    std::vector<const Access *> Sources;
    if (Made.Held && !SharedReads.empty())
      derivesFrom(Made.Held, [&](const Value &Each) {
        if (const Access *Read = Each.is(NodeKind::Load)
                                     ? SharedReads.lookup(Each.From[1])
                                     : nullptr)
          Sources.push_back(Read);
        return false;
      });
    return Sources;
  };
  for (const auto &[Target, Accesses] : ByBuffer) {
    if (Target->Memory != Space::Shared &&
        isPrivate(Accesses, Started, Atoms)) {
      for (const Access *Each : Accesses)
        if (std::vector<const Access *> Sources = SourcesOf(*Each);
            !Sources.empty())
          Plan.Events.push_back({Each, Each, nullptr, std::nullopt, Sources});
      continue;
    }
    int64_t CellBytes = 0;
    for (const Access *Each : Accesses) {
      CellBytes = std::gcd(CellBytes, Each->Ty->Size);
      Plan.Events.push_back({Each, Each, nullptr, unsigned(Plan.Buffers.size()),
                             SourcesOf(*Each)});
    }
    Plan.Buffers.push_back({Target, CellBytes});
  }
  for (const Barrier *Each : Started.Barriers) {
    Plan.Events.push_back({Each, nullptr, Each});
    if (isHandOff(*Each, Atoms))
      Plan.FirstFlagSync = std::min(Plan.FirstFlagSync, Each->Order);
  }
  if (Plan.Events.empty())
    return Plan;
  for (const Moment *Each : Returns)
    Plan.Events.push_back({Each});
  for (BlockEvent &Each : Plan.Events) {
    Each.Loops = loopsAround(*Each.At, Started.Along);
    std::ranges::reverse(Each.Loops);
  }
  llvm::sort(Plan.Events, [](const BlockEvent &A, const BlockEvent &B) {
    return A.At->Order < B.At->Order;
  });
  return Plan;
}

/// Equal for launches that differ only as a template's types make them.
using Likeness = std::tuple<Span, Span, std::optional<int64_t>, size_t, size_t>;

Likeness likenessOf(const Launch &Started) {
  return {Started.Expr->Where.span(), Started.Kernel->Where.span(),
          Started.threadsPerBlock().constant(), Started.Accesses.size(),
          Started.Barriers.size()};
}

BlockHazards sample(const ReplayPlan &Plan, SampleKind Kind,
                    WitnessFinder &Prover, bool &UsedInputs) {
  BlockHazards Found;
  const Launch &Started = Plan.Started;
  std::optional<BlockSample> Block = BlockSample::choose(Started, Kind, Prover);
  if (!Block)
    return Found;
  bool Whole = replay(Plan, *Block, Prover.Run.Atoms, Found);
  // Only the last block can be partly outside the data.
  if (Whole && !Started.Barriers.empty() && Block->takeLaterBlock(false))
    Whole = replay(Plan, *Block, Prover.Run.Atoms, Found);
  // A stencil may leave out the blocks at both edges.
  if (Whole && Found.SkipsSharedStore && Found.Races.empty() &&
      Block->takeLaterBlock(true))
    Whole = replay(Plan, *Block, Prover.Run.Atoms, Found);
  if (!Whole)
    Found.GiveUps.push_back({Started.Expr->Where.span(),
                             "the kernel is too long to search for races"});
  UsedInputs = Block->UsedInputs;
  return Found;
}

} // namespace

BlockHazards findBlockHazards(WitnessFinder &Prover) {
  const Trace &Run = Prover.Run;
  llvm::DenseMap<const Launch *, std::vector<const Moment *>> Returns;
  for (const Moment &Each : Run.Returns)
    if (Each.In->Grid)
      Returns[Each.In->Grid].push_back(&Each);

  BlockHazards All;
  std::set<Span> Rounded;
  llvm::DenseMap<const Function *, std::set<std::vector<Poly>>> Shapes;
  std::map<Span, unsigned> Replays;
  std::map<Likeness, const Function *> Instances;
  for (const Launch &Started : Run.Launches) {
    if (!Started.Body || Started.threadsPerBlock() == 1 ||
        Instances.try_emplace(likenessOf(Started), Started.Kernel)
                .first->second != Started.Kernel)
      continue;
    std::vector<Poly> Shape{Started.threadsPerBlock(), Started.threadCount(),
                            int64_t(Started.Accesses.size())};
    auto &Seen = Shapes[Started.Kernel];
    unsigned &OfTemplate = Replays[Started.Kernel->Where.span()];
    if (Seen.size() >= (OfTemplate < ManyReplays ? MaxShapesOfKernel : 1) ||
        !Seen.insert(Shape).second)
      continue;
    ++OfTemplate;
    ReplayPlan Plan = plan(Started, Returns.lookup(&Started), Run.Atoms);
    if (Plan.Events.empty())
      continue;
    bool UsedInputs = false;
    SampleKind Kind;
    BlockHazards Found = sample(Plan, Kind, Prover, UsedInputs);
    // Some kernels have a branch of their own for a count that fills the
    // blocks.
    if (Found.Races.empty() && Found.SkipsSharedStore &&
        !Started.threadCount().constant() &&
        Rounded.insert(Started.Kernel->Where.span()).second) {
      Kind.Round = true;
      Found.Races = sample(Plan, Kind, Prover, UsedInputs).Races;
    }
    // Two unrelated inputs are taken to fit each other, so a race has to show
    // whichever of them is the larger.
    if (UsedInputs && !Found.Races.empty()) {
      Kind.Reversed = true;
      BlockHazards Again = sample(Plan, Kind, Prover, UsedInputs);
      std::erase_if(Found.Races, [&](const Race &Each) {
        return llvm::none_of(Again.Races, [&](const Race &Other) {
          return Other.First == Each.First && Other.Second == Each.Second;
        });
      });
    }
    llvm::append_range(All.Races, Found.Races);
    llvm::append_range(All.Divergences, Found.Divergences);
    llvm::append_range(All.UnsetCells, Found.UnsetCells);
    llvm::append_range(All.GiveUps, Found.GiveUps);
  }
  return All;
}

} // namespace cudafix
