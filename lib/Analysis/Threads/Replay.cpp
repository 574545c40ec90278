#include "Analysis/Threads/Replay.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix {
namespace {

/// Enough for a tree over the largest block. A longer loop skips to its end.
constexpr int64_t MaxPasses = 11;
/// A loop that has no barrier and no shared store shows all on its first
/// passes.
constexpr int64_t FewPasses = 3;
constexpr uint64_t MaxEffort = 3'000'000;
constexpr int64_t MaxCellsOfAccess = 8;

using Events = llvm::ArrayRef<BlockEvent>;

/// A sum over a loop keeps no trace of its terms, and is taken to be a result.
bool isSummed(const Node &Read) {
  const Node *Outer = Read.Parent;
  while (Outer && (Outer->is(NodeKind::Binary) || Outer->is(NodeKind::Cast) ||
                   Outer->is(NodeKind::Conditional)))
    Outer = Outer->Parent;
  return Outer && Outer->is(NodeKind::Assign) && Outer->Op == Operator::Add &&
         Outer->child(0)->is(NodeKind::Name);
}

class Replay {
public:
  Replay(const ReplayPlan &Plan, BlockSample &Block, const Symbols &Atoms,
         BlockHazards &Found)
      : Plan(Plan), Block(Block), Atoms(Atoms), Found(Found),
        Threads(Block.threads()), Returned(Threads), Missed(Threads),
        MayBeSet(Plan.Buffers.size()), HasStore(Plan.Buffers.size()) {
    Loops.push_back({Plan.Started.Along, {{1}}});
  }

  bool run() {
    run(Plan.Events);
    // A read that comes too early is the race's fault, or the barrier's.
    for (const UnsetCell *Each : Used)
      if (!Diverged && Raced.insert(Each->Read->Address->Target).second)
        Found.UnsetCells.push_back(*Each);
    Found.SkipsSharedStore =
        llvm::any_of(Plan.Events, [&](const BlockEvent &Each) {
          return Each.Made && Each.Made->Writes &&
                 Each.Made->Address->Target->Memory == Space::Shared &&
                 !Reached.contains(Each.Made);
        });
    return Block.Effort < MaxEffort;
  }

private:
  struct Running {
    const Path *Loop;
    /// The threads that are in this pass.
    ThreadValues Active;
    unsigned Began = 0, PassBegan = 0;
  };

  ThreadValues activeOn(const Path *Along) {
    if (Along == Loops.back().Loop || !Along)
      return Loops.back().Active;
    if (auto Known = Activity.find(Along); Known != Activity.end())
      return Known->second;
    ThreadValues Outer = activeOn(Along->Outer);
    if (!llvm::all_of(Outer, std::mem_fn(&ThreadValue::isFalse)))
      Outer = both(Outer, Block.evaluate(Along->Holds));
    return Activity[Along] = std::move(Outer);
  }

  void run(Events All) {
    size_t Depth = Loops.size() - 1;
    while (!All.empty() && Block.Effort < MaxEffort) {
      const BlockEvent &Next = All.front();
      if (Next.Loops.size() > Depth) {
        Events Body = All.take_while([&](const BlockEvent &Each) {
          return Each.Loops.size() > Depth &&
                 Each.Loops[Depth] == Next.Loops[Depth];
        });
        runLoop(*Next.Loops[Depth], Body);
        All = All.drop_front(Body.size());
        continue;
      }
      ++Time;
      ThreadValues Active = activeOn(Next.At->Along);
      if (Next.Made)
        access(Next, Active);
      else if (Next.Meets)
        meet(*Next.Meets, Active);
      else
        for (unsigned Thread = 0; Thread < Threads; ++Thread)
          Returned[Thread] = Returned[Thread] || !Active.of(Thread).isFalse();
      All = All.drop_front();
    }
  }

  /// For passes that are not replayed.
  void skip(Events Body) {
    for (const BlockEvent &Each : Body)
      if (Each.Meets)
        Cells.blockBarrier(++Time);
      else if (Each.Buffer && Each.Made->Writes)
        MayBeSet[*Each.Buffer] = true;
  }

