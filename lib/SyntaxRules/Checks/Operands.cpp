#include "SyntaxRules/Checks/Operands.h"
#include "SyntaxRules/Checks/ErrorSlot.h"

using namespace clang;

namespace cudafix::syntax {

const ValueDecl *holderOf(const Stmt *Node) {
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return Member->getMemberDecl();
  const auto *Mention = dyn_cast<DeclRefExpr>(Node);
  return Mention ? Mention->getDecl() : nullptr;
}

const ValueDecl *setBy(const Outline &Code, const Stmt *Node, StringRef Verb) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  const auto *Address = dyn_cast_or_null<UnaryOperator>(
      Call && Call->getNumArgs() &&
              Code.calleeName(Call).contains_insensitive(Verb)
          ? Call->getArg(0)->IgnoreParenCasts()
          : nullptr);
  return Address ? holderOf(Address->getSubExpr()->IgnoreParens()) : nullptr;
}

const VarDecl *outputOf(const Expr *Argument) {
  const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
  return Address && Address->getOpcode() == UO_AddrOf
             ? variableOf(Address->getSubExpr())
             : nullptr;
}

bool isOptional(const Outline &Code, const Stmt *Node) {
  auto InBranch = [&](const Stmt *Part) {
    const FunctionOutline *In = Code.owner(Part);
    return In && !Code.outermostLoop(Part) &&
           branchAround(Code, Part).Last != Code.position(In->Body);
  };
  const std::vector<const Expr *> &Sites = Code.owner(Node)->CallSites;
  return InBranch(Node) || (!Sites.empty() && llvm::all_of(Sites, InBranch));
}

bool callsIndirectly(const Outline &Code, const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  if (!Call || isa<CUDAKernelCallExpr>(Call))
    return false;
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee)
    return Callee->getOverloadedOperator() == OO_Call &&
           !Code.definition(Callee);
  const Expr *Called = Call->getCallee()->IgnoreParenCasts();
  return variableOf(Called) || !Called->isTypeDependent();
}

} // namespace cudafix::syntax
