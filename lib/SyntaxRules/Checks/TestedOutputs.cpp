// Recognises a program that learns of a failure from the call's output.
#include "SyntaxRules/Checks/CheckStrength.h"
#include "SyntaxRules/Checks/Operands.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// True if a test of the variable can tell that it was never written.
bool canShowFailure(const VarDecl &Output) {
  if (Output.getType()->isPointerType())
    return true;
  if (!Output.hasInit() || isa<CXXConstructExpr>(Output.getInit()))
    return false;
  // A time starts at zero out of habit, but is negative only as a sign.
  const auto *Sign =
      dyn_cast<UnaryOperator>(Output.getInit()->IgnoreParenImpCasts());
  return !Output.getType()->isFloatingType() ||
         (Sign && Sign->getOpcode() == UO_Minus);
}

/// The test of a loop around Call, if it mentions the variable.
const Stmt *retryTest(const Outline &Code, const Stmt *Call,
                      const VarDecl *Output) {
  for (const Stmt *Node = Call; Node; Node = Code.parent(Node)) {
    const Expr *Test = nullptr;
    if (const auto *While = dyn_cast<WhileStmt>(Node))
      Test = While->getCond();
    else if (const auto *For = dyn_cast<ForStmt>(Node))
      Test = For->getCond();
    if (anyWithin(Test, [&](const Stmt *Part) {
          const auto *Mention = dyn_cast<DeclRefExpr>(Part);
          return Mention && Mention->getDecl() == Output;
        }))
      return Test;
  }
  return nullptr;
}

/// What the unary operator applies to, also in a template; null for any other.
const Expr *operandOf(const Stmt *Node, UnaryOperatorKind Opcode) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return Unary->getOpcode() == Opcode ? Unary->getSubExpr() : nullptr;
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Node);
  return Call && Call->getNumArgs() == 1 &&
                 Call->getOperator() ==
                     UnaryOperator::getOverloadedOperator(Opcode)
             ? Call->getArg(0)
             : nullptr;
}

/// The test of a pointer output that is no plain variable, such as "&s.p" or a
/// parameter "out", if it is the next thing to name that output.
const Stmt *testOfPlace(const Outline &Code, const Stmt *Call,
                        const Expr *Argument) {
  constexpr size_t Reach = 100;
  Argument = Argument->IgnoreParenCasts();
  QualType Target = Argument->getType()->getPointeeType();
  const Expr *Place = operandOf(Argument, UO_AddrOf);
  if (Target.isNull() ? !Place : !Target->isPointerType())
    return nullptr;
  auto IsOutput = [&](const Stmt *Node) {
    const ASTContext &Context = Code.Unit.Context;
    if (Place)
      return isSameExpression(Context, cast<Expr>(Node), Place);
    const Expr *Pointer = operandOf(Node, UO_Deref);
    return Pointer && isSameExpression(Context, Pointer, Argument);
  };

  ArrayRef<const Stmt *> Later = ArrayRef(Code.owner(Call)->Statements);
  Later = Later.drop_front(llvm::partition_point(Later,
                                                 [&](const Stmt *Node) {
                                                   return Code.position(Node) <=
                                                          Code.position(Call);
                                                 }) -
                           Later.begin());
  for (const Stmt *Node : Later.take_front(Reach))
    if (isa<MemberExpr, ArraySubscriptExpr, UnaryOperator, CXXOperatorCallExpr,
            CXXDependentScopeMemberExpr>(Node) &&
        IsOutput(Node))
      return isTested(Code, Node) ? Node : nullptr;
  return nullptr;
}

} // namespace

std::optional<CheckStrength> CheckStrengths::byOutput(const Event &Call) const {
  StringRef Name = Code.calleeName(Call.Node);
  // What a copy or a numerical library writes is data, tested for its own sake.
  if (Name.contains("Memcpy") ||
      (Call.Status != &runtimeStatus() && Call.Status != &driverStatus() &&
       !Name.contains("Create")))
    return std::nullopt;
  for (const Expr *Argument : cast<CallExpr>(Call.Node)->arguments()) {
    const VarDecl *Output = outputOf(Argument);
    if (!Output && testOfPlace(Code, Call.Node, Argument))
      return CheckStrength{CheckStrength::Leave};
    if (!Output || !canShowFailure(*Output))
      continue;
    const Stmt *Next = Code.nextMention(Output, Call.Node);
    // A number that is tested only after further calls is just a result.
    bool IsPrompt =
        Next && (Output->getType()->isPointerType() || !Call.Next ||
                 Code.position(Next) < Code.position(Call.Next->Node) ||
                 Code.calleeName(Call.Next->Node) == Name);
    if ((IsPrompt && isTested(Code, Next)) ||
        retryTest(Code, Call.Node, Output))
      return CheckStrength{CheckStrength::Leave};
    const Stmt *Value = Next;
    if (!Next || !Output->hasInit() ||
        !isa_and_nonnull<ReturnStmt>(Code.consumer(Value)))
      continue;
    const FunctionOutline &In = *Code.owner(Call.Node);
    if (isResultTested(In))
      return CheckStrength{CheckStrength::Leave};
    if (Code.hasUnseenCallers(In))
      return CheckStrength{
          CheckStrength::Warn,
          "a caller in another file may test the call's output", Next};
  }
  return std::nullopt;
}

/// As in "int has = 0; ask(&has); if (!has) exit(2);".
bool CheckStrengths::endsIfUnanswered(const Event &Call) const {
  return llvm::any_of(
      cast<CallExpr>(Call.Node)->arguments(), [&](const Expr *Argument) {
        const VarDecl *Output = outputOf(Argument);
        const Stmt *Next = Output && Output->hasInit()
                               ? Code.nextMention(Output, Call.Node)
                               : nullptr;
        const Stmt *Test = Next ? Code.consumer(Next) : nullptr;
        bool StartsSet = true;
        if (!Test || !operandOf(Test, UO_LNot) ||
            Output->getInit()->isValueDependent() ||
            !Output->getInit()->EvaluateAsBooleanCondition(StartsSet,
                                                           Code.Unit.Context) ||
            StartsSet || Code.outermostLoop(Call.Node))
          return false;
        const auto *If = dyn_cast_or_null<IfStmt>(Code.consumer(Test));
        const FunctionDecl *Last =
            If && Code.parent(If) == Code.parent(Call.Node)
                ? Code.callee(lastStatement(If->getThen()))
                : nullptr;
        return Last && Last->isNoReturn();
      });
}

bool CheckStrengths::isResultTested(const FunctionOutline &Callee) const {
  auto [Known, IsNew] = TestedResults.try_emplace(&Callee);
  if (IsNew)
    Known->second = llvm::any_of(Callee.CallSites, [&](const Stmt *Site) {
      const VarDecl *Kept = Code.receiver(Site);
      const Stmt *Next = Kept ? Code.nextMention(Kept, Site) : Site;
      return Next && isTested(Code, Next);
    });
  return Known->second;
}

} // namespace cudafix::syntax
