#include "SyntaxRules/Stack/LengthBound.h"
#include "Edit/SourceSpan.h"
#include "Lower/Opcodes.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

constexpr UpperBound Unbounded;
/// More than a command line has.
constexpr int64_t MaxArguments = 1024;
/// A C string that sizes a stack buffer is a name or a path.
constexpr int64_t LongestString = 4096;

UpperBound boundOfType(const ASTContext &Context, QualType Type) {
  if (const EnumDecl *Enumeration = Type->getAsEnumDecl();
      Enumeration && Enumeration->getNumPositiveBits() <= 16)
    return int64_t(1) << Enumeration->getNumPositiveBits();
  if (Type->isIntegerType() && Context.getIntWidth(Type) <= 16)
    return int64_t(1) << Context.getIntWidth(Type);
  return Unbounded;
}

/// True if the branch leaves, or gives the variable another value.
bool rejects(const Outline &Code, const Stmt *Branch, const Decl *Variable) {
  return anyWithin(Branch, [&](const Stmt *Node) {
    const FunctionDecl *Callee = Code.callee(Node);
    const auto *Assignment = dyn_cast<BinaryOperator>(Node);
    bool EndsPass = isa<BreakStmt, ContinueStmt>(Node) &&
                    (Node == Branch || Code.parent(Node) == Branch);
    return isa<ReturnStmt, CXXThrowExpr, GotoStmt>(Node) || EndsPass ||
           (Callee && Callee->isNoReturn()) ||
           (Assignment && Assignment->getOpcode() == BO_Assign &&
            variableOf(Assignment->getLHS()) == Variable);
  });
}

/// What runs when the test of Node is true, and when it is false.
std::pair<const Stmt *, const Stmt *> branchesOf(const Stmt *Node) {
  if (const auto *If = dyn_cast_or_null<IfStmt>(Node))
    return {If->getThen(), If->getElse()};
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Node))
    return {Choice->getTrueExpr(), Choice->getFalseExpr()};
  if (const auto *For = dyn_cast_or_null<ForStmt>(Node))
    return {For->getBody(), nullptr};
  if (const auto *While = dyn_cast_or_null<WhileStmt>(Node))
    return {While->getBody(), nullptr};
  return {};
}

} // namespace

UpperBound LengthBounds::bytesOf(QualType Type) {
  const ASTContext &Context = Code.Unit.Context;
  if (!Type->isVariablyModifiedType() || !Type->isArrayType())
    return Context.getTypeSizeInChars(Type).getQuantity();
  const ArrayType *Array = Context.getAsArrayType(Type);
  const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
  return upperBoundOf(
      Operator::Multiply,
      Fixed ? Fixed->getZExtSize()
            : tighter(of(cast<VariableArrayType>(Array)->getSizeExpr()),
                      mostOf(Array->getElementType())),
      bytesOf(Array->getElementType()));
}

UpperBound LengthBounds::of(const Expr *Value) {
  const ASTContext &Context = Code.Unit.Context;
  if (!Value || Value->isValueDependent())
    return Unbounded;
  if (std::optional<int64_t> Known = constantValue(Value, Context))
    return std::max<int64_t>(*Known, 0);

  Value = Value->IgnoreParens();
  UpperBound Bound;
  if (const auto *Cast = dyn_cast<CastExpr>(Value)) {
    Bound = of(Cast->getSubExpr());
  } else if (Value->IgnoreImplicit() != Value) {
    Bound = of(Value->IgnoreImplicit());
  } else if (const auto *Operator = dyn_cast<BinaryOperator>(Value)) {
    if (!Operator->isAssignmentOp())
      Bound = upperBoundOf(operatorOf(Operator->getOpcode()),
                           of(Operator->getLHS()), of(Operator->getRHS()),
                           Operator->getRHS()->isEvaluatable(Context));
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Value)) {
    Bound = looser(of(Choice->getTrueExpr()), of(Choice->getFalseExpr()));
  } else if (const auto *Call = dyn_cast<CallExpr>(Value)) {
    Bound = ofCall(*Call);
  } else if (const VarDecl *Declared = variableOf(Value)) {
    const Variable &Facts = facts(*Declared);
    Bound = Facts.Written;
    for (const Guard &Next : Facts.Guards)
      if (Next.Where.contains(Code.position(Value)))
        Bound = tighter(Bound, Next.Bound);
  }
  if (!Counts)
    Counts.emplace(Code);
  return tighter(tighter(Bound, Counts->of(Value)),
                 boundOfType(Context, Value->getType()));
}

