#include "SyntaxRules/Checks/LaterReads.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

const Expr *loopTest(const Stmt *Loop) {
  if (const auto *While = dyn_cast<WhileStmt>(Loop))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(Loop))
    return Do->getCond();
  const auto *For = dyn_cast<ForStmt>(Loop);
  return For ? For->getCond() : nullptr;
}

/// A program that gives up for another reason hides no error by that.
bool endsInFailure(const Outline &Code, const CallExpr &End) {
  if (!Code.calleeName(&End).contains_insensitive("exit") ||
      End.getNumArgs() != 1)
    return true;
  return constantValue(End.getArg(0), Code.Unit.Context).value_or(0) != 0;
}

bool repeats(const Stmt *Node) { return isLoop(Node) || isa<DoStmt>(Node); }

} // namespace

LaterReads::Exits LaterReads::exitsOf(const Stmt *Node) {
  if (!Node)
    return Falls;
  // A recursive call, or a jump backwards, finds this and reads nothing.
  if (auto [Known, IsNew] = Whole.try_emplace(Node, Falls); !IsNew)
    return Known->second;
  Exits Result = compute(Node);
  return Whole[Node] = Result;
}

LaterReads::Exits LaterReads::ofEvent(const Event &Step) {
  if (Step.Kind == Event::Read) {
    if (Step.Use < StatusUse::CastToVoid)
      return 0;
    return Code.calleeName(Step.Node) == "cudaPeekAtLastError" ? Falls : Loses;
  }
  if (!Step.Callee)
    return Falls;
  Exits Inside = exitsOf(Step.Callee->Body);
  // A callee that returns the error reads it only for a caller that looks.
  if (Step.Kind == Event::Call && Step.Use >= StatusUse::CastToVoid)
    return Falls;
  return Inside ? Falls : 0;
}

LaterReads::Exits LaterReads::ofIf(const IfStmt &If) {
  Exits Head = then(
      then(exitsOf(If.getInit()), exitsOf(If.getConditionVariableDeclStmt())),
      exitsOf(If.getCond()));
  // A path that handles a later failure has no use for this one.
  bool Handles = anyWithin(If.getCond(), [](const Stmt *Part) {
    return isa<Expr>(Part) && statusKindOf(cast<Expr>(Part)->getType());
  });
  Exits Arms = exitsOf(If.getThen()) | exitsOf(If.getElse());
  return then(Head, Handles ? Arms & ~(Returns | Loses) : Arms);
}

LaterReads::Exits LaterReads::ofSwitch(const SwitchStmt &Switch) {
  const auto *Body = dyn_cast<CompoundStmt>(Switch.getBody());
  Exits Arms = 0;
  bool HasDefault = false;
  for (const SwitchCase *Case = Switch.getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase()) {
    HasDefault |= isa<DefaultStmt>(Case);
    if (!isa<SwitchCase>(Code.parent(Case)))
      Arms |= Code.parent(Case) == Body
                  ? then(exitsOf(Case), ofRest(*Body, Case))
                  : Falls;
  }
  if (!HasDefault || (Arms & Breaks))
    Arms |= Falls;
  return then(exitsOf(Switch.getCond()), Arms & ~Breaks);
}