  void runLoop(const Path &Loop, Events Body) {
    bool SynchronisesThreads = llvm::any_of(Body, [](const BlockEvent &Each) {
      return Each.Meets ||
             (Each.Made && Each.Made->Writes &&
              Each.Made->Address->Target->Memory == Space::Shared);
    });
    int64_t Limit = SynchronisesThreads ? MaxPasses : FewPasses;
    ThreadValues Entering = activeOn(Loop.Outer);
    ThreadValues Passes = Block.evaluate(Loop.Passes.value_or(0));
    Loops.push_back({&Loop, Entering, ++Time});
    bool Skipped = false, Sampled = false;
    for (int64_t Pass = 0; Block.Effort < MaxEffort; ++Pass) {
      if (Pass == Limit && Passes.size() == 1 && Passes[0].isDecided() &&
          Passes[0].Number > Limit + 1) {
        skip(Body);
        Pass = Passes[0].Number - 1;
        Skipped = true;
      }
      enterPass(Loop, Pass);
      ThreadValues &Active = Loops.back().Active;
      Active = both(Active, Block.evaluate(Loop.Holds));
      Sampled |= llvm::any_of(Active, [](ThreadValue Each) {
        return Each.From > Certainty::Exact;
      });
      if (llvm::all_of(Active, std::mem_fn(&ThreadValue::isFalse)))
        break;
      if ((Pass > Limit && !Skipped) ||
          (Pass > 1 &&
           llvm::none_of(Active, std::mem_fn(&ThreadValue::isTrue)))) {
        skip(Body);
        break;
      }
      run(Body);
      if (!Loop.Latch)
        break;
      Loops.back().Active = activeOn(Loop.Latch);
    }
    // With other inputs the loop may have had more passes.
    for (const BlockEvent &Each : Body)
      if (Sampled && Each.Buffer && Each.Made->Writes)
        MayBeSet[*Each.Buffer] = true;
    if (std::optional<Atom> Even = Loop.IsEvenPass.atom())
      Block.set(*Even, {{0, Certainty::Lost}});
    Loops.pop_back();
    Activity.clear();
  }

  void enterPass(const Path &Loop, int64_t Pass) {
    Activity.clear();
    Loops.back().PassBegan = ++Time;
    if (std::optional<Atom> Even = Loop.IsEvenPass.atom())
      Block.set(*Even, {{Pass % 2 == 0}});
    for (Atom Counter : Loop.Counters) {
      const Symbol &Range = Atoms[Counter];
      Block.set(Counter, Block.evaluate(Range.start() + Range.Step * Pass));
    }
  }

  /// Floating-point data has no lanes, so the test is traced to its read.
  bool testsOwnFloat(const Barrier &At) {
    auto IsOwn = [&](const Value *Operand) {
      const Value *Read = findRead(Operand, [](const Value &Each) {
        const Object *From = Each.From[1]->Target;
        return From && From->Memory != Space::Thread;
      });
      if (!Read || Read->Expr->Ty->Kind != TypeKind::Float)
        return false;
      ThreadValues Where = Block.evaluate(Read->From[1]->Number);
      return Where.size() > 1 && Where[0].isDecided() &&
             Where[0].Number != Where[1].Number;
    };
    for (const Path *Each = At.Along; Each != Plan.Started.Along;
         Each = Each->Outer)
      for (const Guard &Test : Each->Guards)
        if (const Value *Compared = Test.Comparison;
            Compared && Compared->is(NodeKind::Binary) && !Each->IsLoop &&
            Compared->Expr->child(0)->Ty->Kind == TypeKind::Float &&
            IsOwn(Compared->From[0]))
          return true;
    return false;
  }

  void meet(const Barrier &At, const ThreadValues &Active) {
    std::optional<unsigned> Present, Absent;
    bool ByData = llvm::any_of(Active,
                               [](ThreadValue Each) {
                                 return Each.From == Certainty::Opaque;
                               }) &&
                  testsOwnFloat(At);
    for (unsigned Thread = 0; Thread < Threads; ++Thread) {
      ThreadValue Comes = Active.of(Thread);
      ByData |= Comes.From == Certainty::ThreadData;
      if (!Comes.isFalse() && At.Is == Barrier::Warp)
        Cells.warpBarrier(Thread, Time);
      else if (!Comes.isFalse())
        Cells.blockBarrier(Time);
      if (Comes.isTrue() && !Present)
        Present = Thread;
      if (Comes.isFalse() && Comes.From == Certainty::Exact &&
          !Returned[Thread] && !Absent)
        Absent = Thread;
    }
    if (At.Is >= Barrier::Unknown)
      MayBeSet.assign(MayBeSet.size(), true);
    if (At.Is != Barrier::Block)
      return;
    if (Present && Absent)
      diverge({&At, Block.nameOf(*Present), Block.nameOf(*Absent)});
    else if (ByData && llvm::none_of(Returned, std::identity()))
      diverge({&At});
    for (unsigned Thread = 0; Present && Thread < Threads; ++Thread)
      if (Returned[Thread] && !Missed[Thread])
        Missed[Thread] = &At;
  }

