#include "SyntaxRules/PragmasAbove.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// The last token of the statement, brace or label before Node.
SourceLocation tokenBefore(const Outline &Code, const Stmt *Node) {
  const Stmt *Parent = Code.parent(Node);
  if (isa<AttributedStmt>(Parent))
    return tokenBefore(Code, Parent);
  const auto *Block = dyn_cast<CompoundStmt>(Parent);
  if (!Block)
    return Parent->getBeginLoc();
  const auto *Own = llvm::partition_point(Block->body(), [&](const Stmt *Next) {
    return Code.position(Next) < Code.position(Node);
  });
  return Own == Block->body_begin() ? Block->getLBracLoc()
                                    : (*std::prev(Own))->getEndLoc();
}

StringRef textAbove(const Outline &Code, const Stmt *Node) {
  const SourceManager &Sources = Code.Unit.sources();
  const LangOptions &Language = Code.Unit.Context.getLangOpts();
  SourceLocation Before =
      Sources.getExpansionRange(tokenBefore(Code, Node)).getEnd();
  CharSourceRange Gap = CharSourceRange::getCharRange(
      Lexer::getLocForEndOfToken(Before, 0, Sources, Language),
      Sources.getExpansionLoc(Node->getBeginLoc()));
  return Lexer::getSourceText(Gap, Sources, Language);
}

} // namespace

std::vector<Pragma> pragmasAbove(const Outline &Code, const Stmt *Node) {
  return pragmasIn(textAbove(Code, Node), Code.Macros);
}

std::optional<unsigned> leadOf(const Outline &Code, const Stmt *Node) {
  const SourceManager &Sources = Code.Unit.sources();
  unsigned Begin =
      Sources.getFileOffset(Sources.getExpansionLoc(Node->getBeginLoc()));
  StringRef Above = textAbove(Code, Node);
  std::vector<Pragma> Pragmas = pragmasIn(Above, Code.Macros);
  if (Pragmas.empty())
    return Begin;

  const char *Lead = Pragmas.front().Text.begin();
  std::vector<DirectiveLine> Directives = directivesIn(Above);
  unsigned Depth = 0;
  for (const DirectiveLine &Next : llvm::reverse(Directives)) {
    if (Depth == 0 && Next.Text.begin() < Lead)
      break;
    if (Depth == 0 && (Next.opensConditional() || Next.Name.starts_with("el")))
      return std::nullopt;
    Depth = Depth + (Next.Name == "endif") - Next.opensConditional();
    Lead = std::min(Lead, Next.Text.begin());
  }
  if (Depth != 0)
    return std::nullopt;
  return Begin - (Above.end() - Lead);
}

} // namespace cudafix::syntax
