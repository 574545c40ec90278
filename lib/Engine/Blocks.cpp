// Runs a graph's blocks in order. Each runs once, on the join of the states
// that reach it.

#include "Analysis/Order.h"
#include "Analysis/Reach.h"
#include "Engine/Guards.h"
#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

uint32_t indexOf(ir::BlockId Block) { return static_cast<uint32_t>(Block); }
bool returns(const ir::Block &Part) {
  return std::holds_alternative<ir::Return>(Part.Leaves);
}

} // namespace

const Value *Interpreter::runGraph(Frame &Call, const ir::Graph &Graph,
                                   const Type *Result) {
  Activation Own{&Call, &Graph, Along,
                 std::vector<const Value *>(Graph.Instructions.size())};
  llvm::SaveAndRestore Entered(Active, &Own);
  Own.ResultType = Result && Result->isScalar() ? Result : &PointerType;
  Own.Began = Run.Clock;
  size_t Height = ReturnedArms.size();
  Own.Waiting[0].push_back({Store.save(), Along});
  runBlocks(Graph.Blocks.size());
  ReturnedArms.resize(Height);
  // A thread that has trapped does not come back, and later guards need that.
  if (!Call.OnDevice || !Alive)
    Along = Paths.settle(Own.Entry);
  if (!Alive || !Own.Result)
    return nullptr;
  const Value *Returned = Store.read(*Own.Result, Own.ResultType);
  Store.erase(*Own.Result->Target);
  return Returned;
}

void Interpreter::runBlocks(uint32_t End) {
  auto &Waiting = Active->Waiting;
  std::optional<State> Returned;
  while (!Waiting.empty() && Waiting.begin()->first < End) {
    auto Next = Waiting.extract(Waiting.begin());
    enter(std::move(Next.mapped()));
    const ir::Block &Part = Active->Code->Blocks[Next.key()];
    if (const ir::Loop *Blocks = Active->Code->loopAt(Next.key()))
      runLoop(*Blocks);
    else
      runBlock(Part);
    if (Alive && returns(Part))
      Returned = {Store.save(), Along};
  }
  Alive = false;
  if (Returned)
    enter({*Returned});
}

void Interpreter::runBlock(const ir::Block &Part) {
  const auto *Guarded = std::get_if<ir::Invoke>(&Part.Leaves);
  std::optional<State> Before =
      Guarded ? std::optional(State{Store.save(), Along}) : std::nullopt;
  unsigned Thrown = Throws;
  Active->Returning = nullptr;
  size_t Height = Unwinding.size();
  {
    llvm::SaveAndRestore Fence(InnermostTry, Guarded ? Along : InnermostTry);
    for (uint32_t Index = Part.Begin; Index < Part.End && Alive; ++Index) {
      const ir::Instruction &Step = Active->Code->Instructions[Index];
      const Value *Result = std::visit(
          [&](const auto &Does) { return run(*Step.At, Does); }, Step.Does);
      Active->Registers[Index] = Result;
    }
  }
  const Node *At = Part.Begin < Part.End && !Part.Origin->Parent
                       ? Active->Code->Instructions[Part.End - 1].At
                       : Part.Origin;
  if (Guarded && Thrown == Throws && Alive) {
    goTo(Guarded->Normal);
  } else if (Alive) {
    if (Guarded)
      Unwinding.push_back(unwound(At, Store.save(), Height));
    std::visit([&](const auto &Ending) { leave(At, Ending); }, Part.Leaves);
  } else if (Guarded && Thrown != Throws) {
    send(indexOf(Guarded->Unwind),
         {unwound(At, Before->Contents, Height), Before->Along}, false);
  }
}

Snapshot Interpreter::unwound(const Node *At, const Snapshot &Contents,
                              size_t Height) {
  Snapshot Current = Store.save();
  Store.restore(Contents);
  for (; Unwinding.size() > Height; Unwinding.pop_back())
    for (Object *Each : Store.join(
             Atoms.freshCondition(
                 isRepeated(),
                 Atoms.lose(At, "the value depends on where the call threw")),
             Unwinding.back()))
      noteChange(*Each);
  Snapshot Joined = Store.save();
  Store.restore(Current);
  return Joined;
}