  void diverge(Divergence Fault) {
    Diverged = true;
    if (!Reported.insert({Fault.At, nullptr}).second)
      return;
    Fault.Seen = Block.witness();
    Found.Divergences.push_back(std::move(Fault));
  }

  void race(const CellAccess &Old, const CellAccess &New, int64_t Offset) {
    Raced.insert(New.Made->Address->Target);
    // One missing barrier is one fault, so the replay goes on as if it stood.
    if (Old.Made != New.Made || Old.Time != New.Time)
      Cells.blockBarrier(Time - 1);
    if (Diverged || !Reported.insert({Old.Made, New.Made}).second)
      return;
    const Path *Carrier = nullptr;
    for (const Running &Each : llvm::drop_begin(Loops))
      if (Each.Began < Old.Time && Old.Time < Each.PassBegan)
        Carrier = Each.Loop;
    Found.Races.push_back(
        {Old.Made, New.Made, Block.nameOf(Old.Thread), Block.nameOf(New.Thread),
         Old.Writes, New.Writes,
         Old.Scattered || New.Scattered ? std::nullopt : std::optional(Offset),
         Carrier, Block.witness()});
  }

  const UnsetCell *readUnset(const Access &Read,
                             llvm::ArrayRef<unsigned> Readers, int64_t Offset) {
    std::vector<const Guard *> Guards;
    for (const Path *Each = Read.Along; Each != Plan.Started.Along;
         Each = Each->Outer)
      llvm::append_range(Guards, llvm::make_pointer_range(Each->Guards));
    for (const PassedTest &Each : Plan.Started.Passed)
      if (encloses(Each.Expr, &Read.place()))
        Guards.push_back(&Each.Holds);
    auto Tight = llvm::find_if(Guards, [&](const Guard *Each) {
      ThreadValues Slack = Block.evaluate(Each->Slack);
      return Each->Linear && Readers.size() < Threads &&
             llvm::all_of(
                 Readers,
                 [&](unsigned Thread) { return Slack.of(Thread).isFalse(); });
    });
    const Guard *Inclusive = Tight == Guards.end() ? nullptr : *Tight;
    return &Unset.emplace_back(UnsetCell{&Read, Block.nameOf(Readers[0]),
                                         Offset, Inclusive, Block.witness()});
  }

  const UnsetCell *taintOf(const BlockEvent &Store, unsigned Thread) const {
    for (const Access *Each : Store.Sources)
      if (auto Read = Tainted.find(Each);
          Read != Tainted.end() && Read->second[Thread])
        return Read->second[Thread];
    return nullptr;
  }

  void taint(const Access &Read, unsigned Thread, const UnsetCell *Origin) {
    Tainted.try_emplace(&Read, Threads).first->second[Thread] = Origin;
    if (Loops.size() > 1 && isSummed(*Read.Expr))
      Used.insert(Origin);
  }

