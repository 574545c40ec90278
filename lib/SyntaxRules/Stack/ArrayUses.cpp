#include "SyntaxRules/Stack/ArrayUses.h"
#include "Edit/SourceSpan.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

bool allEditable(const ArrayUses::Places &Places) {
  return !llvm::is_contained(Places, std::nullopt);
}

/// True if a lambda between the mention and the array captures it by value.
bool isCapturedByValue(const FunctionOutline &User, const VarDecl &Array) {
  for (const DeclContext *Inner = User.Decl;
       Inner && Inner != Array.getDeclContext(); Inner = Inner->getParent()) {
    const auto *Closure = dyn_cast<CXXRecordDecl>(Inner);
    if (!Closure || !Closure->isLambda())
      continue;
    bool ByValue = Closure->getLambdaCaptureDefault() == LCD_ByCopy;
    for (const LambdaCapture &Capture : Closure->captures())
      if (Capture.capturesVariable() && Capture.getCapturedVar() == &Array)
        ByValue = Capture.getCaptureKind() == LCK_ByCopy;
    if (ByValue)
      return true;
  }
  return false;
}

class Classifier {
public:
  Classifier(const Outline &Code, const Declaration &Whole,
             const VarDecl &Array, ArrayUses &Uses)
      : Code(Code), Whole(Whole), Array(Array), Uses(Uses) {}

  void add(const DeclRefExpr &Mention) {
    if (isa_and_nonnull<OMPExecutableDirective>(Code.parent(&Mention)))
      return;
    if (const FunctionOutline *User = Code.owner(&Mention);
        User && isCapturedByValue(*User, Array)) {
      Uses.IsCopied = true;
      if (User->Runs != CodeSide::Host)
        Uses.Obstacle = "a device lambda captures it by value";
    }
    const Stmt *Node = &Mention;
    const Stmt *Above = parentOutsideParentheses(Node);
    if (isOperandOfDecltype(Mention))
      Uses.Obstacle = "its declared type is taken with decltype";
    else if (isa_and_nonnull<CXXForRangeStmt>(Above))
      Uses.IsRange = true;
    else if (!Above || !(isStdArray(Array.getType())
                             ? addMemberUse(Mention)
                             : addArrayUse(Mention, Node, *Above)))
      Uses.NeedsType = true;
  }

private:
  const Stmt *parentOutsideParentheses(const Stmt *&Node) const {
    while (isa_and_nonnull<ParenExpr>(Code.parent(Node)))
      Node = Code.parent(Node);
    return Code.parent(Node);
  }

  bool isOperandOfDecltype(const DeclRefExpr &Mention) const {
    const SourceManager &Sources = Code.Unit.sources();
    if (Mention.isNonOdrUse() != NOUR_Unevaluated)
      return false;
    auto [File, Offset] =
        Sources.getDecomposedSpellingLoc(Mention.getLocation());
    StringRef Text = Sources.getBufferData(File);
    StringRef Before = Text.take_front(Offset).rtrim(" \t(_");
    return (Before.ends_with("decltype") || Before.ends_with("typeof")) &&
           Text.drop_front(Offset + Array.getName().size())
               .ltrim()
               .starts_with(")");
  }

  /// Nothing also inside a neighbouring array, whose text may be moved.
  std::optional<Span> placeOf(const Stmt &Node) const {
    std::optional<Span> Bytes = editableSpan(Code.Unit, Node.getSourceRange());
    for (const Declarator &Neighbour : Whole.Variables)
      if (Bytes && !Neighbour.Variable->getType()->isScalarType() &&
          Neighbour.Bytes.Begin <= Bytes->Begin &&
          Bytes->End <= Neighbour.Bytes.End)
        return std::nullopt;
    return Bytes;
  }

