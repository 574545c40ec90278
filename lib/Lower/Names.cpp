// Names of variables, members, constants and thread indices.
#include "Lower/Lowering.h"

using namespace clang;

namespace cudafix {

Node *Lowering::folded(const Expr &Source) {
  Expr::EvalResult Result;
  if (Source.isValueDependent() || !Source.getType()->isScalarType() ||
      !Source.EvaluateAsRValue(Result, Context) || Result.HasSideEffects)
    return nullptr;
  std::optional<int64_t> Number;
  if (Result.Val.isInt()) {
    Number = Result.Val.getInt().tryExtValue();
  } else if (Result.Val.isFloat() && Result.Val.getFloat().isInteger()) {
    llvm::APSInt Whole(64, false);
    bool Exact = false;
    Result.Val.getFloat().convertToInteger(Whole, llvm::APFloat::rmTowardZero,
                                           &Exact);
    Number = Exact ? Whole.tryExtValue() : std::nullopt;
  } else if (Result.Val.isLValue() && Result.Val.isNullPointer()) {
    Number = 0;
  }
  bool IsFraction = !Number && Result.Val.isFloat();
  if (IsFraction) {
    llvm::APFloat Real = Result.Val.getFloat();
    bool Rounded = false;
    Real.convert(llvm::APFloat::IEEEdouble(),
                 llvm::APFloat::rmNearestTiesToEven, &Rounded);
    Number = Real.bitcastToAPInt().getSExtValue();
  }
  if (!Number)
    return nullptr;
  Node *Constant =
      make(IsFraction ? NodeKind::Fraction : NodeKind::Constant, Source);
  Constant->Number = *Number;
  Constant->IsAddress = false;
  SourceLocation Written = Source.getBeginLoc();
  while (Unit.sources().isMacroArgExpansion(Written))
    Written = Unit.sources().getImmediateSpellingLoc(Written);
  Constant->setFormIf(NodeForm::Named,
                      Written.isMacroID() || isa<DeclRefExpr>(Source));
  if (!Source.isGLValue())
    return Constant;
  Node *Held = make(NodeKind::Temporary, Source, {Constant});
  Held->Implicit = true;
  return Held;
}

Node *Lowering::throughReference(Node *Address, QualType Declared) {
  if (!Declared->isReferenceType())
    return Address;
  Node Referent = *Address;
  Referent.Kind = NodeKind::Load;
  Referent.Var = nullptr;
  Address->Ty = type(Declared);
  return adopt(std::move(Referent), {Address});
}

Node *Lowering::name(const DeclRefExpr &Source) {
  const ValueDecl *Named = Source.getDecl();
  if (const auto *Callee = dyn_cast<FunctionDecl>(Named)) {
    Node *Result = make(NodeKind::Callable, Source);
    Result->Callee = function(Callee);
    return Result;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(Named))
    return outsideGraph(Binding->getBinding());
  if (!isa<VarDecl>(Named) || !Unit.isUserCode(Named->getLocation()))
    if (Node *Constant = folded(Source))
      return Constant;
  if (!isa<VarDecl>(Named))
    return unknown(Source);
  Node *Result = make(NodeKind::Name, Source);
  Result->Var = variable(Named);
  return throughReference(Result, Named->getType());
}

Node *Lowering::loadedKernel(const Expr &Name, StringRef Text) {
  Function &Kernel = Code.Functions.emplace_back();
  Kernel.Name = Kernel.Key = Code.keep(Text);
  Kernel.Runs = Side::Kernel;
  Kernel.LoadedByName = true;
  Kernel.Result = type(Context.VoidTy);
  Node *Result = make(NodeKind::Callable, Name);
  Result->Callee = &Kernel;
  return record(&Name, Result);
}

Node *Lowering::threadIndex(const Expr &Source, const Expr *Base,
                            StringRef Axis) {
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Base))
    Base = Opaque->getSourceExpr();
  const auto *Named = dyn_cast<DeclRefExpr>(Base->IgnoreParenImpCasts());
  if (!Named || Unit.isUserCode(Named->getDecl()->getLocation()) ||
      Axis.size() != 1)
    return nullptr;
  constexpr StringRef Builtins[] = {"threadIdx", "blockIdx", "blockDim",
                                    "gridDim"};
  const auto *Found = llvm::find(Builtins, Named->getDecl()->getName());
  if (Found == std::end(Builtins))
    return nullptr;
  Node *Result = make(NodeKind::ThreadIndex, Source);
  Result->Number = 3 * (Found - Builtins) + (Axis[0] - 'x');
  Result->IsAddress = false;
  return Source.isGLValue() ? make(NodeKind::Temporary, Source, {Result})
                            : Result;
}

Node *Lowering::member(const MemberExpr &Source) {
  if (const auto *Static = dyn_cast<VarDecl>(Source.getMemberDecl())) {
    Node *Result = make(NodeKind::Name, Source);
    Result->Var = variable(Static);
    return throughReference(Result, Static->getType());
  }
  if (const auto *Static = dyn_cast<CXXMethodDecl>(Source.getMemberDecl());
      Static && Static->isStatic()) {
    Node *Result = make(NodeKind::Callable, Source);
    Result->Callee = function(Static);
    Result->Subject = type(
        Source.isArrow() ? Source.getBase()
                               ->IgnoreParenImpCasts()
                               ->getType()
                               ->getPointeeType()
                         : Source.getBase()->IgnoreParenImpCasts()->getType());
    return Result;
  }
  const auto *Field = dyn_cast<FieldDecl>(Source.getMemberDecl());
  if (!Field || Field->isBitField())
    return unknown(Source);
  if (Node *Index = threadIndex(Source, Source.getBase(), Field->getName()))
    return Index;
  Node *Result = make(NodeKind::Member, Source, {expression(Source.getBase())});
  Result->Var = variable(Field);
  Result->Number = Result->Var->Offset;
  if (!Source.isGLValue())
    return make(NodeKind::Load, Source, {Result});
  return throughReference(Result, Field->getType());
}

} // namespace cudafix
