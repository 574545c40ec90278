// Calls that are not followed, which are taken to change all that they can
// reach.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {
namespace {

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

} // namespace cudafix
