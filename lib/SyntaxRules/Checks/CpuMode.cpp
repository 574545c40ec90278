// A switch selects a CPU mode if one `if` has CUDA work on one side of it and
// other work on the other, and nothing on that other side depends on the GPU.
#include "SyntaxRules/Checks/CpuMode.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// A switch and its value. It goes by its text, since programs hand it on in
/// parameters and members of the same name.
using Setting = std::pair<std::string, bool>;

std::string textOf(const Outline &Code, const Expr *Value) {
  if (const NamedDecl *Named = bareNameOf(Value->IgnoreParenImpCasts()))
    return Named->getNameAsString();
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Value->printPretty(Out, nullptr, Code.Unit.Context.getPrintingPolicy());
  return Text;
}

/// Adds the settings that follow if Test comes out as Holds.
void addImplied(const Outline &Code, const Expr *Test, bool Holds,
                std::vector<Setting> &Settings) {
  Test = Test->IgnoreParenImpCasts();
  const auto *Unary = dyn_cast<UnaryOperator>(Test);
  const auto *Binary = dyn_cast<BinaryOperator>(Test);
  if (Unary && Unary->getOpcode() == UO_LNot)
    return addImplied(Code, Unary->getSubExpr(), !Holds, Settings);
  if (!Binary) {
    if (Test->getType()->isIntegralOrEnumerationType())
      Settings.emplace_back(textOf(Code, Test), Holds);
  } else if (Binary->getOpcode() == (Holds ? BO_LAnd : BO_LOr)) {
    addImplied(Code, Binary->getLHS(), Holds, Settings);
    addImplied(Code, Binary->getRHS(), Holds, Settings);
  } else if (Binary->isEqualityOp() &&
             !statusKindOf(Binary->getLHS()->IgnoreImpCasts()->getType())) {
    bool IsEqual = Holds == (Binary->getOpcode() == BO_EQ);
    std::optional<int64_t> Number =
        constantValue(Binary->getRHS(), Code.Unit.Context);
    if (Number == 0)
      addImplied(Code, Binary->getLHS(), !IsEqual, Settings);
    else if (Number)
      Settings.emplace_back(textOf(Code, Binary->getLHS()) +
                                "==" + std::to_string(*Number),
                            IsEqual);
  }
}

/// Nothing says which mode calls it, as with a GPU class's virtual methods.
bool isUncalledMethod(const FunctionOutline &In) {
  return In.CallSites.empty() && isa<CXXMethodDecl>(In.Decl);
}

/// What can run without entering any of some branches.
class CodeOutside {
public:
  CodeOutside(const Outline &Code, ArrayRef<Extent> Branches)
      : Code(Code), Branches(Branches) {}

  bool runs(const Stmt *Node) {
    if (llvm::any_of(Branches, [&](Extent Branch) {
          return Branch.contains(Code.position(Node));
        }))
      return false;
    const FunctionOutline *In = Code.owner(Node);
    if (!In)
      return true;
    if (auto [Known, IsNew] = Entered.try_emplace(In); !IsNew)
      return Known->second;
    bool IsEntered = enters(*In);
    return Entered[In] = IsEntered;
  }

private:
  bool enters(const FunctionOutline &In) {
    // A callback runs in the modes that register it.
    std::vector<const Expr *> Sites = In.CallSites;
    llvm::append_range(Sites, In.AddressSites);
    if (!Sites.empty())
      return llvm::any_of(Sites, [&](const Expr *Site) { return runs(Site); });
    return !isUncalledMethod(In) || llvm::any_of(Branches, [&](Extent Branch) {
      return Code.extent(In.Body).contains(Branch.First);
    });
  }

  const Outline &Code;
  ArrayRef<Extent> Branches;
  llvm::DenseMap<const FunctionOutline *, bool> Entered;
};

class CpuModes {
public:
  CpuModes(const Outline &Code, const StatusUses &Uses, const ErrorSlot &Slot)
      : Code(Code), Uses(Uses), Slot(Slot) {
    for (const FunctionOutline &In : Code.functions())
      if (!In.IsInstantiation && In.Runs != CodeSide::Device)
        for (const Stmt *Node : In.Statements)
          if (const auto *If = dyn_cast<IfStmt>(Node); If && If->getCond())
            addBranches(*If, In);
  }

