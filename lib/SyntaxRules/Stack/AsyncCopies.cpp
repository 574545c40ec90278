#include "SyntaxRules/Stack/AsyncCopies.h"
#include "SyntaxRules/Checks/ErrorSlot.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

bool isStream(QualType Type) {
  const CXXRecordDecl *Record = Type->getPointeeCXXRecordDecl();
  return Record && Record->getName() == "CUstream_st";
}

/// The call's last argument. Null for the default stream.
const Expr *streamOf(const Outline &Code, const Stmt *Node) {
  const auto *Call = cast<CallExpr>(Node);
  if (Call->getNumArgs() == 0)
    return nullptr;
  const Expr *Last = Call->getArg(Call->getNumArgs() - 1);
  return Last->isDefaultArgument() ||
                 Last->IgnoreParenCasts()->isNullPointerConstant(
                     Code.Unit.Context, Expr::NPC_ValueDependentIsNotNull)
             ? nullptr
             : Last;
}

bool shareStream(const Outline &Code, const Stmt *One, const Stmt *Other) {
  const Expr *Left = streamOf(Code, One), *Right = streamOf(Code, Other);
  return Left && Right ? isSameExpression(Code.Unit.Context, Left, Right)
                       : Left == Right;
}

bool waitsFor(const Outline &Code, const Stmt *Wait, const Stmt *Copy) {
  for (const Stmt *Node = Wait, *Above; (Above = Code.parent(Node));
       Node = Above) {
    const auto *Logic = dyn_cast<BinaryOperator>(Above);
    if ((isa<ConditionalOperator>(Above) || (Logic && Logic->isLogicalOp())) &&
        *Above->child_begin() != Node)
      return false;
  }
  return branchAround(Code, Wait).contains(Code.position(Copy)) &&
         (Code.calleeName(Wait) == "cudaDeviceSynchronize" ||
          shareStream(Code, Wait, Copy));
}

/// True for a message that prints no buffer.
bool onlyReports(const Outline &Code, const CallExpr &Call) {
  return reactionOfCalling(Code.calleeName(&Call)) &&
         llvm::none_of(Call.arguments(), [](const Expr *Argument) {
           QualType Target = Argument->getType()->getPointeeType();
           return !Target.isNull() && Target->isCharType() &&
                  !isa<StringLiteral, PredefinedExpr, CallExpr>(
                      Argument->IgnoreParenImpCasts());
         });
}

/// True if code at Node may read or write a buffer, or pass by a wait.
bool mayTouchMemory(const Outline &Code, const Stmt *Node) {
  if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    const FunctionDecl *Callee = Code.callee(Call);
    StringRef Name = Code.calleeName(Call).ltrim('_');
    if (!Callee || isCopy(Name) || Name == "cudaSetDevice")
      return true;
    if (isa<CUDAKernelCallExpr>(Call))
      return false;
    bool IsRuntime = Name.starts_with("cuda") &&
                     !Code.Unit.isUserCode(Callee->getLocation());
    return !IsRuntime && !takesStatus(*Callee) && !Callee->isNoReturn() &&
           !onlyReports(Code, *Call);
  }
  if (const auto *Pair = dyn_cast<BinaryOperator>(Node))
    return Pair->isAssignmentOp() && !statusKindOf(Pair->getType());
  if (const auto *Mention = dyn_cast<DeclRefExpr>(Node))
    return Mention->getDecl()->getType()->isReferenceType() &&
           !isStream(Mention->getType());
  if (isa<ArraySubscriptExpr, MemberExpr>(Node))
    return !isStream(cast<Expr>(Node)->getType()) &&
           !cast<Expr>(Node)->getType()->isArrayType();
  const auto *Unary = dyn_cast<UnaryOperator>(Node);
  return isLoop(Node) ||
         isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Node) ||
         (Unary && Unary->getOpcode() == UO_Deref);
}

} // namespace

bool isCopy(StringRef Call) {
  return Call.starts_with("cudaMemcpy") || Call.starts_with("cuMemcpy") ||
         Call.starts_with("cublasSetVector") ||
         Call.starts_with("cublasGetVector") ||
         Call.starts_with("cublasSetMatrix") ||
         Call.starts_with("cublasGetMatrix");
}

llvm::DenseSet<const Stmt *> copiesInFlight(const Outline &Code) {
  llvm::DenseSet<const Stmt *> InFlight;
  for (const FunctionOutline &In : Code.functions()) {
    // The copies that a wait here would still be in time for.
    std::vector<const Stmt *> Pending;
    for (const Stmt *Node : In.Statements) {
      StringRef Name = Code.calleeName(Node);
      if (Name == "cudaStreamSynchronize" || Name == "cudaDeviceSynchronize") {
        for (const Stmt *Copy : Pending)
          if (waitsFor(Code, Node, Copy))
            InFlight.erase(Copy);
      } else if (isa<CallExpr>(Node) && isCopy(Name) &&
                 Name.contains("Async")) {
        llvm::erase_if(Pending, [&](const Stmt *Copy) {
          return !shareStream(Code, Node, Copy);
        });
        InFlight.insert(Node);
        Pending.push_back(Node);
      } else if (mayTouchMemory(Code, Node)) {
        Pending.clear();
      }
    }
  }
  return InFlight;
}

} // namespace cudafix::syntax
