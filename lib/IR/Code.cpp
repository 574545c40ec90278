#include "IR/Code.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

const Node *withoutCasts(const Node *Expression) {
  while (Expression->is(NodeKind::Cast))
    Expression = Expression->child(0);
  return Expression;
}

const Node *withoutImplicitCasts(const Node *Expression) {
  while (Expression->is(NodeKind::Cast) && Expression->Implicit)
    Expression = Expression->child(0);
  return Expression;
}

const Node *consumerOf(const Node &Expression) {
  const Node *Above = Expression.Parent;
  while (Above && Above->is(NodeKind::Cast))
    Above = Above->Parent;
  return Above;
}

bool isCalled(const Node &Named) {
  const Node *User = consumerOf(Named);
  return User && User->is(NodeKind::Call) &&
         withoutCasts(User->child(0)) == &Named;
}

const Variable *variableRead(const Node *Expression) {
  Expression = withoutCasts(Expression);
  if (!Expression->is(NodeKind::Load))
    return nullptr;
  while (Expression->is(NodeKind::Load) || Expression->is(NodeKind::Cast))
    Expression = Expression->child(0);
  return Expression->Var;
}

bool encloses(const Node *Outer, const Node *Inner) {
  while (Inner && Inner != Outer)
    Inner = Inner->Parent;
  return Inner != nullptr;
}

bool breaksOut(const Node &Jump, const Node &Scope) {
  if (!Jump.is(NodeKind::Break) && !Jump.is(NodeKind::Continue))
    return false;
  for (const Node *Around = &Jump; Around != Scope.Parent;
       Around = Around->Parent)
    if (Around->is(NodeKind::Loop) ||
        (Around->is(NodeKind::Switch) && Jump.is(NodeKind::Break)))
      return false;
  return true;
}

bool anyNode(const Node *Root, llvm::function_ref<bool(const Node &)> Test) {
  return Root && (Test(*Root) || llvm::any_of(Root->Children, [&](auto *Child) {
                    return anyNode(Child, Test);
                  }));
}

bool hasEffects(const Node *Expression) {
  return anyNode(Expression, [](const Node &Part) {
    bool Reads = Part.Callee && Part.Callee->Owner && Part.Callee->Owner->Const;
    return Part.is(NodeKind::Assign) || Part.is(NodeKind::Step) ||
           Part.is(NodeKind::Unknown) || (Part.is(NodeKind::Call) && !Reads);
  });
}

void forEachNode(const Node *Root, llvm::function_ref<void(const Node &)> Use) {
  anyNode(Root, [&](const Node &Each) {
    Use(Each);
    return false;
  });
}

} // namespace cudafix
