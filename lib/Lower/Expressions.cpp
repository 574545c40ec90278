// Names, operators and conversions.
#include "Lower/Lowering.h"
#include "Lower/Opcodes.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cudafix {
namespace {

/// What Source stands for, if it is a wrapper that adds nothing.
const Expr *unwrapped(const Expr &Source) {
  if (const auto *Full = dyn_cast<FullExpr>(&Source))
    return Full->getSubExpr();
  if (const auto *Parentheses = dyn_cast<ParenExpr>(&Source))
    return Parentheses->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Source))
    return Default->getExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&Source))
    return Rewritten->getSemanticForm();
  if (const auto *List = dyn_cast<InitListExpr>(&Source);
      List && List->getNumInits() == 1 &&
      (List->getType()->isScalarType() || List->isTransparent()))
    return List->getInit(0);
  return nullptr;
}

} // namespace

Node *Lowering::unknown(const Stmt &Source) {
  Children Operands;
  for (const Stmt *Child : Source.children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      Operands.push_back(expression(Operand));
  return make(NodeKind::Unknown, Source, Operands);
}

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
  if (!Number)
    return nullptr;
  Node *Constant = make(NodeKind::Constant, Source);
  Constant->Number = *Number;
  Constant->IsAddress = false;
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
    return expression(Binding->getBinding());
  if (!isa<VarDecl>(Named) || !Unit.isUserCode(Named->getLocation()))
    if (Node *Constant = folded(Source))
      return Constant;
  if (!isa<VarDecl>(Named))
    return unknown(Source);
  Node *Result = make(NodeKind::Name, Source);
  Result->Var = variable(Named);
  return throughReference(Result, Named->getType());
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

Node *Lowering::cast(const CastExpr &Source) {
  Node *Operand = expression(Source.getSubExpr());
  NodeKind Kind = NodeKind::Cast;
  int64_t Offset = 0;
  switch (Source.getCastKind()) {
  case CK_LValueToRValue:
    if (Operand->is(NodeKind::Temporary) && Operand->Ty->isScalar())
      return const_cast<Node *>(Operand->child(0));
    Kind = NodeKind::Load;
    break;
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return Operand;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    QualType From = Source.getSubExpr()->getType();
    const CXXRecordDecl *Derived = From->isPointerType()
                                       ? From->getPointeeCXXRecordDecl()
                                       : From->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Step : Source.path()) {
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      if (Step->isVirtual() || Derived->isInvalidDecl())
        return make(NodeKind::Unknown, Source, {Operand});
      Offset += Context.getASTRecordLayout(Derived)
                    .getBaseClassOffset(Base)
                    .getQuantity();
      Derived = Base;
    }
    Kind = Offset ? NodeKind::Member : NodeKind::Cast;
    break;
  }
  default:
    break;
  }
  Node *Result = make(Kind, Source, {Operand});
  Result->Number = Offset;
  if (isa<ImplicitCastExpr>(Source)) {
    // Parentheses are not kept, so a conversion must not bring them back.
    Result->Implicit = true;
    Result->Where = Operand->Where;
    Result->Editable = Operand->Editable;
  }
  return Result;
}

Node *Lowering::unary(const UnaryOperator &Source) {
  Node *Result =
      make(NodeKind::Unary, Source, {expression(Source.getSubExpr())});
  if (Source.isIncrementDecrementOp()) {
    Result->Kind = NodeKind::Step;
    Result->Number = Source.isIncrementOp() ? 1 : -1;
    Result->Variant = Source.isPostfix();
    return Result;
  }
  switch (Source.getOpcode()) {
  case UO_Deref:
    Result->Kind = NodeKind::Deref;
    break;
  case UO_AddrOf:
    Result->Kind = NodeKind::AddressOf;
    break;
  case UO_Minus:
    Result->Op = Operator::Negate;
    break;
  case UO_LNot:
    Result->Op = Operator::Not;
    break;
  case UO_Not:
    Result->Op = Operator::Complement;
    break;
  case UO_Plus:
  case UO_Extension:
    Result->Kind = NodeKind::Cast;
    break;
  default:
    Result->Kind = NodeKind::Unknown;
  }
  return Result;
}

Node *Lowering::binary(const BinaryOperator &Source) {
  Operator Op = operatorOf(Source.getOpcode());
  if (Op == Operator::None && !Source.isAssignmentOp())
    return unknown(Source);
  Node *Result =
      make(Source.isAssignmentOp() ? NodeKind::Assign : NodeKind::Binary,
           Source, {expression(Source.getLHS()), expression(Source.getRHS())});
  Result->Op = Op;
  return Result;
}

