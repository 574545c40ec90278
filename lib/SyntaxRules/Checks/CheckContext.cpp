#include "SyntaxRules/Checks/CheckContext.h"
#include "Edit/SourceSpan.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// The macro whose use in the file gives rise to the token.
StringRef outerMacro(const ParsedUnit &Unit, SourceLocation Token) {
  return Lexer::getSourceText(
      CharSourceRange::getTokenRange(Unit.sources().getExpansionLoc(Token)),
      Unit.sources(), Unit.Context.getLangOpts());
}

bool isInStatementPlace(const Stmt *Parent, const Stmt *Node) {
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return For->getBody() == Node;
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return If->getInit() != Node;
  return !isa<Expr, ReturnStmt, SwitchStmt>(Parent);
}

} // namespace

llvm::Expected<CheckSite> CheckContext::siteOf(const Stmt *Node) const {
  const ParsedUnit &Unit = Code.Unit;
  std::optional<Span> Bytes = editableSpan(Unit, Node->getSourceRange());
  if (SourceLocation Last = Node->getEndLoc(); Last.isMacroID()) {
    std::string Macro = "the macro '" + outerMacro(Unit, Last).str() + "'";
    if (isStringified(Unit, Last))
      return llvm::createStringError(Macro + " also makes a string of it");
    if (!Bytes)
      return llvm::createStringError("it is written in the body of " + Macro);
    if (Code.Inactive.redefines(outerMacro(Unit, Last)))
      return llvm::createStringError(
          Macro + " is defined differently in another configuration");
  }
  if (!Bytes)
    return llvm::createStringError("a macro writes a part of it");

  CheckSite Site{*Bytes};
  const Stmt *Parent = Code.parent(Node);
  if (isa<FullExpr>(Parent))
    Parent = Code.parent(Node = Parent);
  if (!isInStatementPlace(Parent, Node))
    return Site;
  Site.Statement = StatementText::of(Unit, *Node);
  if (!Site.Statement) {
    // In a macro's argument, only a whole block shows what a statement is.
    if (isa<CompoundStmt>(Parent) &&
        editableSpan(Unit, Parent->getBeginLoc()).has_value())
      Site.Room = CheckShape::Statement;
    return Site;
  }
  Site.Room = CheckShape::Block;
  const Stmt *Outer = Parent;
  while (isa<SwitchCase, LabelStmt>(Outer))
    Outer = Code.parent(Outer);
  StringRef Before = Site.Statement->file().take_front(Bytes->Begin).rtrim();
  StringRef LineAbove = Before.substr(Before.rfind('\n') + 1).ltrim();
  // An OpenMP directive governs the one statement below it.
  if (!isa<CompoundStmt>(Outer) ||
      (LineAbove.starts_with("#") && LineAbove.contains("pragma omp")))
    Site.Governor = Parent;
  return Site;
}

Finding CheckContext::describe(const Stmt *Node, std::string Message,
                               const Tolerance &Limit) const {
  Finding Found{"", reportSpan(Code.Unit, Node->getSourceRange()),
                std::move(Message)};
  Span Evidence = Limit.Evidence
                      ? reportSpan(Code.Unit, Limit.Evidence->getSourceRange())
                      : Found.Where;
  if (Limit.Check == Tolerance::Warn)
    Found.Notes.push_back({Evidence, "the check only warns: " + Limit.Reason});
  if (Limit.Check == Tolerance::Leave) {
    Found.Declined = Limit.Reason;
    if (Limit.Evidence)
      Found.Notes.push_back({Evidence, "the program does so here"});
  }
  return Found;
}

} // namespace cudafix::syntax
