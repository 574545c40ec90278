#include "Edit/Declarators.h"
#include "Edit/SourceSpan.h"
#include "Edit/Tokens.h"
#include "Frontend/ParsedUnit.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix {
namespace {

/// The first "*", "&" or "(" before the name, or else the name.
SourceLocation declaratorStart(const VarDecl &Variable) {
  SourceLocation Start = Variable.getLocation();
  for (TypeLoc Type = Variable.getTypeSourceInfo()->getTypeLoc(); Type;
       Type = Type.getNextTypeLoc())
    if (Type.getAs<PointerTypeLoc>() || Type.getAs<ReferenceTypeLoc>() ||
        Type.getAs<ParenTypeLoc>() || Type.getAs<MemberPointerTypeLoc>())
      Start = Type.getLocalSourceRange().getBegin();
  return Start;
}

/// The "," or ";" that ends the declarator.
SourceLocation declaratorEnd(const ParsedUnit &Unit, const VarDecl &Variable) {
  const SourceManager &Sources = Unit.sources();
  SourceLocation Last =
      Sources.getExpansionRange(Variable.getEndLoc()).getEnd();
  int Depth = 0;
  while (std::optional<Token> Next =
             Lexer::findNextToken(Last, Sources, Unit.Context.getLangOpts())) {
    Last = Next->getLocation();
    Depth += Next->is(tok::l_paren) - Next->is(tok::r_paren);
    if (Next->is(tok::eof) ||
        (Depth <= 0 && Next->isOneOf(tok::comma, tok::semi)))
      break;
  }
  return Last;
}

std::optional<Declarator> split(const ParsedUnit &Unit, const VarDecl &Variable,
                                const StatementText &Text) {
  SourceLocation Start = declaratorStart(Variable);
  if (Start.isMacroID() || Variable.getLocation().isMacroID())
    return std::nullopt;
  const SourceManager &Sources = Unit.sources();
  StringRef File = Text.file();
  unsigned Begin = Sources.getFileOffset(Start);
  unsigned Name = Sources.getFileOffset(Variable.getLocation());
  unsigned NameEnd = Name + Variable.getName().size();
  unsigned End = Sources.getFileOffset(declaratorEnd(Unit, Variable));
  Span Type =
      reportSpan(Unit, Variable.getTypeSourceInfo()->getTypeLoc().getEndLoc());
  unsigned SuffixEnd = std::max(NameEnd, Type.End);

  std::vector<RawToken> Rest = tokenise(File.slice(SuffixEnd, End));
  bool HasEquals = !Rest.empty() && Rest.front() == "=";
  End = Rest.empty() ? SuffixEnd : Rest.back().Text.end() - File.begin();
  return Declarator{&Variable,
                    {Text.span().File, Begin, End},
                    File.slice(Begin, Name),
                    File.slice(NameEnd, SuffixEnd),
                    textOf(ArrayRef(Rest).drop_front(HasEquals)),
                    HasEquals};
}

} // namespace

std::optional<Declaration> splitDeclaration(const ParsedUnit &Unit,
                                            const DeclStmt &Statement) {
  std::optional<StatementText> Text = statementText(Unit, Statement);
  if (!Text || Statement.getEndLoc().isMacroID())
    return std::nullopt;
  Declaration Result{*Text};
  for (const Decl *Declared : Statement.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable || !Variable->getIdentifier())
      return std::nullopt;
    std::optional<Declarator> Part = split(Unit, *Variable, *Text);
    if (!Part)
      return std::nullopt;
    Result.Variables.push_back(*Part);
  }
  Result.Specifiers = withBlockComments(Text->file().slice(
      Text->span().Begin, Result.Variables.front().Bytes.Begin));
  return Result;
}

} // namespace cudafix
