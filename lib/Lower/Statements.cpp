// Statements. The loops of C++ all become one kind.
#include "Lower/Lowering.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace {

/// Whether no token but a semicolon stands between Before and the statement.
bool comesNext(const Stmt &Statement, SourceLocation Before,
               const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  std::optional<Token> Next =
      Lexer::findNextToken(Sources.getExpansionRange(Before).getEnd(), Sources,
                           Context.getLangOpts());
  if (Next && Next->is(tok::semi))
    Next = Lexer::findNextToken(Next->getLocation(), Sources,
                                Context.getLangOpts());
  return Next && Next->getLocation() == Statement.getBeginLoc();
}

} // namespace

namespace cudafix {

Node *Lowering::declaration(const VarDecl &Var, const Stmt &Source) {
  const VariableArrayType *Sized =
      Context.getAsVariableArrayType(Var.getType());
  Node *Result = make(NodeKind::Declare, Source,
                      {expression(Var.getInit()),
                       Sized ? expression(Sized->getSizeExpr()) : nullptr});
  Result->Var = variable(&Var);
  Result->setFormIf(NodeForm::HasCleanup, Var.hasAttr<CleanupAttr>());
  return record(&Var, Result);
}

Node *Lowering::declarations(const DeclStmt &Source) {
  Children Each;
  for (const Decl *Declared : Source.decls())
    if (const auto *Var = dyn_cast<VarDecl>(Declared);
        Var && Var->hasLocalStorage())
      Each.push_back(declaration(*Var, Source));
  // An implicit Block opens no scope.
  Node *Group = make(NodeKind::Block, Source, Each);
  Group->Implicit = true;
  return Group;
}

Node *Lowering::scoped(const Stmt &Source, const Stmt *Init,
                       const Stmt *ConditionVariable, Node *Main) {
  record(&Source, Main);
  if (!Init && !ConditionVariable)
    return Main;
  Node *Scope = make(NodeKind::Block, Source,
                     {statement(Init), statement(ConditionVariable), Main});
  Scope->Form = NodeForm::NoBraces;
  return Scope;
}

Node *Lowering::rangeLoop(const CXXForRangeStmt &Source) {
  const VarDecl *Var = Source.getLoopVariable();
  const Type *Held = type(Var->getType().getNonReferenceType());
  Node *Range = expression(Source.getRangeInit());
  Node *Value = makeImplicit(NodeKind::Element, *Range, Held, {Range});
  Value->IsAddress = true;
  if (!Var->getType()->isReferenceType())
    Value = makeImplicit(NodeKind::Load, *Range, Held, {Value});
  Node *Declaration = makeImplicit(NodeKind::Declare, *Range, Held, {Value});
  Declaration->Var = variable(Var);
  record(Var, Declaration);
  record(Source.getRangeStmt()->getSingleDecl(), Range);
  Node *Body =
      make(NodeKind::Block, Source, {Declaration, statement(Source.getBody())});
  Body->Form = NodeForm::NoBraces;
  Node *More = makeImplicit(NodeKind::Unknown, *Range, type(Context.BoolTy));
  return scoped(Source, Source.getInit(), nullptr,
                make(NodeKind::Loop, Source, {More, nullptr, Body}));
}

Node *Lowering::assembly(const GCCAsmStmt &Source) {
  Node *Result = unknown(Source);
  std::string Text = Source.getAsmString();
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, " \t\n;.,{}");
  auto HasAny = [&](ArrayRef<StringRef> Wanted) {
    return llvm::any_of(Words, [&](StringRef Word) {
      return llvm::is_contained(Wanted, Word);
    });
  };
  Result->Form = HasAny({"bar", "barrier", "mbarrier", "acquire", "relaxed",
                         "volatile", "atom"})
                     ? NodeForm::MayWait
                     : NodeForm::Assembly;
  if (HasAny({"exit", "trap", "ret"}))
    Result->Form = NodeForm::MayEndThread;
  return Result;
}

Node *Lowering::statement(const Stmt *Source) {
  if (!Source)
    return nullptr;
  Node *Result = statementOfKind(Source);
  // A statement with a scope of its own has recorded its inner node.
  if (Recorded)
    Recorded->try_emplace(Source, Result);
  return Result;
}