  llvm::DenseMap<const Event *, const Stmt *> events() {
    llvm::DenseMap<const Event *, const Stmt *> Found;
    for (const auto &[GpuMode, Test] : Choices)
      for (const Event *Step : eventsOutside(Branches[GpuMode]))
        Found.try_emplace(Step, Test);
    return Found;
  }

private:
  void addBranches(const IfStmt &If, const FunctionOutline &In) {
    Extent Then = Code.extent(If.getThen()), Else{1, 0};
    bool Leaves = jumpsAway(If.getThen());
    if (Leaves)
      Else = {Then.Last + 1, branchAround(Code, &If).Last};
    else if (If.getElse())
      Else = Code.extent(If.getElse());
    for (bool Holds : {true, false}) {
      std::vector<Setting> Settings;
      addImplied(Code, If.getCond(), Holds, Settings);
      const Stmt *Other = Holds ? If.getElse() : If.getThen();
      bool Chooses = !Settings.empty() && Other && isOtherWork(Other, In) &&
                     usesGpu(Holds ? Then : Else, In);
      for (const Setting &Each : Settings) {
        Branches[Each].push_back(Holds ? Then : Else);
        if (Chooses)
          Choices.try_emplace(Each, If.getCond());
      }
    }
  }

  bool usesGpu(Extent Branch, const FunctionOutline &In) const {
    return llvm::any_of(Slot.events(In), [&](const Event &Step) {
      return (Step.Launches || Step.Works) &&
             Branch.contains(Code.position(Step.Node));
    });
  }

  /// A message or a way out is no other way to do the work.
  bool isOtherWork(const Stmt *Branch, const FunctionOutline &In) const {
    const auto *Return = dyn_cast_or_null<ReturnStmt>(lastStatement(Branch));
    if (Return && Return->getRetValue() &&
        constantValue(Return->getRetValue(), Code.Unit.Context).value_or(0) !=
            int(Return->getRetValue()->getType()->isBooleanType()))
      return false;
    return anyWithin(Branch,
                     [&](const Stmt *Part) {
                       const FunctionDecl *Callee = Code.callee(Part);
                       return isLoop(Part) ||
                              (Callee &&
                               Code.Unit.isUserCode(Callee->getLocation()));
                     }) &&
           (Return || Uses.ofBranch(Branch) != StatusUse::Stops) &&
           !usesGpu(Code.extent(Branch), In);
  }

  /// Without a GPU, the program would go wrong or stop here.
  bool needsGpu(const Event &Step, const FunctionOutline &In) const {
    if (Step.Kind == Event::Launch)
      return true;
    if (Step.Kind != Event::Call)
      return false;
    if (Step.Use == StatusUse::Stops && In.Decl->isMain() &&
        branchAround(Code, Step.Node).Last == Code.position(In.Body))
      return true;
    return Code.calleeName(Step.Node).contains("Memcpy") &&
           !anyWithin(Step.Node, [](const Stmt *Part) {
             const NamedDecl *Named = bareNameOf(Part);
             return Named && Named->getIdentifier() &&
                    Named->getName() == "cudaMemcpyHostToDevice";
           });
  }

  /// None if the program needs a GPU there too.
  std::vector<const Event *> eventsOutside(ArrayRef<Extent> GpuOnly) const {
    CodeOutside Rest(Code, GpuOnly);
    std::vector<const Event *> Outside;
    int CallsSpared = 0;
    bool SparesLaunch = false;
    for (const FunctionOutline &In : Code.functions())
      for (const Event &Step : Slot.events(In)) {
        bool IsOutside = Rest.runs(Step.Node);
        if (IsOutside && needsGpu(Step, In))
          return {};
        if (IsOutside)
          Outside.push_back(&Step);
        else if (!isUncalledMethod(In))
          SparesLaunch |= Step.Kind == Event::Launch;
        if (Step.Kind == Event::Call && (IsOutside || !isUncalledMethod(In)))
          CallsSpared += IsOutside ? -1 : 1;
      }
    // Where the kernels are in other files, the switch must spare most calls.
    return SparesLaunch || CallsSpared > 0 ? Outside : decltype(Outside)();
  }

  const Outline &Code;
  const StatusUses &Uses;
  const ErrorSlot &Slot;
  /// The code that runs only under each setting.
  std::map<Setting, std::vector<Extent>> Branches;
  /// The settings that choose the GPU, each with the first test that does.
  std::map<Setting, const Stmt *> Choices;
};

} // namespace

llvm::DenseMap<const Event *, const Stmt *>
findEventsInCpuMode(const Outline &Code, const StatusUses &Uses,
                    const ErrorSlot &Slot) {
  return CpuModes(Code, Uses, Slot).events();
}

} // namespace cudafix::syntax
