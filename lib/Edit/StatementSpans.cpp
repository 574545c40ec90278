#include "Edit/StatementSpans.h"
#include "Edit/SourceSpan.h"
#include "Frontend/ParsedUnit.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix {
namespace {

/// The last token before Body in the statement that governs it.
SourceLocation headerEnd(const Stmt &Parent, const Stmt &Body) {
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return If->getElse() == &Body ? If->getElseLoc() : If->getRParenLoc();
  if (const auto *For = dyn_cast<ForStmt>(&Parent))
    return For->getRParenLoc();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(&Parent))
    return For->getRParenLoc();
  if (const auto *While = dyn_cast<WhileStmt>(&Parent))
    return While->getRParenLoc();
  if (const auto *Do = dyn_cast<DoStmt>(&Parent))
    return Do->getDoLoc();
  return {};
}

} // namespace

std::optional<StatementText> statementText(const ParsedUnit &Unit,
                                           const Stmt &Statement) {
  const SourceManager &Sources = Unit.sources();
  std::optional<Span> Bytes = editableSpan(Unit, Statement.getSourceRange());
  SourceLocation Begin = Sources.getExpansionLoc(Statement.getBeginLoc());
  if (!Bytes)
    return std::nullopt;
  SourceLocation End =
      Sources.getExpansionRange(Statement.getEndLoc()).getEnd();
  if (Bytes->Begin != Sources.getFileOffset(Begin)) {
    // A launch in a macro's argument, as in PyTorch's dispatch, may have its
    // semicolon there too.
    if (const auto *Value = dyn_cast<Expr>(&Statement);
        !Value || !isa<CUDAKernelCallExpr>(Value->IgnoreImplicit()))
      return std::nullopt;
    End = Sources.getFileLoc(Statement.getEndLoc());
  }

  if (isa<Expr>(Statement)) {
    std::optional<Token> Next =
        Lexer::findNextToken(End, Sources, Unit.Context.getLangOpts());
    if (!Next || Next->isNot(tok::semi))
      return std::nullopt;
    Bytes->End = Sources.getFileOffset(Next->getEndLoc());
  }
  return StatementText(*Bytes, Sources.getBufferData(Sources.getFileID(Begin)));
}

std::optional<StatementText> wholeStatement(const ParsedUnit &Unit,
                                            const Stmt &Statement) {
  std::optional<StatementText> Text = statementText(Unit, Statement);
  if (!Text || isa<Expr>(Statement))
    return Text;
  const SourceManager &Sources = Unit.sources();
  std::optional<Token> Next = Lexer::findNextToken(
      Sources.getExpansionRange(Statement.getEndLoc()).getEnd(), Sources,
      Unit.Context.getLangOpts());
  Span Bytes = Text->span();
  if (Next && Next->is(tok::semi))
    Bytes.End = Sources.getFileOffset(Next->getEndLoc());
  return StatementText(Bytes, Text->file());
}

BodyHead headOf(const ParsedUnit &Unit, const Stmt &Parent, const Stmt &Body) {
  const auto *If = dyn_cast<IfStmt>(&Parent);
  bool IsElse = If && If->getElse() == &Body;
  BodyHead Head{
      reportSpan(Unit, IsElse ? If->getElseLoc() : Parent.getBeginLoc()).Begin};
  if (std::optional<Span> Last = editableSpan(Unit, headerEnd(Parent, Body)))
    Head.End = Last->End;
  return Head;
}

} // namespace cudafix
