#include "SyntaxRules/Checks/StaleErrors.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

constexpr size_t MaxFailures = 6;

/// True if Into has changed.
bool merge(Failures &Into, const Failures &More) {
  if (Into.contains(nullptr))
    return false;
  size_t Before = Into.size();
  Into.insert_range(More);
  if (Into.size() <= MaxFailures && !Into.contains(nullptr))
    return Into.size() > Before;
  Into = {nullptr};
  return true;
}

class StaleSearch {
public:
  StaleSearch(const Outline &Code, const ErrorSlot &Slot,
              llvm::function_ref<bool(const Event &)> Survives)
      : Code(Code), Slot(Slot), Survives(Survives) {}

  std::map<const Event *, Failures> run(bool OthersSurvive) {
    findFailuresOnReturn();
    for (const FunctionOutline &Next : Code.functions()) {
      if ((OthersSurvive && Code.hasUnseenCallers(Next)) ||
          (Next.escapes() && AnySurvives))
        OnEntry[&Next] = {nullptr};
      else if (isCalledFromElsewhere(Next) && !Next.Decl->isMain())
        OnEntry[&Next] = Ignored;
      Pending.push_back(&Next);
    }
    while (!Pending.empty())
      scan(*Pending.pop_back_val());
    return std::move(Stale);
  }

private:
  Failures leftBy(const Event &Step) const {
    if (Step.Kind == Event::Unknown)
      return {&Step};
    // A peek leaves the error where it was.
    if (Step.Kind == Event::Read)
      return Step.Use == StatusUse::Handled && isPeek(Step) ? Failures{&Step}
                                                            : Failures();
    bool ClearedAtOnce =
        Step.Next && Step.Next->Kind == Event::Read && !isPeek(*Step.Next);
    if (ClearedAtOnce)
      return {};
    if (Step.Use == StatusUse::Stops)
      return Step.Kind == Event::Enter ? ignoredIn(*Step.Callee) : Failures();
    if (Step.Kind == Event::Call && Step.Status == &runtimeStatus() &&
        Survives(Step))
      return {&Step};
    return Step.Kind == Event::Enter ? OnReturn.lookup(Step.Callee)
                                     : Failures();
  }

  /// The function's result says nothing of the failures that it ignores.
  Failures ignoredIn(const FunctionOutline &Callee) const {
    Failures Left;
    for (const Event *Each : OnReturn.lookup(&Callee))
      if (Each && Each->Kind == Event::Call &&
          Each->Use == StatusUse::Discarded)
        Left.insert(Each);
    return Left;
  }

  /// Another file may call these one after the other.
  bool isCalledFromElsewhere(const FunctionOutline &In) const {
    return (In.Decl->isMain() || Code.hasUnseenCallers(In)) &&
           Code.Unit.sources().isInMainFile(In.Body->getBeginLoc());
  }

  bool isPeek(const Event &Read) const {
    return Code.calleeName(Read.Node) == "cudaPeekAtLastError";
  }

  void findFailuresOnReturn() {
    llvm::append_range(Pending, llvm::make_pointer_range(Code.functions()));
    while (!Pending.empty()) {
      const FunctionOutline *Next = Pending.pop_back_val();
      Failures Left;
      for (const Event &Step : Slot.events(*Next)) {
        merge(Left, leftBy(Step));
        if (isCalledFromElsewhere(*Next) && Step.Use == StatusUse::Discarded &&
            Step.Kind == Event::Call)
          merge(Ignored, leftBy(Step));
      }
      // The caller decides what becomes of a status that is returned.
      AnySurvives |=
          !Left.empty() && !statusKindOf(Next->Decl->getReturnType());
      if (merge(OnReturn[Next], Left))
        for (const Expr *Site : Next->CallSites)
          Pending.push_back(Code.owner(Site));
    }
  }

  /// A failure on which the function returns never meets what follows in it.
  Failures carriedOn(const Event &Step) const {
    const Stmt *Node = Step.Node;
    return isa_and_nonnull<ReturnStmt>(lastStatement(Step.OnFailure)) ||
                   isa_and_nonnull<ReturnStmt>(Code.consumer(Node))
               ? Failures()
               : leftBy(Step);
  }

  void scan(const FunctionOutline &In) {
    llvm::DenseMap<const Stmt *, Failures> InLoop;
    for (const Event &Step : Slot.events(In))
      if (const Stmt *Loop = Code.outermostLoop(Step.Node))
        merge(InLoop[Loop], carriedOn(Step));
    Failures Held = OnEntry.lookup(&In);
    Extent Cleared;
    for (const Event &Step : Slot.events(In)) {
      const Stmt *Loop = Code.outermostLoop(Step.Node);
      Failures Here =
          Cleared.contains(Code.position(Step.Node)) ? Failures() : Held;
      if (Loop && Cleared.First <= Code.extent(Loop).First) {
        merge(Here, InLoop[Loop]);
        merge(Held, InLoop[Loop]);
      }
      if (Step.Kind == Event::Launch && !Here.empty())
        merge(Stale[&Step], Here);
      if (Step.Callee && merge(OnEntry[Step.Callee], Here))
        Pending.push_back(Step.Callee);
      if (Failures Left = carriedOn(Step); !Left.empty()) {
        merge(Held, Left);
        Cleared = {};
      } else if (!Here.empty() && Step.Kind == Event::Read && !isPeek(Step)) {
        Cleared = branchAround(Code, Step.Node);
      }
    }
  }

  const Outline &Code;
  const ErrorSlot &Slot;
  llvm::function_ref<bool(const Event &)> Survives;
  llvm::SmallVector<const FunctionOutline *> Pending;
  llvm::DenseMap<const FunctionOutline *, Failures> OnEntry, OnReturn;
  bool AnySurvives = false;
  /// The failures that functions which other files call simply ignore.
  Failures Ignored;
  std::map<const Event *, Failures> Stale;
};

} // namespace

std::map<const Event *, Failures>
findStaleErrors(const Outline &Code, const ErrorSlot &Slot,
                llvm::function_ref<bool(const Event &)> Survives,
                bool OthersSurvive) {
  return StaleSearch(Code, Slot, Survives).run(OthersSurvive);
}

} // namespace cudafix::syntax
