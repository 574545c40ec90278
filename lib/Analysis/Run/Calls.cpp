// Calls, followed into their bodies where those are known.
#include "Analysis/Run/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestCall = 24;

} // namespace

bool Interpreter::canFollow(const Function &Callee, bool OnDevice) const {
  if (!Callee.Body || Run.Values.size() > ValueBudget ||
      (OnDevice && Callee.HidesDeviceCode))
    return false;
  unsigned Depth = 0;
  for (const Frame *Each = Active->Call; Each; Each = Each->Caller)
    if (Each->Callee == &Callee || ++Depth > DeepestCall)
      return false;
  return true;
}

const Value *Interpreter::runBody(Frame &Call) {
  Activation Own{&Call, {Store.mark()}};
  llvm::SaveAndRestore Entered(Active, &Own);
  llvm::SaveAndRestore Start(Along);
  if (!Rehearsing)
    Visited.insert(Call.Callee);
  std::vector<Object *> Parameters;
  for (auto [Parameter, Given] :
       llvm::zip(Call.Callee->Parameters, Call.Arguments))
    if (Object *Bound = bind(*Parameter, Call.Site, Given);
        Parameter->Ty->isScalar())
      Parameters.push_back(Bound);

  execute(Call.Callee->Body);
  Alive |= std::exchange(Own.Finished, false);
  Along = Start.get();
  land(Own.Returns);
  unwind(Own.Scope, 0);
  for (Object *Each : Parameters)
    Each->OutOfScope = true;
  return Own.Result;
}

const Value *Interpreter::invoke(const Node *Site, const Function &Callee,
                                 const Value *This, Values Arguments,
                                 Launch *Grid) {
  const Frame &Caller = *Active->Call;
  Frame &Call = Run.Frames.emplace_back(
      Frame{&Callee, Site, &Caller, Caller.Root, Grid ? Grid : Caller.Grid,
            Grid || Caller.OnDevice, This, Arguments});
  if (Grid)
    Grid->Body = &Call;
  if (const Frame *Captured =
          This && This->Target ? This->Target->Closure : nullptr;
      Captured && Callee.Name == "operator()") {
    Call.Locals = Captured->Locals;
    Call.This = Captured->This;
  } else if (Callee.Name == "operator()" && Callee.Owner &&
             Callee.Owner->Name.contains("(lambda")) {
    Call.This = nullptr;
  }
  return runBody(Call);
}

const Value *Interpreter::call(const Node &Expr) {
  const Function *Callee = evaluate(*Expr.child(0))->Callee;
  std::vector<const Value *> Given =
      evaluateAll(llvm::ArrayRef(Expr.Children).drop_front());
  if (!Alive)
    return unknown(Expr, false);
  Values Arguments = Given;
  const Value *This = nullptr;
  if (Callee && Callee->Owner && !Arguments.empty())
    This = Arguments.consume_front();

  if (Callee && Callee->Library)
    if (const Value *Modelled = libraryCall(Expr, *Callee, This, Arguments))
      return Modelled;
  if (!Callee || Callee->Virtual || !canFollow(*Callee, onDevice()))
    return hiddenCall(Expr, Callee, This, Arguments);
  const Value *Result = invoke(&Expr, *Callee, This, Arguments);
  return Result ? relabel(Expr, Result) : unknown(Expr, false);
}

} // namespace cudafix