Node *Lowering::statementOfKind(const Stmt *Source) {
  if (const auto *Value = dyn_cast<Expr>(Source))
    return expression(Value);
  if (const auto *Declared = dyn_cast<DeclStmt>(Source))
    return declarations(*Declared);
  if (const auto *Block = dyn_cast<CompoundStmt>(Source)) {
    Children Each;
    SourceLocation Before = Block->getLBracLoc();
    for (const Stmt *Inner : Block->body()) {
      Node *Lowered = statement(Inner);
      Lowered->Annotated = isa<OMPExecutableDirective>(Inner) ||
                           (isa<ForStmt, CXXForRangeStmt>(Inner) &&
                            !comesNext(*Inner, Before, Context));
      Each.push_back(Lowered);
      Before = Inner->getEndLoc();
    }
    return make(NodeKind::Block, *Source, Each);
  }
  if (const auto *If = dyn_cast<IfStmt>(Source))
    return scoped(*Source, If->getInit(), If->getConditionVariableDeclStmt(),
                  make(NodeKind::If, *Source,
                       {If->getCond() ? expression(If->getCond())
                                      : make(NodeKind::Unknown, *Source),
                        statement(If->getThen()), statement(If->getElse())}));
  if (const auto *For = dyn_cast<ForStmt>(Source))
    return scoped(*Source, For->getInit(), For->getConditionVariableDeclStmt(),
                  make(NodeKind::Loop, *Source,
                       {expression(For->getCond()), expression(For->getInc()),
                        statement(For->getBody())}));
  if (const auto *While = dyn_cast<WhileStmt>(Source))
    return scoped(*Source, nullptr, While->getConditionVariableDeclStmt(),
                  make(NodeKind::Loop, *Source,
                       {expression(While->getCond()), nullptr,
                        statement(While->getBody())}));
  if (const auto *Do = dyn_cast<DoStmt>(Source)) {
    Node *Loop =
        make(NodeKind::Loop, *Source,
             {expression(Do->getCond()), nullptr, statement(Do->getBody())});
    Loop->Form = NodeForm::DoWhile;
    return Loop;
  }
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(Source))
    return rangeLoop(*Range);
  if (const auto *Switch = dyn_cast<SwitchStmt>(Source))
    return scoped(
        *Source, Switch->getInit(), Switch->getConditionVariableDeclStmt(),
        make(NodeKind::Switch, *Source,
             {expression(Switch->getCond()), statement(Switch->getBody())}));
  if (const auto *Case = dyn_cast<SwitchCase>(Source)) {
    Node *Result =
        make(NodeKind::Case, *Source, {statement(Case->getSubStmt())});
    const auto *Valued = dyn_cast<CaseStmt>(Case);
    Result->setFormIf(NodeForm::DefaultCase,
                      !Valued || Valued->caseStmtIsGNURange());
    if (!Result->is(NodeForm::DefaultCase))
      Result->Number =
          Valued->getLHS()->EvaluateKnownConstInt(Context).getExtValue();
    return Result;
  }
  if (const auto *Label = dyn_cast<LabelStmt>(Source)) {
    Node *Result =
        make(NodeKind::Label, *Source, {statement(Label->getSubStmt())});
    Result->Number = Unit.sources().getFileOffset(
        Unit.sources().getFileLoc(Label->getDecl()->getLocation()));
    return Result;
  }
  if (const auto *Goto = dyn_cast<GotoStmt>(Source)) {
    Node *Result = make(NodeKind::Goto, *Source);
    Result->Number = Unit.sources().getFileOffset(
        Unit.sources().getFileLoc(Goto->getLabel()->getLocation()));
    return Result;
  }
  if (const auto *Return = dyn_cast<ReturnStmt>(Source)) {
    const VarDecl *Elided = Return->getNRVOCandidate();
    Node *Result = make(NodeKind::Return, *Source,
                        {Elided ? nullptr : expression(Return->getRetValue())});
    Result->Var = Elided ? variable(Elided) : nullptr;
    return Result;
  }
  if (isa<BreakStmt>(Source))
    return make(NodeKind::Break, *Source);
  if (isa<ContinueStmt>(Source))
    return make(NodeKind::Continue, *Source);
  if (const auto *Marked = dyn_cast<AttributedStmt>(Source))
    return statement(Marked->getSubStmt());
  if (const auto *Try = dyn_cast<CXXTryStmt>(Source)) {
    Children Parts{statement(Try->getTryBlock())};
    for (unsigned Index = 0; Index < Try->getNumHandlers(); ++Index)
      Parts.push_back(statement(Try->getHandler(Index)->getHandlerBlock()));
    return make(NodeKind::Try, *Source, Parts);
  }
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(Source))
    return assembly(*Assembly);
  if (const auto *Parallel = dyn_cast<OMPExecutableDirective>(Source))
    return Parallel->hasAssociatedStmt() ? statement(Parallel->getRawStmt())
                                         : make(NodeKind::Block, *Source);
  if (isa<NullStmt>(Source))
    return make(NodeKind::Block, *Source);
  return unknown(*Source);
}

} // namespace cudafix