std::pair<const Expr *, std::string> LengthBounds::sourceOf(const Expr *Value,
                                                            unsigned Steps) {
  constexpr unsigned LongestChain = 6;
  Value = Value->IgnoreParenCasts();
  auto Quote = [&](const Expr *Part) {
    return "'" +
           sourceText(Code.Unit, Part->getSourceRange()).value_or("").str() +
           "'";
  };
  if (isa<BinaryOperator, ConditionalOperator>(Value))
    for (const Stmt *Part : Value->children())
      if (!of(cast<Expr>(Part)))
        return sourceOf(cast<Expr>(Part), Steps);
  if (isa<CallExpr>(Value))
    return {Value, "the result of " + Quote(Value)};
  const VarDecl *Declared = variableOf(Value);
  if (!Declared || Steps == LongestChain)
    return {Value, Quote(Value)};

  if (const Expr *First = Declared->getAnyInitializer();
      First && !isa<ParmVarDecl>(Declared) && !of(First))
    return sourceOf(First, Steps + 1);
  for (const DeclRefExpr *Mention : Code.mentions(Declared)) {
    if (writtenAt(*Mention))
      continue;
    const Stmt *Node = Mention;
    const Stmt *Above = Code.consumer(Node);
    if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Above);
        Assignment && Assignment->getOpcode() == BO_Assign)
      return sourceOf(Assignment->getRHS(), Steps + 1);
    if (isa_and_nonnull<UnaryOperator>(Above) &&
        cast<UnaryOperator>(Above)->getOpcode() == UO_AddrOf)
      Above = Code.consumer(Above);
    StringRef Writer = Code.calleeName(Above);
    return {Mention,
            Quote(Mention) + (Writer.empty()
                                  ? ", which changes here"
                                  : ", which '" + Writer.str() + "' sets")};
  }
  return {Value, (isa<ParmVarDecl>(Declared) ? "the parameter "
                                             : "the global variable ") +
                     Quote(Value)};
}

Note LengthBounds::sourceOfLength(QualType Type) {
  while (const ArrayType *Array = Code.Unit.Context.getAsArrayType(Type)) {
    Type = Array->getElementType();
    const auto *Open = dyn_cast<VariableArrayType>(Array);
    if (Open && Open->getSizeExpr() && !of(Open->getSizeExpr())) {
      auto [Where, What] = sourceOf(Open->getSizeExpr(), 0);
      return {reportSpan(Code.Unit, Where->getSourceRange()), What};
    }
  }
  return {};
}

UpperBound LengthBounds::ofCall(const CallExpr &Call) {
  StringRef Name = Code.calleeName(&Call);
  if ((Name == "min" || Name == "max") && Call.getNumArgs() == 2) {
    UpperBound First = of(Call.getArg(0)), Second = of(Call.getArg(1));
    return Name == "min" ? tighter(First, Second) : looser(First, Second);
  }
  if (Name == "clamp" && Call.getNumArgs() == 3)
    return of(Call.getArg(2));
  if (Name.starts_with("omp_get_") || Name == "hardware_concurrency")
    return MaxThreads;
  if (Name == "strlen")
    return LongestString;

  const FunctionOutline *Callee = Code.definition(Code.callee(&Call));
  if (!Callee)
    return Unbounded;
  if (auto [Known, IsNew] = Results.try_emplace(Callee); !IsNew)
    return Known->second;
  UpperBound Bound = 0;
  for (const Stmt *Node : Callee->Statements)
    if (const auto *Return = dyn_cast<ReturnStmt>(Node))
      Bound = looser(Bound, of(Return->getRetValue()));
  return Results[Callee] = Bound;
}

const LengthBounds::Variable &LengthBounds::facts(const VarDecl &Declared) {
  auto [Known, IsNew] = Variables.try_emplace(&Declared);
  if (!IsNew)
    return Known->second;
  for (const DeclRefExpr *Mention : Code.mentions(&Declared))
    if (std::optional<Guard> Found = guardAt(*Mention))
      Known->second.Guards.push_back(*Found);
  UpperBound Written = initially(Declared);
  for (const DeclRefExpr *Mention : Code.mentions(&Declared))
    Written = looser(Written, writtenAt(*Mention));
  Known->second.Written = Written;
  return Known->second;
}

