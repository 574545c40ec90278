// Where the run starts, and the values that every part of it makes.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {
namespace {

/// Keeps time and memory linear in the program's size. Past the budget, calls
/// are no longer followed, and their functions run as roots instead.
constexpr size_t BaseBudget = 200'000;
constexpr size_t BudgetPerNode = 12;

size_t sizeOf(const Function &Each) {
  size_t Nodes = 0;
  forEachNode(Each.Body, [&](const Node &) { ++Nodes; });
  return Nodes;
}

} // namespace

Interpreter::Interpreter(const Program &Code, Trace &Run)
    : Code(Code), Run(Run), Store(Run) {}

Moment Interpreter::now(const Node *At) {
  return {++Clock, At, Active->Call, Along};
}

bool Interpreter::isRepeated() const {
  for (const Path *Each = Along; Each; Each = Each->Outer)
    if (Each->IsLoop)
      return true;
  return onDevice();
}

Value Interpreter::derive(const Node &Expr, const Value *First,
                          const Value *Second) const {
  Value Result = First ? *First : Value();
  Result.Expr = &Expr;
  Result.In = Active->Call;
  Result.From = {First, Second};
  Result.Wrapped.reset();
  return Result;
}

const Value *Interpreter::relabel(const Node &Expr, const Value *Same) {
  return Store.keep(derive(Expr, Same));
}

const Value *Interpreter::unknown(const Node &Expr, bool Varies) {
  Value Result = derive(
      Expr, Expr.IsAddress ? Store.pointerTo(Store.create(Birth::Unknown, true))
                           : Store.unknown(Expr.Ty, Varies));
  Result.From = {};
  return Store.keep(Result);
}

void Interpreter::runRoot(const Function &Root) {
  Frame &Call = Run.Frames.emplace_back();
  Call.Callee = &Root;
  Call.Root = &Call;
  Call.OnDevice = Root.Runs == Side::Kernel || Root.Runs == Side::Device;
  if (Root.Owner)
    Call.This = Store.pointerTo(Store.create(Birth::Unknown, true));
  for (const Variable *Parameter : Root.Parameters)
    Call.Arguments.push_back(Store.unknown(Parameter->Ty, false));

  Globals.clear();
  Escaped.clear();
  Along = nullptr;
  Alive = true;
  GlobalsPristine = &Root == Code.main();
  if (GlobalsPristine) {
    Activation Startup{&Call};
    Active = &Startup;
    for (const Variable *Each : Code.globals())
      if (Each->Kind == Storage::Global &&
          anyNode(Each->Initial, [](const Node &Part) {
            return Part.Callee && !Part.Callee->Library;
          }))
        global(*Each);
    Active = nullptr;
    Alive = true;
  }
  runBody(Call);
  Store.undo(0);
}

void Interpreter::runProgram() {
  llvm::DenseSet<const Function *> Mentioned;
  ValueBudget = BaseBudget;
  for (const Function *Each : Code.functions()) {
    ValueBudget += BudgetPerNode * sizeOf(*Each);
    forEachNode(Each->Body, [&](const Node &Part) {
      if (Part.Callee)
        Mentioned.insert(Code.resolve(Part.Callee));
    });
  }
  if (Code.main())
    runRoot(*Code.main());
  // Callers go first, so that their callees are seen with real arguments.
  for (bool Called : {false, true})
    for (const Function *Each : Code.functions())
      if (Mentioned.contains(Each) == Called && !Visited.contains(Each))
        runRoot(*Each);
}

std::unique_ptr<Trace> interpret(const Program &Code) {
  auto Run = std::make_unique<Trace>();
  Interpreter(Code, *Run).runProgram();
  return Run;
}

} // namespace cudafix