  void access(const BlockEvent &Event, const ThreadValues &Active) {
    const Access &Made = *Event.Made;
    Tainted.erase(&Made);
    for (unsigned Thread = 0; Thread < Threads && !Tainted.empty(); ++Thread)
      if (const UnsetCell *Origin = taintOf(Event, Thread);
          Origin && Active.of(Thread).isTrue() &&
          Made.Address->Target->Memory != Space::Shared)
        Used.insert(Origin);
    if (!Event.Buffer)
      return;
    const unsigned Buffer = *Event.Buffer;
    const auto &[Target, CellBytes] = Plan.Buffers[Buffer];
    bool IsShared = Target->Memory == Space::Shared;
    bool Stores = Made.Writes && IsShared;
    if (!llvm::all_of(Active, std::mem_fn(&ThreadValue::isFalse)))
      Reached.insert(&Made);
    else if (!Stores)
      return;
    ThreadValues Offsets = Block.evaluate(Made.Address->Number);
    std::vector<size_t> Stored =
        Made.reads() ? std::vector<size_t>(Threads) : storedValues(Made, Block);
    int64_t Size =
        Target->Size ? Target->Size->constant().value_or(INT64_MAX) : INT64_MAX;
    bool Judged = Made.Order < Plan.FirstFlagSync;
    std::vector<unsigned> UnsetReaders;
    Block.Effort += 4 * Threads;
    for (unsigned Thread = 0; Thread < Threads; ++Thread) {
      ThreadValue Runs = Active.of(Thread), Offset = Offsets.of(Thread);
      bool Never = Runs.isFalse() && Runs.From == Certainty::Exact;
      if (Stores && !Never && Offset.From > Certainty::Exact)
        MayBeSet[Buffer] = true;
      if ((Runs.isFalse() && !Stores) || Offset.Number < 0 ||
          Offset.Number >= Size ||
          Offset.From > (IsShared || counts(Made) ? Certainty::ThreadData
                                                  : Certainty::Input))
        continue;
      bool IsSure = Runs.isTrue() && Runs.From == Certainty::Exact &&
                    Offset.From == Certainty::Exact;
      bool AnySet = false;
      for (int64_t Index = Offset.Number / CellBytes,
                   End = Index +
                         std::min(Made.Ty->Size / CellBytes, MaxCellsOfAccess);
           Index < End; ++Index) {
        ShadowCell &Cell = Cells.at(Buffer, Index);
        AnySet |= Cell.IsSet;
        if (IsSure && Made.reads() && Cell.MissedBy && Missed[*Cell.MissedBy] &&
            !Cell.IsSet && !MayBeSet[Buffer] && Judged)
          diverge({Missed[*Cell.MissedBy], Block.nameOf(Thread),
                   Block.nameOf(*Cell.MissedBy), &Made});
        if (Made.Writes && Never && Returned[Thread])
          Cell.MissedBy = Thread;
        Cell.IsSet |= Made.Writes && !Never;
        if (Cell.Taint && IsSure && !Made.Writes)
          taint(Made, Thread, Cell.Taint);
        if (Made.Writes && !Runs.isFalse() && (!Made.updates() || !Cell.Taint))
          Cell.Taint = IsSure ? taintOf(Event, Thread) : nullptr;
        if (Runs.isFalse() || Runs.From == Certainty::Lost || !Judged)
          continue;
        CellAccess New{&Made,
                       Thread,
                       Time,
                       Made.Writes,
                       !Runs.isDecided(),
                       Offset.From > Certainty::Input,
                       Stored[Thread],
                       Runs.From == Certainty::ThreadData};
        if (std::optional<CellAccess> Old = Cells.touch(Cell, New))
          race(*Old, New, Offset.Number);
      }
      if (IsShared && IsSure && Made.reads() && !AnySet)
        UnsetReaders.push_back(Thread);
    }
    if (!UnsetReaders.empty() && Judged && HasStore[Buffer] &&
        !MayBeSet[Buffer] && !Target->UnseenWritesFrom &&
        Made.Ty->Size <= CellBytes * MaxCellsOfAccess) {
      const UnsetCell *Origin =
          readUnset(Made, UnsetReaders, Offsets.of(UnsetReaders[0]).Number);
      for (unsigned Thread : UnsetReaders)
        if (Made.Writes)
          Cells.at(Buffer, Offsets.of(Thread).Number / CellBytes).Taint =
              Origin;
        else
          taint(Made, Thread, Origin);
    }
    if (Made.Writes && !Made.updates())
      HasStore[Buffer] = true;
    if (Stores && Made.Ty->Size > CellBytes * MaxCellsOfAccess)
      MayBeSet[Buffer] = true;
  }

  const ReplayPlan &Plan;
  BlockSample &Block;
  const Symbols &Atoms;
  BlockHazards &Found;
  const unsigned Threads;
  unsigned Time = 0;
  /// The first stands for the kernel itself.
  std::vector<Running> Loops;
  llvm::DenseMap<const Path *, ThreadValues> Activity;
  Shadow Cells;
  /// For each thread: whether it has left the kernel, and the first barrier
  /// that the others came to without it.
  std::vector<bool> Returned;
  std::vector<const Barrier *> Missed;
  /// For each buffer: whether it has stores that the cells do not show, and
  /// whether it has any.
  std::vector<bool> MayBeSet, HasStore;
  std::deque<UnsetCell> Unset;
  /// For each read, where each thread's value comes from, if from an unset
  /// cell.
  llvm::DenseMap<const Access *, std::vector<const UnsetCell *>> Tainted;
  llvm::SetVector<const UnsetCell *> Used;
  llvm::DenseSet<std::pair<const Moment *, const Moment *>> Reported;
  llvm::DenseSet<const Object *> Raced;
  llvm::DenseSet<const Access *> Reached;
  bool Diverged = false;
};

} // namespace

bool replay(const ReplayPlan &Plan, BlockSample &Block, const Symbols &Atoms,
            BlockHazards &Found) {
  Block.Effort = 0;
  return Replay(Plan, Block, Atoms, Found).run();
}

} // namespace cudafix