void Interpreter::enter(std::vector<State> States) {
  Alive = true;
  if (States.size() == 1) {
    Store.restore(States[0].Contents);
    Along = Paths.settle(States[0].Along);
    return;
  }
  llvm::SmallVector<const Path *> All;
  const Path *Top = States[0].Along;
  for (const State &Each : States) {
    All.push_back(Each.Along);
    Top = commonPath(Top, Each.Along);
  }
  for (State &Each : States)
    Each.Taken = Atoms.both(Each.Taken, conditionBelow(Each.Along, Top, Atoms));
  // A state that left early takes precedence over those that went on.
  std::ranges::stable_partition(
      States, [](const State &Each) { return Each.Taken != 1; });
  Along = Paths.unite(All, Active->Call);
  Store.restore(States.back().Contents);
  llvm::SmallSetVector<Object *, 8> Joined;
  for (State &Each : llvm::reverse(llvm::drop_end(States))) {
    if (Each.Taken == 1)
      Each.Taken = Atoms.freshCondition(
          isRepeated(),
          Atoms.lose(Top ? Top->Origin : nullptr,
                     "the paths that meet here cannot be told apart"));
    Joined.insert_range(Store.join(Each.Taken, Each.Contents));
  }
  for (Object *Each : Joined)
    noteChange(*Each);
}

void Interpreter::goTo(ir::BlockId Target, bool ByTest) {
  const Path *Taken = Along;
  if (returns(Active->Code->Blocks[indexOf(Target)])) {
    if (Running ? Active->Call == Running->Body && Active->Returning
                : LastResource > Active->Began)
      Run.Returns.push_back(now(Active->Returning));
    if (Along != Active->Entry && Along && Along->In == Active->Call)
      recordEarlyExit(Along->Origin, Active->Call);
    // Nothing runs after a root, so what it leaves in memory is of no use.
    if (!Active->Call->Caller)
      return;
  }
  send(indexOf(Target), {Store.save(), Taken}, ByTest);
}

void Interpreter::send(uint32_t Target, State Leaving, bool ByTest) {
  Pass *Loop = Active->Loop;
  if (Loop && Target == Loop->Blocks->Begin)
    Loop->Latches.push_back(std::move(Leaving));
  else if (Loop &&
           (Target < Loop->Blocks->Begin || Target >= Loop->Blocks->End))
    Loop->Exits.push_back({Target, std::move(Leaving), ByTest});
  else
    Active->Waiting[Target].push_back(std::move(Leaving));
}

void Interpreter::recordEarlyExit(const Node *At, const Frame *Left) {
  if (!Along || Along->IsLoop || (!Left && InnermostTry == Along) ||
      (Running && Along == Running->Along))
    return;
  EarlyExit Ended{now(At), Left};
  for (const Path *Each : llvm::reverse(ReturnedArms)) {
    if (Left || !isWithin(Each, Along))
      break;
    Ended.Unless.push_back(Each);
  }
  bool Whole = Ended.Unless.empty();
  (Left ? const_cast<Path *>(Along)->Returns
        : const_cast<Path *>(Along)->Exits) = Whole;
  // A test of an index stays on the path, as a guard of what follows.
  if (onDevice() || Atoms.anyLeaf(Along->Holds, [&](Atom Each) {
        return Atoms.isRanged(Each);
      }))
    return;
  Run.EarlyExits.push_back(std::move(Ended));
  if (Whole)
    Paths.close(*Along);
  if (Left)
    ReturnedArms.push_back(Along);
}

void Interpreter::leave(const Node *At, const ir::Unreachable &) {
  recordEarlyExit(At, nullptr);
  Alive = false;
}

void Interpreter::leave(const Node *At, const ir::Throw &) {
  ++Throws;
  if (InnermostTry && LastResource > Active->Began && At->is(NodeKind::Throw))
    Run.Returns.push_back(now(At));
  if (InnermostTry) {
    if (Active->Call->Caller && Active->Call->Callee->Body)
      skipDestructors(*Active->Call->Callee->Body);
    Unwinding.push_back(Store.save());
  }
  leave(At, ir::Unreachable{});
}

void Interpreter::leave(const Node *, const ir::Return &) {}

void Interpreter::leave(const Node *, const ir::Jump &Ending) {
  goTo(Ending.Target);
}

