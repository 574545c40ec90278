#include "SyntaxRules/Checks/SuccessPath.h"
#include "SyntaxRules/Checks/Operands.h"
#include "SyntaxRules/Checks/StatusUse.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// Text is built for the message, and dropped again.
bool isText(const CXXRecordDecl *Record) {
  return Record && Record->isInStdNamespace() && Record->getIdentifier() &&
         (Record->getName().contains("string") ||
          Record->getName() == "allocator");
}

bool isHarmless(const FunctionDecl &Library) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Library))
    return Method->isConst() || isText(Method->getParent());
  StringRef Name = Library.getIdentifier() ? Library.getName() : "";
  return Name.contains("Error") || Name.contains("GetStatus") ||
         Name.contains_insensitive("check") || Name == "cudaGetDevice" ||
         Name == "to_string" || Name.starts_with("__builtin") ||
         Name.starts_with("str") ||
         isText(Library.getReturnType()->getAsCXXRecordDecl());
}

/// For "status == 0" and "!status", also as the first of several tests.
bool holdsOnSuccess(const Outline &Code, const Expr *Test) {
  Test = Test->IgnoreParenCasts();
  if (Code.calleeName(Test) == "__builtin_expect")
    return holdsOnSuccess(Code, cast<CallExpr>(Test)->getArg(0));
  if (const auto *Not = dyn_cast<UnaryOperator>(Test))
    return Not->getOpcode() == UO_LNot &&
           !holdsOnSuccess(Code, Not->getSubExpr());
  const auto *Pair = dyn_cast<BinaryOperator>(Test);
  if (Pair && Pair->isLogicalOp())
    return holdsOnSuccess(Code, Pair->getLHS());
  return Pair && Pair->getOpcode() == BO_EQ &&
         (constantValue(Pair->getLHS(), Code.Unit.Context) == 0 ||
          constantValue(Pair->getRHS(), Code.Unit.Context) == 0);
}

class SuccessPath {
public:
  explicit SuccessPath(const Outline &Code) : Code(Code) {}

  bool acts(const FunctionOutline &Called) {
    if (!Entered.insert(&Called).second)
      return false;
    Own.insert_range(Called.Decl->parameters());
    Statuses.insert_range(Called.Decl->parameters().take_front());
    return acts(Called.Body) || llvm::any_of(Called.Decl->parameters(),
                                             [&](const ParmVarDecl *Each) {
                                               return acts(Each->getInit());
                                             });
  }

  bool acts(const Stmt *Node) {
    if (!Node || isa<CXXThrowExpr, UnaryExprOrTypeTraitExpr>(Node))
      return false;
    if (const VarDecl *Holder = isa<Expr>(Node) ? Code.receiver(Node) : nullptr;
        Holder && testsStatus(cast<Expr>(Node)))
      Statuses.insert(Holder);
    if (isArgument(Node))
      return false;
    if (const auto *Block = dyn_cast<CompoundStmt>(Node))
      return blockActs(*Block);
    if (const auto *If = dyn_cast<IfStmt>(Node))
      return acts(If->getInit()) || acts(If->getConditionVariableDeclStmt()) ||
             branchActs(If->getCond(), If->getThen(), If->getElse());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Node))
      return branchActs(Choice->getCond(), Choice->getTrueExpr(),
                        Choice->getFalseExpr());
    if (const auto *Switch = dyn_cast<SwitchStmt>(Node);
        Switch && testsStatus(Switch->getCond()))
      return false;
    return hasEffect(Node) ||
           llvm::any_of(Node->children(),
                        [&](const Stmt *Part) { return acts(Part); });
  }

  /// The place where the macro is used; invalid for a function.
  SourceLocation Use;

