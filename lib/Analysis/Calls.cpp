// Calls: followed where the body is known, and otherwise taken
// to change whatever they can reach.
#include "Analysis/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestCall = 24;

/// A library that keeps no pointer to its arguments and calls nothing back.
bool isStandard(const Function *Callee) {
  return Callee && Callee->Library &&
         llvm::is_contained({"", "std", "__gnu_cxx", "cuda", "thrust", "cub",
                             "cooperative_groups", "nvcuda"},
                            Callee->Namespace);
}

bool mayUseGpu(const Function *Callee) {
  if (!isStandard(Callee))
    return true;
  llvm::StringRef Name = Callee->Name;
  bool Harmless =
      Name.starts_with("cudaGetError") || Name.ends_with("LastError") ||
      Name.ends_with("Record") || Name.contains("Create") ||
      Name.starts_with("cudaGetDevice") || Name.contains("Attribute");
  return Callee->Namespace == "thrust" || Callee->Namespace == "cub" ||
         (!Harmless && (Name.starts_with("cu") || Name.starts_with("nccl") ||
                        Name.starts_with("npp")));
}

bool makesThreadsMeet(const Function &Callee) {
  llvm::StringRef Name = Callee.Name;
  return llvm::is_contained({"cooperative_groups", "cub", "nvcuda", "cuda"},
                            Callee.Namespace) ||
         Name.contains("sync") || Name.contains("shfl") ||
         Name.contains("barrier") ||
         llvm::is_contained({"__ballot", "__any", "__all", "__activemask"},
                            Name);
}

} // namespace

void Interpreter::forgetGlobals() {
  GlobalsPristine = false;
  for (auto [Var, Target] : Globals)
    if (!Var->Ty->Const) {
      Store.forget({.Target = Target});
      noteAssignment(*Target, nullptr, nullptr);
    }
  for (Object *Target : Escaped)
    if (!Target->OutOfScope) {
      Store.forget({.Target = Target});
      noteAssignment(*Target, nullptr, nullptr);
    }
}

void Interpreter::expose(const Value *Pointer, bool Written, unsigned Depth) {
  if (Pointer->Callee && Pointer->Callee->Runs != Side::Kernel)
    forgetGlobals();
  Object *Target = Pointer->Target;
  if (!Target || Target->isNowhere())
    return;
  if (!Target->Exposed && !Rehearsing)
    Target->Exposed = Clock;
  if (const Frame *Captured = std::exchange(Target->Closure, nullptr)) {
    // The lambda may run at any time from now on.
    for (auto [Var, Held] : Captured->Locals) {
      bool Changes =
          !Captured->Callee ||
          anyNode(Captured->Callee->Body, [&](const Node &Part) {
            return Part.is(NodeKind::Name) && Part.Var == Var &&
                   (!Part.Parent->is(NodeKind::Load) || Var->Ty->Reference);
          });
      expose(Store.pointerTo(Held), Changes, DeepestExposure);
      Held->Aliased |= Changes;
    }
    if (Captured->This)
      expose(Captured->This, true, DeepestExposure);
    forgetGlobals();
    Target->Closure = Captured;
  }
  if (Depth)
    for (const Cell &Each : Store.cells(*Target))
      if (Each.Held->Target)
        expose(Each.Held, !Each.Ty->Element || !Each.Ty->Element->Const,
               Depth - 1);
  if (Written) {
    Store.forget(*Pointer);
    noteAssignment(*Target, nullptr, nullptr);
  }
}

const Value *Interpreter::hiddenCall(const Node &Site, const Function *Callee,
                                     const Value *This, Values Arguments) {
  bool Standard = isStandard(Callee);
  bool Prints = Standard && Callee->Name.ends_with("printf");
  bool Varies = false;
  auto Pass = [&](const Value *Given, bool Written, bool ByValue) {
    Varies |= Run.Atoms.varies(Given->Number);
    expose(Given, Written, !Standard ? DeepestExposure : ByValue || This);
    if (!Standard && Written && Given->Target &&
        Given->Target->Born == Birth::Variable)
      Escaped.insert(Given->Target);
  };
  if (This)
    Pass(This, !Callee || !Callee->Owner || !Callee->Owner->Const, false);
  for (auto [Index, Given] : llvm::enumerate(Arguments)) {
    const Type *Ty = Callee && Index < Callee->Parameters.size()
                         ? Callee->Parameters[Index]->Ty
                         : nullptr;
    bool Constant = Ty && Ty->Kind == TypeKind::Pointer && Ty->Element->Const &&
                    !Callee->Name.ends_with("SymbolAddress");
    if (Ty || !Prints)
      Pass(Given, !Constant, Ty && (Ty->Reference || !Ty->isScalar()));
  }
  if (!Standard)
    forgetGlobals();

  if (Running) {
    Running->PartlyHidden |= !Standard;
    Running->Cooperates |= Standard && makesThreadsMeet(*Callee);
  } else if (!Rehearsing && !onDevice() && mayUseGpu(Callee)) {
    Run.HiddenCalls.push_back(now(&Site));
  }
  if (Callee && (Callee->NoReturn || Callee->Name == "__trap" ||
                 Callee->Name == "__assert_fail")) {
    Alive = false;
    Ended = Ending::Exit;
  }
  return unknown(Site, Varies || isRepeated());
}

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