void Interpreter::leave(const Node *At, const ir::Branch &Ending) {
  const Value &Condition = *get(Ending.Condition);
  Poly Test = Store.truth(Condition);
  if (std::optional<bool> Known = PathTree::decide(Test, Along))
    Test = *Known;
  if (testLoop(At, Ending, Test))
    return;
  if (auto Bound = Running && !InTrialPass && Test.constant()
                       ? boundOf(Condition, Test == 1)
                       : std::nullopt;
      Bound && Atoms.varies(Bound->Slack))
    Running->Passed.push_back({now(At), *Bound});
  if (Test.constant())
    return goTo(Test == 1 ? Ending.Then : Ending.Else);
  for (Path *Arm : Paths.fork(now(At), {Test, 1 - Test})) {
    bool Truth = Arm == Arm->Split->Arms[0];
    addGuards(*Arm, Condition, Truth, Store, Atoms);
    Along = Arm;
    goTo(Truth ? Ending.Then : Ending.Else);
  }
}

void Interpreter::branchToTargets(
    const Node *At, const llvm::MapVector<ir::BlockId, Poly> &Targets) {
  if (Targets.size() == 1)
    return goTo(Targets.front().first);
  auto Arms =
      Paths.fork(now(At), llvm::to_vector(llvm::make_second_range(Targets)));
  for (auto [Arm, Target] : llvm::zip(Arms, llvm::make_first_range(Targets))) {
    Arm->Guards.push_back({Arm->Holds});
    Along = Arm;
    goTo(Target);
  }
}

/// Whether a switch has a case for each value that a counter takes at At.
static bool coversCounter(const ir::Switch &Ending, const Poly &Selector,
                          const Moment &At, const Symbols &Atoms) {
  if (!Selector.atom() || !Atoms.isRanged(*Selector.atom()))
    return false;
  std::optional<Reach> First = lowest(Selector, At, Atoms),
                       Last = highest(Selector, At, Atoms);
  std::optional<int64_t> Low = First ? First->Extreme.constant() : std::nullopt,
                         High = Last ? Last->Extreme.constant() : std::nullopt;
  return Low && High && llvm::count_if(Ending.Values, [&](int64_t Case) {
                          return *Low <= Case && Case <= *High;
                        }) > *High - *Low;
}

void Interpreter::leave(const Node *At, const ir::Switch &Ending) {
  const Poly &Selector = get(Ending.Selector)->Number;
  llvm::MapVector<ir::BlockId, Poly> Targets;
  Poly Other = 1;
  for (auto [Number, Target] : llvm::zip(Ending.Values, Ending.Targets)) {
    Poly Test = Atoms.isZero(Selector - Number);
    std::optional<bool> Known = PathTree::decide(Test, Along);
    if (Known == true)
      return goTo(Target);
    if (!Known) {
      Targets[Target] = Atoms.either(Targets[Target], Test);
      Other = Atoms.both(Other, 1 - Test);
    }
  }
  if (coversCounter(Ending, Selector, now(At), Atoms))
    Other = 0;
  for (ir::BlockId Target :
       llvm::drop_begin(Ending.Targets, Ending.Values.size()))
    if (Other != 0)
      Targets[Target] = Atoms.either(Targets[Target], Other);
  if (Targets.empty())
    Alive = false;
  else
    branchToTargets(At, Targets);
}

void Interpreter::leave(const Node *At, const ir::Invoke &Ending) {
  Poly Thrown = Atoms.freshCondition(isRepeated());
  auto Arms = Paths.fork(now(At), {Thrown, 1 - Thrown});
  // The calls of a try block would otherwise nest, each in the one before.
  Paths.close(*Arms[0]);
  ReturnedArms.push_back(Arms[0]);
  send(indexOf(Ending.Unwind), {Unwinding.pop_back_val(), Arms[0]}, false);
  goTo(Ending.Normal);
}

void Interpreter::leave(const Node *At, const ir::Dispatch &Ending) {
  if (At->is(NodeKind::Try))
    skipDestructors(*At->child(0));
  Poly Chosen =
      Atoms.fresh({.Varies = isRepeated(),
                   .Range = {0, int64_t(Ending.Handlers.size()) - 1}});
  llvm::MapVector<ir::BlockId, Poly> Targets;
  for (auto [Index, Target] : llvm::enumerate(Ending.Handlers))
    Targets[Target] = Atoms.isZero(Chosen - int64_t(Index));
  branchToTargets(At, Targets);
}

} // namespace cudafix
