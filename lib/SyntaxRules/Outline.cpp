#include "SyntaxRules/Outline.h"
#include "Core/Paths.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// One of the overloads, if all return the same type.
const FunctionDecl *representative(const OverloadExpr &Overloads) {
  const FunctionDecl *First = nullptr;
  for (const NamedDecl *Found : Overloads.decls()) {
    const FunctionDecl *Candidate = Found->getUnderlyingDecl()->getAsFunction();
    if (!Candidate || Candidate->getReturnType()->isDependentType() ||
        (First && !ASTContext::hasSameType(First->getReturnType(),
                                           Candidate->getReturnType())))
      return nullptr;
    First = First ? First : Candidate;
  }
  return First;
}

/// "do { ... } while (0)" wraps a macro's body and repeats nothing.
bool runsOnce(const DoStmt &Loop) {
  const Expr *Condition = Loop.getCond()->IgnoreParenCasts();
  if (const auto *Number = dyn_cast<IntegerLiteral>(Condition))
    return Number->getValue().isZero();
  const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(Condition);
  return Truth && !Truth->getValue();
}

/// A source file that another includes is taken as a part of that one.
bool isInHeader(const ParsedUnit &Unit, SourceLocation Where) {
  const SourceManager &Sources = Unit.sources();
  StringRef Path =
      Unit.pathOf(Sources.getFileID(Sources.getExpansionLoc(Where)));
  return !isSourceName(Path);
}

} // namespace

const VarDecl *variableOf(const Expr *Value) {
  const auto *Mention = dyn_cast<DeclRefExpr>(Value->IgnoreParenCasts());
  return Mention ? dyn_cast<VarDecl>(Mention->getDecl()) : nullptr;
}

const NamedDecl *bareNameOf(const Stmt *Node) {
  const NamedDecl *Named = nullptr;
  if (const auto *Mention = dyn_cast<DeclRefExpr>(Node))
    Named = Mention->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(Node);
      Member && Member->isImplicitAccess())
    Named = Member->getMemberDecl();
  return Named && Named->getIdentifier() ? Named : nullptr;
}

bool isLoop(const Stmt *Node) {
  if (const auto *Do = dyn_cast<DoStmt>(Node))
    return !runsOnce(*Do);
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(Node);
}

bool isSameExpression(const ASTContext &Context, const Expr *One,
                      const Expr *Other) {
  llvm::FoldingSetNodeID Left, Right;
  One->IgnoreParenImpCasts()->Profile(Left, Context, /*Canonical=*/true);
  Other->IgnoreParenImpCasts()->Profile(Right, Context, /*Canonical=*/true);
  return Left == Right;
}

std::vector<const FunctionOutline *> functionsNamedIn(const Outline &Code,
                                                      const Stmt *Root) {
  std::vector<const FunctionOutline *> Found;
  anyWithin(Root, [&](const Stmt *Part) {
    const FunctionDecl *Named = nullptr;
    if (const auto *Mention = dyn_cast<DeclRefExpr>(Part))
      Named = dyn_cast<FunctionDecl>(Mention->getDecl());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Part))
      Named = Lambda->getCallOperator();
    if (const FunctionOutline *Defined = Code.definition(Named))
      Found.push_back(Defined);
    return false;
  });
  return Found;
}

bool anyWithin(const Stmt *Root,
               llvm::function_ref<bool(const Stmt *)> Matches) {
  return Root &&
         (Matches(Root) || llvm::any_of(Root->children(), [&](const Stmt *Sub) {
            return anyWithin(Sub, Matches);
          }));
}

const Stmt *Outline::consumer(const Stmt *&Node) const {
  const Stmt *Above = parent(Node);
  while (
      isa_and_nonnull<CastExpr, ParenExpr, FullExpr, MaterializeTemporaryExpr>(
          Above)) {
    Node = Above;
    Above = parent(Node);
  }
  return Above;
}

const Stmt *Outline::outermostLoop(const Stmt *Node) const {
  const Stmt *Loop = nullptr;
  while ((Node = parent(Node)))
    if (isLoop(Node))
      Loop = Node;
  return Loop;
}

ArrayRef<const DeclRefExpr *> Outline::mentions(const ValueDecl *Named) const {
  auto Found = Mentions.find(Named->getCanonicalDecl());
  if (Found == Mentions.end())
    return {};
  return Found->second;
}