UpperBound LengthBounds::initially(const VarDecl &Declared) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Declared);
  if (!Parameter) {
    if (const Expr *Value = Declared.getAnyInitializer())
      return of(Value);
    return Declared.hasLocalStorage() || !Declared.isExternallyVisible()
               ? 0
               : Unbounded;
  }
  const FunctionOutline *Owner =
      Code.definition(dyn_cast<FunctionDecl>(Parameter->getDeclContext()));
  if (Owner && Owner->Decl->isMain())
    return MaxArguments;
  if (!Owner || Owner->escapes() || Owner->CallSites.empty() ||
      Code.hasUnseenCallers(*Owner))
    return Unbounded;
  UpperBound Bound = 0;
  for (const Expr *Site : Owner->CallSites) {
    const auto *Call = dyn_cast<CallExpr>(Site);
    if (isa<LambdaExpr>(Site) && Owner->CallSites.size() > 1)
      continue;
    unsigned Index =
        Parameter->getFunctionScopeIndex() +
        (isa<CXXOperatorCallExpr>(Site) && isa<CXXMethodDecl>(Owner->Decl));
    Bound = looser(Bound, Call && Index < Call->getNumArgs()
                              ? of(Call->getArg(Index))
                              : Unbounded);
  }
  return Bound;
}

/// Zero where the mention only reads the variable.
UpperBound LengthBounds::writtenAt(const DeclRefExpr &Mention) {
  const Stmt *Node = &Mention;
  const Stmt *Above = Code.consumer(Node);
  const auto *Value = cast<Expr>(Node);
  if (Value->isPRValue() || Value->getType().isConstQualified() ||
      Mention.isNonOdrUse())
    return 0;
  if (const auto *Operator = dyn_cast_or_null<BinaryOperator>(Above)) {
    BinaryOperatorKind Kind = Operator->getOpcode();
    if (!Operator->isAssignmentOp() || Operator->getLHS() != Node)
      return 0;
    if (Kind == BO_Assign)
      return of(Operator->getRHS());
    return Kind == BO_SubAssign || Kind == BO_DivAssign || Kind == BO_ShrAssign
               ? 0
               : Unbounded;
  }
  if (const auto *Operator = dyn_cast_or_null<UnaryOperator>(Above)) {
    if (Operator->isDecrementOp())
      return 0;
    StringRef Writer = Code.calleeName(Code.consumer(Above));
    if (Writer == "cudaGetDeviceCount" || Writer == "cuDeviceGetCount")
      return MaxDevices;
  }
  // A length in a declarator is read, though the AST shows no conversion.
  if (isa_and_nonnull<DeclStmt>(Above))
    return Code.receiver(Node) ? Unbounded : 0;
  return isa_and_nonnull<ConditionalOperator>(Above) ? 0 : Unbounded;
}

std::optional<LengthBounds::Guard>
LengthBounds::guardAt(const DeclRefExpr &Mention) {
  const Stmt *Node = &Mention;
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Code.consumer(Node));
  if (!Test || !Test->isRelationalOp())
    return std::nullopt;
  bool IsLeft = Test->getLHS() == Node;
  bool SaysLess = Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE;
  bool TrueWhenSmall = IsLeft == SaysLess;

  Node = Test;
  const Stmt *Above = Code.consumer(Node);
  while (const auto *Logic = dyn_cast_or_null<BinaryOperator>(Above)) {
    if (Logic->getOpcode() != (TrueWhenSmall ? BO_LAnd : BO_LOr))
      return std::nullopt;
    Above = Code.consumer(Node = Logic);
  }
  auto [Small, Large] = branchesOf(Above);
  if (!TrueWhenSmall)
    std::swap(Small, Large);

  Extent Where = Small ? Code.extent(Small) : Extent();
  if (Code.owner(Above) && rejects(Code, Large, Mention.getDecl()))
    Where = {Small ? Where.First : Code.position(Above),
             Code.position(Code.owner(Above)->Body)};
  if (Where.Last == 0)
    return std::nullopt;
  UpperBound Bound = of(IsLeft ? Test->getRHS() : Test->getLHS());
  if (!Bound)
    return std::nullopt;
  return Guard{Where, Bound};
}

} // namespace cudafix::syntax