private:
  bool isArgument(const Stmt *Node) const {
    const SourceManager &Sources = Code.Unit.sources();
    SourceLocation First = Node->getBeginLoc();
    return First.isMacroID() && Sources.getExpansionLoc(First) == Use &&
           Sources.getFileLoc(First) != Use;
  }

  bool testsStatus(const Expr *Test) const {
    return anyWithin(Test, [&](const Stmt *Part) {
      const auto *Value = dyn_cast<Expr>(Part);
      return Value && (statusKindOf(Value->getType()) ||
                       Statuses.contains(variableOf(Value)));
    });
  }

  bool branchActs(const Expr *Test, const Stmt *Then, const Stmt *Else) {
    if (acts(Test))
      return true;
    if (!testsStatus(Test))
      return acts(Then) || acts(Else);
    return acts(holdsOnSuccess(Code, Test) ? Then : Else);
  }

  bool blockActs(const CompoundStmt &Block) {
    for (const Stmt *Step : Block.body()) {
      if (acts(Step))
        return true;
      if (const auto *If = dyn_cast<IfStmt>(Step);
          If && testsStatus(If->getCond()) &&
          holdsOnSuccess(Code, If->getCond()) &&
          isa_and_nonnull<ReturnStmt, BreakStmt>(lastStatement(If->getThen())))
        break;
    }
    return false;
  }

  bool outlivesCheck(const Expr *Target) const {
    const VarDecl *Holder = variableOf(Target);
    if (!Holder || Holder->getType()->isReferenceType())
      return true;
    if (Own.contains(Holder) || !statusKindOf(Target->getType()))
      return !Own.contains(Holder);
    // Other code may keep a verdict in a global that the check overwrites.
    return !Holder->hasLocalStorage() &&
           llvm::any_of(Code.mentions(Holder), [&](const Stmt *Each) {
             return Each->getBeginLoc().isFileID() &&
                    !Entered.contains(Code.owner(Each));
           });
  }

  bool hasEffect(const Stmt *Node) {
    if (const auto *Declared = dyn_cast<DeclStmt>(Node))
      for (const Decl *Each : Declared->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Each);
            Local && Local->hasLocalStorage() &&
            !Local->getType()->isReferenceType())
          Own.insert(Local);
    if (const auto *Pair = dyn_cast<BinaryOperator>(Node))
      return Pair->isAssignmentOp() && outlivesCheck(Pair->getLHS());
    if (const auto *Step = dyn_cast<UnaryOperator>(Node))
      return Step->isIncrementDecrementOp() &&
             outlivesCheck(Step->getSubExpr());
    if (isa<CXXConstructExpr, InitListExpr>(Node)) {
      const CXXRecordDecl *Made =
          cast<Expr>(Node)->getType()->getAsCXXRecordDecl();
      return Made && !Made->isLiteral() && !Made->isTrivial() && !isText(Made);
    }
    const auto *Call = dyn_cast<CallExpr>(Node);
    const FunctionDecl *Callee = Code.callee(Node);
    if (!Call || !Callee)
      return Call && !Call->isTypeDependent();
    // An assertion about the check's other arguments.
    if (Callee->isNoReturn())
      return false;
    if (const FunctionOutline *Defined = Code.definition(Callee))
      return acts(*Defined);
    return callsIndirectly(Code, Call) ||
           (!Code.Unit.isUserCode(Callee->getLocation()) &&
            !isHarmless(*Callee));
  }

  const Outline &Code;
  llvm::SmallPtrSet<const FunctionOutline *, 4> Entered;
  /// The check's parameters and locals.
  llvm::SmallPtrSet<const VarDecl *, 8> Own;
  /// The variables that hold the status, whatever their type.
  llvm::SmallPtrSet<const VarDecl *, 4> Statuses;
};

} // namespace

bool actsOnSuccess(const Outline &Code, const FunctionDecl *Checker) {
  const FunctionOutline *Defined = Code.definition(Checker);
  return Defined && SuccessPath(Code).acts(*Defined);
}

bool expansionActsOnSuccess(const Outline &Code, const Stmt *Inside) {
  const SourceManager &Sources = Code.Unit.sources();
  SuccessPath Walk(Code);
  Walk.Use = Sources.getExpansionLoc(Inside->getEndLoc());
  auto IsWritten = [&](const Stmt *Node) {
    return Node && Sources.getExpansionLoc(Node->getBeginLoc()) == Walk.Use &&
           Sources.getExpansionLoc(Node->getEndLoc()) == Walk.Use;
  };
  while (IsWritten(Code.parent(Inside)) && Code.parent(Code.parent(Inside)))
    Inside = Code.parent(Inside);
  // A macro without braces may be several statements.
  return llvm::any_of(Code.parent(Inside)->children(), [&](const Stmt *Part) {
    return IsWritten(Part) && Walk.acts(Part);
  });
}

} // namespace cudafix::syntax
