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
    if (Code.isTypeOperand(&Mention) || initialisesDecltypeAuto(Mention))
      Uses.Obstacle = "its declared type is taken with decltype";
    else if (Array.hasInit() &&
             Code.extent(Array.getInit()).contains(Code.position(&Mention)))
      Uses.Obstacle = "its own initialiser names it";
    else if (isMovedOut(Mention))
      Uses.Obstacle = "it is moved out of the function, where a reference "
                      "would be copied";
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

  /// What takes the object whole, after any copy or move of it.
  const Stmt *takerOf(const Stmt *&Node) const {
    while (isa_and_nonnull<CXXConstructExpr, CXXBindTemporaryExpr>(
        Code.consumer(Node)))
      Node = Code.parent(Node);
    return Code.parent(Node);
  }

  bool initialisesDecltypeAuto(const DeclRefExpr &Mention) const {
    const Stmt *Node = &Mention;
    QualType Declared;
    if (isa_and_nonnull<ReturnStmt>(takerOf(Node)))
      Declared = Code.owner(Node)->Decl->getDeclaredReturnType();
    else if (const VarDecl *Receiver = Code.receiver(Node);
             Receiver && Receiver->getTypeSourceInfo())
      Declared = Receiver->getTypeSourceInfo()->getType();
    const AutoType *Auto =
        Declared.isNull() ? nullptr : Declared->getContainedAutoType();
    return Auto && Auto->isDecltypeAuto();
  }

  bool isMovedOut(const DeclRefExpr &Mention) const {
    const Stmt *Node = &Mention;
    return !Array.getType()->isArrayType() &&
           !Array.getType().isTriviallyCopyableType(Code.Unit.Context) &&
           isa_and_nonnull<ReturnStmt, CXXThrowExpr>(takerOf(Node));
  }

  /// Whether a macro may quote the node as a name. A call is quoted only for
  /// a message.
  bool mayBeQuoted(const Stmt &Node) const {
    const SourceManager &Sources = Code.Unit.sources();
    SourceLocation First = Node.getBeginLoc();
    if (First.isFileID() ||
        !Code.Macros.of(outerMacro(Code.Unit, First)).Stringifies)
      return false;
    for (const Stmt *Part = &Node; Part; Part = Code.parent(Part))
      if (isa<CallExpr>(Part) &&
          Sources.isMacroArgExpansion(Part->getEndLoc()) &&
          editableSpan(Code.Unit, Part->getSourceRange()) &&
          Sources.getFileLoc(Part->getBeginLoc()) !=
              Sources.getExpansionLoc(First))
        return false;
    return true;
  }

  /// Nothing also inside a neighbouring array, whose text may be moved.
  std::optional<Span> placeOf(const Stmt &Node) const {
    if (mayBeQuoted(Node))
      return std::nullopt;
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
    // A vector would choose another of a class's conversions.
    if (Index && Index->getIdx()
                     ->IgnoreUnlessSpelledInSource()
                     ->getType()
                     ->isRecordType())
      return false;
    if (Index && Index->getLHS() == (Decays ? &Above : Node) &&
        !mayBeOnePastTheEnd(*Index))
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
  bool mayBeOnePastTheEnd(const ArraySubscriptExpr &Index) const {
    const Stmt *Node = &Index;
    const auto *Address =
        dyn_cast_or_null<UnaryOperator>(parentOutsideParentheses(Node));
    if (!Address || Address->getOpcode() != UO_AddrOf)
      return false;
    if (std::optional<uint64_t> Known = constantOf(Index.getIdx()))
      return *Known >= leastLength();
    const VarDecl *Counter = variableOf(Index.getIdx());
    for (const Stmt *Above; Counter && (Above = Code.parent(Node));
         Node = Above)
      if (const auto *Loop = dyn_cast<ForStmt>(Above);
          Loop && Loop->getBody() == Node && staysBelowLength(*Loop, *Counter))
        return false;
    return true;
  }

  std::optional<uint64_t> constantOf(const Expr *Value) const {
    return constantValue(Value, Code.Unit.Context);
  }

  uint64_t leastLength() const {
    const auto *Fixed =
        Code.Unit.Context.getAsConstantArrayType(Array.getType());
    return Fixed ? Fixed->getZExtSize() : 1;
  }

  bool staysBelowLength(const ForStmt &Loop, const VarDecl &Counter) const {
    const auto *Test = dyn_cast_or_null<BinaryOperator>(Loop.getCond());
    if (!Test || Test->getOpcode() != BO_LT ||
        variableOf(Test->getLHS()) != &Counter)
      return false;
    if (std::optional<uint64_t> Known = constantOf(Test->getRHS()))
      return *Known <= leastLength();
    const auto *Varying =
        Code.Unit.Context.getAsVariableArrayType(Array.getType());
    return Varying && isSameExpression(Code.Unit.Context, Test->getRHS(),
                                       Varying->getSizeExpr());
  }

  void addSize(const UnaryExprOrTypeTraitExpr &Size) {
    std::optional<Span> Bytes = placeOf(Size);
    Uses.Sizes.push_back(Bytes);
    // A lambda's or a local class's own names may hide the length's.
    if (!Array.getType()->isVariablyModifiedType() &&
        (!Code.owner(&Size) ||
         Code.owner(&Size)->Decl != Array.getDeclContext()))
      Uses.NeedsType = true;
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
  bool InMacro = Around.Hidden.mayName(Array, Live);
  Uses.InInactiveCode =
      InMacro || Code.Inactive.mentions(Array.getName(), Live);
  Uses.MayBeMeasuredUnseen =
      InMacro ||
      (Uses.InInactiveCode && Code.Inactive.mentions("sizeof", Live));

  Sharing Threads =
      Around.Parallel.sharingOf(Array, reportSpan(Code.Unit, Live));
  Uses.IsCopied |= Threads.IsCopied;
  Uses.PrivateClauses = std::move(Threads.PrivateClauses);
  if (!Threads.Obstacle.empty())
    Uses.Obstacle = Threads.Obstacle;
  return Uses;
}

} // namespace cudafix::syntax