LaterReads::Exits LaterReads::compute(const Stmt *Node) {
  if (const auto *If = dyn_cast<IfStmt>(Node))
    return ofIf(*If);
  if (const auto *Switch = dyn_cast<SwitchStmt>(Node))
    return ofSwitch(*Switch);
  if (const auto *Goto = dyn_cast<GotoStmt>(Node)) {
    const LabelStmt *Target = Goto->getLabel()->getStmt();
    Exits There = exitsOf(Target);
    return There == 0 || (There == Falls && follow(Target)) ? 0 : Loses;
  }
  if (isa<BreakStmt, ContinueStmt>(Node))
    return isa<BreakStmt>(Node) ? Breaks : Continues;
  if (isa<LambdaExpr, UnaryExprOrTypeTraitExpr, CXXCatchStmt>(Node))
    return Falls;
  if (const FunctionDecl *Callee = Code.callee(Node);
      Callee && Callee->isNoReturn() && isa<CallExpr>(Node))
    return endsInFailure(Code, *cast<CallExpr>(Node)) ? 0 : Loses;
  if (isa<CXXThrowExpr>(Node))
    return 0;

  const auto *Logic = dyn_cast<BinaryOperator>(Node);
  bool MaySkip = (Logic && Logic->isLogicalOp()) ||
                 isa<ConditionalOperator>(Node) ||
                 (isLoop(Node) && !isa<DoStmt>(Node));
  Exits Result = Falls;
  bool IsFirst = true;
  for (const Stmt *Part : Node->children()) {
    bool Runs = !MaySkip || (isa<Expr>(Node) ? std::exchange(IsFirst, false)
                                             : Part == loopTest(Node));
    Result = then(Result, exitsOf(Part) | (Runs ? 0 : Falls));
  }
  if (repeats(Node) && (Result & (Breaks | Continues)))
    Result = (Result & ~(Breaks | Continues)) | Falls;
  if (const Event *Step = Slot.eventAt(Node))
    Result = then(Result, ofEvent(*Step));
  return isa<ReturnStmt>(Node) ? then(Result, Returns) : Result;
}

LaterReads::Exits LaterReads::ofRest(const CompoundStmt &Block,
                                     const Stmt *Child) {
  if (!Rest.contains(Child)) {
    // A goto in the block may ask about it again before this ends.
    Exits Below = Falls;
    for (const Stmt *Next : llvm::reverse(Block.body())) {
      Rest[Next] = Below;
      if (Next == Child)
        break;
      Below = then(exitsOf(Next), Below);
    }
  }
  return Rest.lookup(Child);
}

bool LaterReads::follow(const Stmt *Node) {
  const FunctionOutline &In = *Code.owner(Node);
  Exits Open = Falls;
  for (const Stmt *Above; Open && (Above = Code.parent(Node)); Node = Above) {
    if (const auto *Block = dyn_cast<CompoundStmt>(Above)) {
      Open = then(Open, ofRest(*Block, Node));
    } else if (repeats(Above)) {
      Exits Left = Open & (Returns | Loses);
      if (Open & (Falls | Continues))
        Left |= exitsOf(loopTest(Above));
      Open = Left | (Open & Breaks ? Falls : 0);
    } else if (isa<SwitchStmt>(Above) && (Open & Breaks)) {
      Open = (Open & ~Breaks) | Falls;
    } else if (isa<ReturnStmt>(Above)) {
      Open = then(Open, Returns);
    } else if (const auto *If = dyn_cast<IfStmt>(Above)) {
      if (Node != If->getThen() && Node != If->getElse())
        Open = then(Open, exitsOf(If->getThen()) | exitsOf(If->getElse()));
    } else if (isa<Expr>(Above)) {
      bool IsLater = false;
      for (const Stmt *Part : Above->children()) {
        if (IsLater && !isa<ConditionalOperator>(Above))
          Open = then(Open, exitsOf(Part));
        IsLater |= Part == Node;
      }
      if (const Event *Step = Slot.eventAt(Above))
        Open = then(Open, ofEvent(*Step));
    }
  }
  return !Open || (!(Open & Loses) && followReturn(In));
}

bool LaterReads::followReturn(const FunctionOutline &In) {
  if (auto [Known, IsNew] = AfterReturn.try_emplace(&In); !IsNew)
    return Known->second;
  bool OthersRead = Code.hasUnseenCallers(In) && In.Decl->getIdentifier() &&
                    ProjectStyle.CheckedByCallers.contains(In.Decl->getName());

  // A lambda that is called by name does not also run where it is written.
  auto Reads = [&](const Expr *Site) {
    return (isa<LambdaExpr>(Site) && In.CallSites.size() > 1) || follow(Site);
  };
  bool AllRead = !In.escapes() && (OthersRead || !In.CallSites.empty()) &&
                 llvm::all_of(In.CallSites, Reads);
  return AfterReturn[&In] = AllRead;
}

} // namespace cudafix::syntax