Node *Lowering::expressionOfKind(const Expr &Source) {
  if (const auto *Named = dyn_cast<DeclRefExpr>(&Source))
    return name(*Named);
  if (const auto *Converted = dyn_cast<CastExpr>(&Source))
    return cast(*Converted);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Source))
    return binary(*Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Source))
    return unary(*Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(&Source))
    return member(*Member);
  if (const auto *Call = dyn_cast<CallExpr>(&Source))
    return call(*Call);
  if (const auto *Built = dyn_cast<CXXConstructExpr>(&Source))
    return construct(*Built);
  if (const auto *List = dyn_cast<InitListExpr>(&Source))
    return aggregate(Source, List->inits());
  if (isa<ImplicitValueInitExpr>(Source) && !Source.getType()->isScalarType())
    return aggregate(Source, {});
  if (const auto *New = dyn_cast<CXXNewExpr>(&Source))
    return allocation(*New);
  if (const auto *Closure = dyn_cast<LambdaExpr>(&Source))
    return lambda(*Closure);
  if (isa<CXXThisExpr>(Source))
    return make(NodeKind::This, Source);
  if (const auto *Indexed = dyn_cast<ArraySubscriptExpr>(&Source))
    return make(
        NodeKind::Subscript, Source,
        {expression(Indexed->getBase()), expression(Indexed->getIdx())});
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Source))
    return make(NodeKind::Conditional, Source,
                {expression(Choice->getCond()),
                 expression(Choice->getTrueExpr()),
                 expression(Choice->getFalseExpr())});
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&Source))
    return make(NodeKind::Owned, Source, {expression(Bound->getSubExpr())});
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&Source))
    return make(NodeKind::Throw, Source, {expression(Throw->getSubExpr())});
  if (const auto *Inner = dyn_cast<StmtExpr>(&Source))
    return make(NodeKind::Unknown, Source, {statement(Inner->getSubStmt())});
  if (const auto *Held = dyn_cast<MaterializeTemporaryExpr>(&Source)) {
    Node *Result =
        make(NodeKind::Temporary, Source, {expression(Held->getSubExpr())});
    Result->Variant = Held->getExtendingDecl() != nullptr;
    return Result;
  }
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Source)) {
    Node *Result =
        make(NodeKind::Delete, Source, {expression(Delete->getArgument())});
    Result->Variant = Delete->isArrayFormAsWritten();
    Result->Subject = type(Delete->getDestroyedType());
    Result->CustomAllocator =
        isa_and_nonnull<CXXMethodDecl>(Delete->getOperatorDelete());
    return Result;
  }
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(&Source)) {
    const auto *Read = dyn_cast<MSPropertyRefExpr>(
        Property->getSyntacticForm()->IgnoreParens());
    Node *Index = Read ? threadIndex(Source, Read->getBaseExpr(),
                                     Read->getPropertyDecl()->getName())
                       : nullptr;
    return Index ? Index : make(NodeKind::Unknown, Source);
  }
  Node *Constant = folded(Source);
  if (const auto *Measured = dyn_cast<UnaryExprOrTypeTraitExpr>(&Source)) {
    if (!Constant)
      Constant = make(NodeKind::SizeOf, Source);
    if (Measured->getKind() == UETT_SizeOf) {
      Constant->Kind = NodeKind::SizeOf;
      Constant->Subject = type(Measured->getTypeOfArgument());
      Constant->Variant = !Measured->isArgumentType();
    }
  }
  return Constant ? Constant : unknown(Source);
}

Node *Lowering::expression(const Expr *Source) {
  if (!Source)
    return nullptr;
  if (const Expr *Inner = unwrapped(*Source)) {
    Node *Result = expression(Inner);
    // The parentheses of `#define N (a * b)` complete the macro's expansion.
    if (!Result->Editable && isa<ParenExpr>(Source))
      if (Place Whole = editablePlace(Source->getSourceRange())) {
        Result->Where = Whole;
        Result->Editable = true;
      }
    return Result;
  }
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Source)) {
    Node *Result = expression(Default->getExpr());
    Result->Implicit = true;
    Result->Editable = false;
    return Result;
  }
  return expressionOfKind(*Source);
}

} // namespace cudafix
