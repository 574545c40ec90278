#include "SyntaxRules/Checks/WithoutGpu.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// Runs a program in source order, with every CUDA call failing.
class FailingRun {
public:
  FailingRun(const Outline &Code, const StatusUses &Uses, const ErrorSlot &Slot)
      : Code(Code), Uses(Uses), Slot(Slot) {}

  void start(const FunctionOutline &Root) {
    Passed.clear();
    Visited.clear();
    Survived = nullptr;
    walk(Root);
    if (Survived)
      notePassed(Survived);
  }

  llvm::DenseMap<const Event *, const Stmt *> Found;

private:
  enum class End { Finishes, Reports, Stops };

  void notePassed(const Stmt *Probe) {
    for (const Event *Step : std::exchange(Passed, {}))
      Found.try_emplace(Step, Probe);
  }

  /// How the program takes a count of no devices, if it asks.
  std::optional<Handling> handlingOfNoDevice(const Event &Probe) const {
    const auto *Call = cast<CallExpr>(Probe.Node);
    const auto *Address = dyn_cast_or_null<UnaryOperator>(
        Call->getNumArgs() ? Call->getArg(0)->IgnoreParenCasts() : nullptr);
    const VarDecl *Count =
        Address ? variableOf(Address->getSubExpr()) : nullptr;
    if (!Count)
      return std::nullopt;
    for (const Stmt *Mention : Code.mentions(Count)) {
      if (Code.owner(Mention) != Code.owner(Call) ||
          Code.position(Mention) < Code.position(Call) ||
          !isTested(Code, Mention))
        continue;
      const Stmt *Node = Mention;
      const auto *Test = dyn_cast<BinaryOperator>(Code.consumer(Node));
      if (Test && Test->isComparisonOp() && !comparesWithNone(*Test, Node))
        continue;
      while (isa_and_nonnull<Expr>(Code.parent(Node)))
        Node = Code.parent(Node);
      const auto *If = dyn_cast_or_null<IfStmt>(Code.parent(Node));
      if (!If)
        return Handling{StatusUse::Handled};
      for (const Stmt *Arm : {If->getThen(), If->getElse()})
        if (Arm && (Uses.ofBranch(Arm) == StatusUse::Stops || jumpsAway(Arm)))
          return Handling{Uses.ofBranch(Arm), If, Arm};
      return Handling{StatusUse::Handled, If};
    }
    return std::nullopt;
  }

  /// As "count == 0", "count > 0" and "count < 1".
  static bool comparesWithNone(const BinaryOperator &Test, const Stmt *Count) {
    bool IsLeft = Test.getLHS() == Count;
    const auto *Bound = dyn_cast<IntegerLiteral>(
        (IsLeft ? Test.getRHS() : Test.getLHS())->IgnoreParenCasts());
    BinaryOperatorKind Opcode =
        IsLeft ? Test.getOpcode()
               : BinaryOperator::reverseComparisonOp(Test.getOpcode());
    return Bound && Bound->getValue() == (Opcode == BO_LT || Opcode == BO_GE);
  }

  /// A second request, or a retry, is no way to do without a GPU.
  bool triesAgain(const Event &Step) const {
    const Event *Next = Step.Next;
    return Code.outermostLoop(Step.Node) ||
           (Next && Step.OnFailure && Next->Kind == Event::Call &&
            Code.extent(Step.OnFailure).contains(Code.position(Next->Node)));
  }

  /// Nothing if the function goes on.
  std::optional<End> fail(const Event &Step, Handling Taken, bool IsProbe) {
    bool IsWritten = Taken.Test && Taken.Test->getBeginLoc().isFileID();
    if (IsProbe && IsWritten)
      notePassed(Step.Node);
    if (Taken.Use == StatusUse::Stops)
      return End::Stops;
    const Stmt *Node = Step.Node;
    while (isa_and_nonnull<Expr>(Code.parent(Node)))
      Node = Code.parent(Node);
    if (jumpsAway(Taken.OnFailure) ||
        isa_and_nonnull<ReturnStmt>(Code.parent(Node))) {
      Reported = Step.Node;
      return End::Reports;
    }
    if (Taken.Use == StatusUse::Handled &&
        (IsProbe || (Taken.Test && !triesAgain(Step))))
      Survived = Survived ? Survived : Step.Node;
    return std::nullopt;
  }

  std::optional<End> take(const Event &Step) {
    StringRef Name = Code.calleeName(Step.Node);
    End Inside = Step.Callee ? walk(*Step.Callee) : End::Finishes;
    if (Inside == End::Stops)
      return End::Stops;
    if (Step.Kind == Event::Enter && Inside == End::Reports) {
      if (Step.Use == StatusUse::Stops)
        return End::Stops;
      if (Step.Test && !Survived)
        Survived = Reported;
    }
    if (Step.Kind != Event::Call || isPoll(Name))
      return std::nullopt;
    if (!isDeviceProbe(Name))
      return failureIsAnAnswer(Name) && Step.Use != StatusUse::Stops
                 ? std::nullopt
                 : fail(Step, Step, /*IsProbe=*/false);
    std::optional<Handling> NoDevice = handlingOfNoDevice(Step);
    return fail(Step,
                NoDevice && Step.Use >= StatusUse::Logged
                    ? *NoDevice
                    : static_cast<const Handling &>(Step),
                /*IsProbe=*/true);
  }

  End walk(const FunctionOutline &In) {
    if (auto [Known, IsNew] = Visited.try_emplace(&In); !IsNew)
      return Known->second;
    End Result = End::Finishes;
    // A check that stops shows that the rest of its branch has a GPU.
    Extent Proved, Succeeded;
    std::set<unsigned> Ended;
    for (const Event &Step : Slot.events(In)) {
      if (Proved.contains(Code.position(Step.Node)))
        continue;
      if (Succeeded.contains(Code.position(Step.Node)))
        continue;
      if (Step.Kind == Event::Call && Step.Test &&
          Step.OnFailure != Step.Test->getThen())
        Succeeded = Code.extent(Step.Test->getThen());
      Passed.push_back(&Step);
      std::optional<End> Ending = take(Step);
      if (!Ending)
        continue;
      Proved = branchAround(Code, Step.Node);
      // When both arms of an `if` stop, so does the branch around it.
      for (const Stmt *Node = Step.Node, *Above; (Above = Code.parent(Node));
           Node = Above)
        if (const auto *If = dyn_cast<IfStmt>(Above);
            If && If->getElse() == Node && Code.position(Node) == Proved.Last &&
            Ended.contains(Code.position(If->getThen())))
          Proved = branchAround(Code, If);
      Ended.insert(Proved.Last);
      if (*Ending == End::Reports || Proved.Last == Code.position(In.Body))
        Result = std::max(Result, *Ending);
    }
    return Visited[&In] = Result;
  }

  const Outline &Code;
  const StatusUses &Uses;
  const ErrorSlot &Slot;
  std::vector<const Event *> Passed;
  llvm::DenseMap<const FunctionOutline *, End> Visited;
  /// The failures that the program first went on from, and last returned on.
  const Stmt *Survived = nullptr, *Reported = nullptr;
};

} // namespace

llvm::DenseMap<const Event *, const Stmt *>
findEventsWithoutGpu(const Outline &Code, const StatusUses &Uses,
                     const ErrorSlot &Slot) {
  FailingRun Run(Code, Uses, Slot);
  for (const FunctionOutline &In : Code.functions())
    if (In.CallSites.empty() && !Slot.events(In).empty())
      Run.start(In);
  return std::move(Run.Found);
}

} // namespace cudafix::syntax
