// Finds the launches whose check could be blamed for an earlier failure.
#include "SyntaxRules/Checks/ErrorSlot.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

class StaleSearch {
public:
  StaleSearch(const Outline &Code, const ErrorSlot &Slot,
              llvm::function_ref<bool(const Event &)> Survives)
      : Code(Code), Slot(Slot), Survives(Survives) {}

  llvm::DenseSet<const Event *> run() {
    findSoilers();
    for (const FunctionOutline &Next : Code.functions()) {
      if (Code.hasUnseenCallers(Next) || (Next.Escapes && !Soilers.empty()))
        EnteredStale.insert(&Next);
      Pending.push_back(&Next);
    }
    while (!Pending.empty())
      scan(*Pending.pop_back_val());
    return std::move(Stale);
  }

private:
  bool soils(const Event &Step) const {
    if (Step.Kind == Event::Unknown || Soilers.contains(Step.Callee))
      return true;
    // A peek leaves the error where it was.
    if (Step.Kind == Event::Read)
      return Step.Use != StatusUse::Stops && isPeek(Step);
    bool ClearedAtOnce =
        Step.Next && Step.Next->Kind == Event::Read && !isPeek(*Step.Next);
    return Step.Kind == Event::Call && Step.Status == &runtimeStatus() &&
           !ClearedAtOnce && Survives(Step);
  }

  bool isPeek(const Event &Read) const {
    return Code.calleeName(Read.Node) == "cudaPeekAtLastError";
  }

  /// The functions that may return with a failure in the slot.
  void findSoilers() {
    for (const FunctionOutline &Next : Code.functions())
      if (llvm::any_of(Slot.events(Next),
                       [&](const Event &Step) { return soils(Step); }))
        Pending.push_back(&Next);
    while (!Pending.empty()) {
      const FunctionOutline *Next = Pending.pop_back_val();
      if (Soilers.insert(Next).second)
        for (const Expr *Site : Next->CallSites)
          Pending.push_back(Code.owner(Site));
    }
  }

  void scan(const FunctionOutline &In) {
    llvm::DenseSet<const Stmt *> SoiledLoops;
    for (const Event &Step : Slot.events(In))
      if (soils(Step))
        if (const Stmt *Loop = Code.outermostLoop(Step.Node))
          SoiledLoops.insert(Loop);

    bool Soiled = EnteredStale.contains(&In);
    Extent Cleared;
    for (const Event &Step : Slot.events(In)) {
      const Stmt *Loop = Code.outermostLoop(Step.Node);
      bool SoiledByLastPass = SoiledLoops.contains(Loop) &&
                              Cleared.First <= Code.extent(Loop).First;
      bool IsClear = Cleared.contains(Code.position(Step.Node));
      bool IsStale = SoiledByLastPass || (Soiled && !IsClear);
      Soiled |= SoiledByLastPass;

      if (IsStale && Step.Kind == Event::Launch)
        Stale.insert(&Step);
      if (IsStale && Step.Callee && EnteredStale.insert(Step.Callee).second)
        Pending.push_back(Step.Callee);
      if (soils(Step)) {
        Soiled = true;
        Cleared = {};
      } else if (IsStale && clears(Step)) {
        Cleared = branchAround(Code, Step.Node);
      }
    }
  }

  /// A launch that nobody reads is about to get a check, which clears too.
  bool clears(const Event &Step) const {
    return Step.Kind == Event::Read ? !isPeek(Step)
                                    : Step.Kind == Event::Launch &&
                                          Step.Node->getEndLoc().isFileID();
  }

  const Outline &Code;
  const ErrorSlot &Slot;
  llvm::function_ref<bool(const Event &)> Survives;
  llvm::SmallVector<const FunctionOutline *> Pending;
  llvm::DenseSet<const FunctionOutline *> Soilers, EnteredStale;
  llvm::DenseSet<const Event *> Stale;
};

} // namespace

llvm::DenseSet<const Event *> ErrorSlot::staleLaunches(
    llvm::function_ref<bool(const Event &)> Survives) const {
  return StaleSearch(Code, *this, Survives).run();
}

} // namespace cudafix::syntax