  bool addArrayUse(const DeclRefExpr &Mention, const Stmt *Node,
                   const Stmt &Above) {
    const auto *Cast = dyn_cast<CastExpr>(&Above);
    if (Cast && Cast->getCastKind() == CK_ToVoid)
      return true;
    bool Decays = Cast && Cast->getCastKind() == CK_ArrayToPointerDecay;
    const auto *Index = dyn_cast_or_null<ArraySubscriptExpr>(
        Decays ? Code.parent(&Above) : &Above);
    if (Index && Index->getLHS() == (Decays ? &Above : Node) &&
        !isOnePastTheEnd(*Index))
      return true;
    if (Decays) {
      Uses.Decays.push_back(placeOf(Mention));
      return true;
    }
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Above);
        Size && Size->getKind() == UETT_SizeOf) {
      addSize(*Size);
      return true;
    }
    if (const auto *Address = dyn_cast<UnaryOperator>(&Above);
        Address && Address->getOpcode() == UO_AddrOf) {
      Node = Address;
      Cast = dyn_cast_or_null<CastExpr>(parentOutsideParentheses(Node));
      if (!Cast || Cast->getCastKind() != CK_BitCast)
        return false;
      Uses.Addresses.push_back(placeOf(*Address));
      return true;
    }
    // In a template a run-time array can only decay, but the AST does not say.
    const auto *User = dyn_cast<Expr>(&Above);
    if (!Array.getType()->isVariablyModifiedType() || !User ||
        !User->isInstantiationDependent())
      return false;
    Uses.Decays.emplace_back();
    return true;
  }

  /// "&a[N]" is a valid pointer, but not a valid index into a vector.
  bool isOnePastTheEnd(const ArraySubscriptExpr &Index) const {
    auto Type = Array.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
    const Expr *Written = Type ? Type.getSizeExpr() : nullptr;
    return Written &&
           sourceText(Code.Unit, Written->getSourceRange()) ==
               sourceText(Code.Unit, Index.getIdx()->getSourceRange());
  }

  void addSize(const UnaryExprOrTypeTraitExpr &Size) {
    std::optional<Span> Bytes = placeOf(Size);
    Uses.Sizes.push_back(Bytes);
    const Stmt *Node = &Size;
    while (isa_and_nonnull<ImplicitCastExpr>(Code.parent(Node)))
      Node = Code.parent(Node);
    const Stmt *Above = Code.parent(Node);
    const auto *Operator = dyn_cast_or_null<BinaryOperator>(Above);
    bool IsTight =
        Operator ? Operator->isMultiplicativeOp() && Operator->getRHS() == Node
                 : isa_and_nonnull<UnaryOperator, ExplicitCastExpr,
                                   CXXOperatorCallExpr>(Above);
    if (Bytes && IsTight)
      Uses.TightSizes.insert(*Bytes);
    if (Bytes && Operator && !IsTight && countsElements(*Operator))
      if (std::optional<Span> Count = placeOf(*Operator))
        Uses.Counts[*Bytes] = *Count;
  }

  bool countsElements(const BinaryOperator &Quotient) const {
    const auto *Divisor = dyn_cast<UnaryExprOrTypeTraitExpr>(
        Quotient.getRHS()->IgnoreParenImpCasts());
    return Quotient.getOpcode() == BO_Div && Divisor &&
           Divisor->getKind() == UETT_SizeOf &&
           Code.owner(&Quotient)->Decl == Array.getParentFunctionOrMethod() &&
           ASTContext::hasSameType(
               Divisor->getTypeOfArgument(),
               Array.getType()->getAsArrayTypeUnsafe()->getElementType()) &&
           (Divisor->isArgumentType() ||
            isa<ArraySubscriptExpr>(
                Divisor->getArgumentExpr()->IgnoreParens())) &&
           !mayNeedConstant(&Quotient);
  }

  /// True for what std::array and std::vector do alike.
  bool addMemberUse(const DeclRefExpr &Mention) const {
    const Stmt *Node = &Mention;
    const Stmt *Above = Code.consumer(Node);
    if (const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Above))
      return Operator->getOperator() == OO_Subscript &&
             Operator->getArg(0) == Node;
    const auto *Member = dyn_cast_or_null<MemberExpr>(Above);
    if (!Member || !Member->getMemberDecl()->getIdentifier())
      return false;
    StringRef Name = Member->getMemberDecl()->getName();
    const Stmt *Call = Code.parent(Member);
    if (Name == "size")
      return !mayNeedConstant(Call);
    // An iterator of std::array may be used as the pointer that it is.
    if (Name == "begin" || Name == "end") {
      const FunctionDecl *Taker = Code.callee(Code.consumer(Call));
      return Taker && Taker->isTemplateInstantiation() &&
             Taker->isInStdNamespace();
    }
    return Name == "data" || Name == "at" || Name == "front" || Name == "back";
  }

  bool mayNeedConstant(const Stmt *Node) const {
    for (; isa_and_nonnull<Expr>(Node); Node = Code.parent(Node)) {
      const Stmt *Above = Code.parent(Node);
      if (isa<ConstantExpr>(Node) ||
          isa_and_nonnull<DeclRefExpr, MemberExpr, CaseStmt>(Above))
        return true;
      if (isa_and_nonnull<DeclStmt>(Above)) {
        const VarDecl *Receiver = Code.receiver(Node);
        return !Receiver || Receiver->isConstexpr() ||
               llvm::any_of(Code.mentions(Receiver), [&](const Stmt *Use) {
                 return Receiver->getType().isConstQualified() &&
                        mayNeedConstant(Use);
               });
      }
    }
    return false;
  }

  const Outline &Code;
  const Declaration &Whole;
  const VarDecl &Array;
  ArrayUses &Uses;
};

} // namespace

bool isStdArray(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && Record->isInStdNamespace() && Record->getName() == "array";
}

bool ArrayUses::suitsVector() const {
  return !NeedsType && !InInactiveCode && allEditable(Decays) &&
         allEditable(Addresses) && allEditable(Sizes);
}

bool ArrayUses::suitsPointer() const {
  return !NeedsType && !IsRange && !IsCopied && !MayBeMeasuredUnseen &&
         allEditable(Addresses) && allEditable(Sizes);
}

ArrayUses usesOf(const Scope &Around, const DeclStmt &Statement,
                 const Declaration &Whole, const VarDecl &Array) {
  const Outline &Code = Around.Code;
  ArrayUses Uses;
  Classifier Sorter(Code, Whole, Array, Uses);
  for (const DeclRefExpr *Mention : Code.mentions(&Array))
    Sorter.add(*Mention);

  SourceRange Live = Around.lifetime(Statement);
  Uses.InInactiveCode = Code.Inactive.mentions(Array.getName(), Live);
  Uses.MayBeMeasuredUnseen =
      Uses.InInactiveCode && Code.Inactive.mentions("sizeof", Live);

  for (const Clause &Next : Around.clausesNaming(Statement, Array.getName())) {
    if (Next.Name == "private")
      Uses.PrivateClauses.push_back(Next);
    if (Next.Name.ends_with("private"))
      Uses.IsCopied = true;
    else if (Next.Name != "shared")
      Uses.Obstacle = "a clause of a parallel directive needs it as an array";
  }
  return Uses;
}

} // namespace cudafix::syntax
