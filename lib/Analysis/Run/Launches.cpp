// A kernel runs once for all of its threads, whose indices are ranges.
#include "Analysis/Origin.h"
#include "Analysis/Run/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {

const Value *Interpreter::launch(const Node &Expr) {
  std::vector<const Value *> Given = evaluateAll(Expr.Children);
  Values Arguments = Values(Given).drop_front(5);
  if (onDevice() || !Alive)
    return hiddenCall(Expr, nullptr, nullptr, Arguments);
  Launch Described{.Kernel = Given[0]->Callee,
                   .GridText = Expr.child(1),
                   .BlockText = Expr.child(2),
                   .SharedText = Expr.child(3),
                   .StreamText = Expr.child(4),
                   .GridArgument = Given[1],
                   .BlockArgument = Given[2],
                   .SharedBytes = Given[3],
                   .Stream = Given[4],
                   .Arguments = Arguments};
  return runKernel(Expr, std::move(Described));
}

const Value *Interpreter::launchByCall(const Node &Expr, const Function &Callee,
                                       Values Given) {
  const Function *Kernel = Given.size() == 6 ? Given[0]->Callee : nullptr;
  if (!Kernel || Kernel->Runs != Side::Kernel || onDevice())
    return nullptr;
  Launch Described{.Kernel = Kernel,
                   .GridText = Expr.child(2),
                   .BlockText = Expr.child(3),
                   .SharedText = Expr.child(5),
                   .StreamText = Expr.child(6),
                   .GridArgument = Given[1],
                   .BlockArgument = Given[2],
                   .SharedBytes = Given[4],
                   .Stream = Given[5],
                   .Cooperates = Callee.Name.contains("Cooperative")};
  for (auto [Index, Parameter] : llvm::enumerate(Kernel->Parameters)) {
    const Value *Slot = addressTaken(
        Store.read(*field(Given[3], Index * PointerType.Size, PointerType.Size),
                   &PointerType));
    if (!Slot || Slot->Expr->Ty->Size != Parameter->Ty->Size)
      return nullptr;
    Node &Read = readOf(*Slot->Expr);
    // The text is the operand of an &, where no other expression can stand.
    Read.Editable = false;
    Value Passed = *load(Read, Slot, Read.Ty);
    Passed.In = Slot->In;
    Described.Arguments.push_back(Store.keep(Passed));
  }
  return runKernel(Expr, std::move(Described));
}

const Value *Interpreter::runKernel(const Node &Expr, Launch Described) {
  Launch &Grid = Rehearsing ? Described : Run.Launches.emplace_back(Described);
  static_cast<Moment &>(Grid) = now(&Expr);
  const Function *Kernel = Grid.Kernel;
  Values Arguments = Grid.Arguments;
  const Type Unsigned{.Kind = TypeKind::Integer, .Size = 4};
  auto IndexBelow = [&](const Poly &Count) {
    return Count == 1 ? 0 : Poly::of(Run.Atoms.ranged(0, Count - 1));
  };
  for (int Axis = 0; Axis < 3; ++Axis) {
    Grid.Blocks[Axis] =
        Store.read(*field(Grid.GridArgument, 4 * Axis, 4), &Unsigned);
    Grid.Threads[Axis] =
        Store.read(*field(Grid.BlockArgument, 4 * Axis, 4), &Unsigned);
    const Poly &Blocks = Grid.Blocks[Axis]->Number;
    const Poly &Threads = Grid.Threads[Axis]->Number;
    Grid.BlockIdx[Axis] = IndexBelow(Blocks);
    Grid.ThreadIdx[Axis] = IndexBelow(Threads);
    Grid.Global[Axis] = IndexBelow(Blocks * Threads);
  }

  llvm::SaveAndRestore Inside(Running, &Grid);
  size_t Mark = Store.mark();
  if (Kernel && canFollow(*Kernel, true)) {
    invoke(&Expr, *Kernel, nullptr, Arguments, &Grid);
  } else {
    Grid.PartlyHidden = true;
    for (const Value *Each : Arguments)
      expose(Each, true, DeepestExposure);
    for (const Variable *Each : Code.globals())
      if (Each->Kind == Storage::Device || Each->Kind == Storage::Managed)
        expose(Store.pointerTo(global(*Each)), true, 0);
  }
  // One thread's view of shared counters is not what all of them leave.
  if (Grid.threadCount() != 1)
    for (auto [Target, State] : Store.changesSince(Mark))
      Store.forgetNumbers(*Target);
  Alive = true;
  return unknown(Expr, false);
}

const Value *Interpreter::threadIndex(const Node &Expr) {
  if (!Running)
    return unknown(Expr, true);
  size_t Axis = Expr.Number % 3;
  Value Result = derive(Expr);
  switch (static_cast<Builtin>(Expr.Number / 3)) {
  case Builtin::ThreadIdx:
    Result.Number = Running->ThreadIdx[Axis];
    break;
  case Builtin::BlockIdx:
    Result.Number = Running->BlockIdx[Axis];
    break;
  case Builtin::BlockDim:
    Result.Number = Running->Threads[Axis]->Number;
    break;
  case Builtin::GridDim:
    Result.Number = Running->Blocks[Axis]->Number;
    break;
  }
  return Store.keep(Result);
}

} // namespace cudafix