const DeclRefExpr *Outline::nextMention(const ValueDecl *Named,
                                        const Stmt *After) const {
  ArrayRef<const DeclRefExpr *> All = mentions(Named);
  const auto *Next = llvm::partition_point(All, [&](const Stmt *Mention) {
    return position(Mention) <= position(After);
  });
  return Next != All.end() && owner(*Next) == owner(After) ? *Next : nullptr;
}

const VarDecl *Outline::receiver(const Stmt *Value) const {
  const Stmt *Above = consumer(Value);
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Above))
    return Assignment->getOpcode() == BO_Assign && Assignment->getRHS() == Value
               ? variableOf(Assignment->getLHS())
               : nullptr;
  if (const auto *Statement = dyn_cast_or_null<DeclStmt>(Above))
    for (const Decl *Declared : Statement->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && Variable->getInit() == Value)
        return Variable;
  return nullptr;
}

const FunctionDecl *Outline::callee(const Stmt *Node) const {
  if (const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Node))
    return Construction->getConstructor();
  const auto *Call = dyn_cast_or_null<CallExpr>(Node);
  if (!Call)
    return nullptr;
  if (const FunctionDecl *Direct = Call->getDirectCallee())
    return Direct;
  auto Found = InstantiatedCallees.find(Call->getEndLoc());
  if (Found != InstantiatedCallees.end())
    return Found->second;
  const auto *Overloads =
      dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts());
  return Overloads ? representative(*Overloads) : nullptr;
}

StringRef Outline::calleeName(const Stmt *Call) const {
  const FunctionDecl *Called = callee(Call);
  return Called && Called->getIdentifier() ? Called->getName() : "";
}

const FunctionOutline *Outline::definition(const FunctionDecl *Declared) const {
  if (!Declared || !Unit.isUserCode(Declared->getLocation()))
    return nullptr;
  const FunctionDecl *Pattern = Declared->getTemplateInstantiationPattern();
  const Stmt *Body = (Pattern ? Pattern : Declared)->getBody();
  return Body ? ByBody.lookup(Body->getBeginLoc()) : nullptr;
}

bool Outline::hasUnseenCallers(const FunctionOutline &Callee) const {
  const FunctionDecl &Declared = *Callee.Decl;
  if (Declared.isMain() || Declared.getParentFunctionOrMethod())
    return false;
  // Each file that includes a header must reach the same verdict on it.
  if (isInHeader(Unit, Callee.Body->getBeginLoc()))
    return true;
  if (!Declared.isExternallyVisible())
    return false;
  return !DefinesMain ||
         (Callee.CallSites.empty() && !Callee.escapes() &&
          !isa<CXXMethodDecl>(Declared)) ||
         isInHeader(Unit, Declared.getFirstDecl()->getLocation());
}

llvm::DenseSet<const FunctionOutline *>
Outline::reachableFrom(std::vector<const FunctionOutline *> Roots) const {
  llvm::DenseSet<const FunctionOutline *> Reached;
  while (!Roots.empty()) {
    const FunctionOutline *Next = Roots.back();
    Roots.pop_back();
    if (Reached.insert(Next).second)
      llvm::append_range(Roots, Next->Callees);
  }
  return Reached;
}

bool Outline::declares(StringRef Name) const {
  return Names.contains(Name) ||
         Unit.Preprocessor.getIdentifierInfo(Name)->hadMacroDefinition();
}

const MacroInfo *Outline::homeMacro(const Conventions &ProjectStyle,
                                    SourceLocation Where) const {
  const auto &[Header, Name] = ProjectStyle.HelperHome;
  const SourceManager &Sources = Unit.sources();
  const MacroInfo *Macro =
      Name.empty() ? nullptr
                   : Unit.Preprocessor
                         .getMacroDefinitionAtLoc(
                             Unit.Preprocessor.getIdentifierInfo(Name),
                             Sources.getExpansionLoc(Where))
                         .getMacroInfo();
  return Macro && Unit.pathOf(Sources.getFileID(Macro->getDefinitionLoc())) ==
                      Header
             ? Macro
             : nullptr;
}

bool Outline::isTaken(StringRef Name) const {
  return declares(Name) || Inactive.mentions(Name);
}

std::optional<int64_t> constantValue(const Expr *Value,
                                     const ASTContext &Context) {
  Expr::EvalResult Known;
  if (Value->isValueDependent() || !Value->EvaluateAsInt(Known, Context))
    return std::nullopt;
  return Known.Val.getInt().tryExtValue().value_or(INT64_MAX);
}

} // namespace cudafix::syntax
