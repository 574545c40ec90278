#include "Edit/Layout.h"
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Frontend/ParsedUnit.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix {
namespace {

/// The end of Offset's line, if only a comment lies between.
std::optional<size_t> endOfQuietLine(StringRef File, size_t Offset) {
  StringRef Rest = File.slice(Offset, File.find_first_of("\r\n", Offset));
  StringRef Tail = Rest.trim();
  bool OneBlockComment =
      Tail.starts_with("/*") && Tail.find("*/", 2) == Tail.size() - 2;
  if (Tail.empty() || OneBlockComment ||
      (Tail.starts_with("//") && !Tail.ends_with("\\")))
    return Offset + Rest.size();
  return std::nullopt;
}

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

std::optional<StatementText> StatementText::of(const ParsedUnit &Unit,
                                               const Stmt &Statement) {
  const SourceManager &Sources = Unit.sources();
  std::optional<Span> Bytes = editableSpan(Unit, Statement.getSourceRange());
  SourceLocation Begin = Sources.getExpansionLoc(Statement.getBeginLoc());
  if (!Bytes || Bytes->Begin != Sources.getFileOffset(Begin))
    return std::nullopt;

  if (isa<Expr>(Statement)) {
    std::optional<Token> Next = Lexer::findNextToken(
        Sources.getExpansionRange(Statement.getEndLoc()).getEnd(), Sources,
        Unit.Context.getLangOpts());
    if (!Next || Next->isNot(tok::semi))
      return std::nullopt;
    Bytes->End = Sources.getFileOffset(Next->getEndLoc());
  }
  return StatementText(*Bytes, Sources.getBufferData(Sources.getFileID(Begin)),
                       Statement);
}

bool StatementText::beginsLine() const {
  return lineStart(File, Bytes.Begin) +
             indentationAt(File, Bytes.Begin).size() ==
         Bytes.Begin;
}

Edit StatementText::insertAt(size_t Offset, std::string Text) const {
  auto At = static_cast<unsigned>(Offset);
  return {{Bytes.File, At, At}, std::move(Text)};
}

std::string StatementText::separator() const {
  return beginsLine() ? "\n" + indentationAt(File, Bytes.Begin).str() : " ";
}

Edit StatementText::prepend(StringRef Statement) const {
  size_t OwnLine = lineStart(File, Bytes.Begin);
  size_t Top = OwnLine;
  for (size_t Line = OwnLine; beginsLine() && Line > textStart(File);) {
    size_t Above = lineStart(File, Line - 1);
    StringRef Text = File.slice(Above, Line).trim();
    if (Text.consume_front("#") && Text.ltrim().starts_with("pragma"))
      Top = Above;
    else if (!Text.empty() && !Text.starts_with("//"))
      break;
    Line = Above;
  }
  if (Top == OwnLine)
    return insertAt(Bytes.Begin, Statement.str() + separator());
  return insertAt(Top,
                  (indentationAt(File, Bytes.Begin) + Statement + "\n").str());
}

Edit StatementText::append(StringRef Statement) const {
  std::optional<size_t> End = endOfQuietLine(File, Bytes.End);
  if (End && beginsLine())
    return insertAt(*End, separator() + Statement.str());
  return insertAt(Bytes.End, " " + Statement.str());
}

std::vector<Edit> StatementText::enclose(const ParsedUnit &Unit,
                                         const Stmt &Parent, StringRef Before,
                                         StringRef After) const {
  std::optional<Span> Header = editableSpan(Unit, headerEnd(Parent, *Node));
  std::optional<size_t> End = endOfQuietLine(File, Bytes.End);
  bool OnOwnLines = Header && End && beginsLine() &&
                    !File.slice(Header->End, Bytes.Begin).contains('#');
  std::string Gap = OnOwnLines ? separator() : " ";
  std::string First = Before.empty() ? "" : Before.str() + Gap;
  std::string Last = After.empty() ? "" : Gap + After.str();
  if (!OnOwnLines)
    return {insertAt(Bytes.Begin, "{ " + First),
            insertAt(Bytes.End, Last + " }")};

  SourceLocation Keyword = Parent.getBeginLoc();
  if (const auto *If = dyn_cast<IfStmt>(&Parent); If && If->getElse() == Node)
    Keyword = If->getElseLoc();
  StringRef Outer = indentationAt(File, reportSpan(Unit, Keyword).Begin);
  std::vector<Edit> Edits = {insertAfter(*Header, " {"),
                             insertAt(*End, Last + "\n" + Outer.str() + "}")};
  if (!First.empty())
    Edits.push_back(insertAt(Bytes.Begin, First));
  return Edits;
}

} // namespace cudafix
