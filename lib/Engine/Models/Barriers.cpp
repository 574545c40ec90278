// The calls at which threads wait for each other.
#include "Cuda/CallKinds.h"
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

bool isWarpWide(llvm::StringRef Name) {
  return nameHasAny(Name, {"sync", "shfl"}) || isMasklessWarpCall(Name);
}

/// The group is a method's object, or a function's first argument.
Barrier::Kind scopeOfGroup(const Node &Site) {
  const Type *Group = Site.child(0)->Subject;
  if (!Group && Site.child(1))
    Group = withoutImplicitCasts(Site.child(1))->Ty;
  if (Group && Group->Kind == TypeKind::Pointer)
    Group = Group->Element;
  auto [Class, Arguments] = (Group ? Group->Name : "").split('<');
  int64_t Tile = 0;
  if (Class.ends_with("::thread_block"))
    return Site.Callee && Site.Callee->Name == "sync" ? Barrier::Block
                                                      : Barrier::Unknown;
  return Class.ends_with("::coalesced_group") ||
                 (Class.ends_with("::thread_block_tile") &&
                  !Arguments.consumeInteger(10, Tile) && Tile <= WarpSize)
             ? Barrier::Warp
             : Barrier::Unknown;
}

std::optional<Barrier::Kind> barrierIn(const Node &Site,
                                       const Function &Callee) {
  llvm::StringRef Name = Callee.Name;
  if (Callee.Namespace == "cooperative_groups") {
    bool Meets =
        Site.is(NodeKind::Call) &&
        nameHasAny(Name, {"sync", "wait", "barrier", "reduce", "scan"});
    return Meets ? std::optional(scopeOfGroup(Site)) : std::nullopt;
  }
  if (Name.starts_with("__syncthreads"))
    return Barrier::Block;
  if (Callee.Owner && Callee.Owner->Name.contains("pipeline<") &&
      Callee.Owner->Name.contains("thread_scope_thread"))
    return std::nullopt;
  if (Callee.Namespace == "cub")
    return Barrier::Unknown;
  if (Name.contains("bar") ||
      (Callee.Namespace == "cuda" &&
       nameHasAny(Name, {"wait", "arrive", "acquire", "lock"})))
    return Barrier::Split;
  return isWarpWide(Name) ? std::optional(Barrier::Warp) : std::nullopt;
}

} // namespace

void Interpreter::noteCooperation(const Node &Site, const Function *Callee) {
  if (!isStandard(Callee)) {
    Store.escapeGlobalPointers();
    return meet(Site, Barrier::Unknown);
  }
  Running->SynchronisesThreads |=
      llvm::is_contained({"cooperative_groups", "cub", "nvcuda", "cuda"},
                         Callee->Namespace) ||
      isWarpWide(Callee->Name) ||
      nameHasAny(Callee->Name, {"barrier", "__activemask"});
  if (std::optional<Barrier::Kind> Is = barrierIn(Site, *Callee))
    meet(Site, *Is);
}

void Interpreter::meet(const Node &At, Barrier::Kind Is) {
  Run.Barriers.push_back({now(&At), Is});
  if (Is != Barrier::Block)
    return;
  // Past a barrier, a thread sees what the others have stored.
  for (const Memory::Change &Each : Store.changesFrom(BeforeLaunch))
    if (Each.Mine && Each.Target->Memory != Space::Thread)
      for (const Cell &Known : Store.cells(*Each.Target))
        if (!Known.Held->Target && !Known.Held->Callee)
          Store.forgetBytes(*Known.Address, Known.Ty->Size, {true});
}

} // namespace cudafix
