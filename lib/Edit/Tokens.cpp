#include "Edit/Tokens.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudafix {
namespace {

const LangOptions &modernCpp() {
  static const LangOptions Language = [] {
    LangOptions Options;
    std::vector<std::string> Includes;
    LangOptions::setLangDefaults(Options, Language::CXX, llvm::Triple(),
                                 Includes, LangStandard::lang_gnucxx20);
    return Options;
  }();
  return Language;
}

std::vector<RawToken> lex(StringRef Text, bool KeepsComments) {
  // The lexer needs a null after the text.
  const std::string Copy = Text.str();
  const char *Start = Copy.c_str();
  Lexer Raw({}, modernCpp(), Start, Start, Start + Copy.size());
  Raw.SetCommentRetentionState(KeepsComments);
  std::vector<RawToken> Tokens;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    StringRef Spelling = Text.take_front(Raw.getBufferLocation() - Start)
                             .take_back(Next.getLength());
    // A token that opens a continued line is lexed with the backslash above.
    if (Next.needsCleaning())
      Spelling = Spelling.ltrim("\\ \t\r\n");
    Tokens.push_back({Next.getKind(), Spelling, Next.isAtStartOfLine()});
  }
  return Tokens;
}

} // namespace

std::vector<RawToken> tokenise(StringRef Text) {
  return lex(Text, /*KeepsComments=*/false);
}

std::string withBlockComments(StringRef Text) {
  std::string Result;
  const char *Done = Text.begin();
  for (const RawToken &Next : lex(Text, /*KeepsComments=*/true)) {
    if (Next.Kind != tok::comment || !Next.Text.starts_with("//"))
      continue;
    SmallVector<StringRef> Pieces;
    Next.Text.drop_front(2).rtrim().split(Pieces, "*/");
    Result.append(Done, Next.Text.begin());
    Result += "/*" + llvm::join(Pieces, "* /") + " */";
    Done = Next.Text.end();
  }
  return StringRef(Result.append(Done, Text.end())).trim().str();
}

StringRef textOf(ArrayRef<RawToken> Tokens) {
  if (Tokens.empty())
    return "";
  const char *Begin = Tokens.front().Text.begin();
  return {Begin, size_t(Tokens.back().Text.end() - Begin)};
}

ArrayRef<RawToken> leadingGroup(ArrayRef<RawToken> Tokens) {
  if (Tokens.empty() || (Tokens.front() != "(" && Tokens.front() != "["))
    return {};
  int Depth = 0;
  for (auto [Index, Next] : llvm::enumerate(Tokens)) {
    Depth += (Next == "(" || Next == "[") - (Next == ")" || Next == "]");
    if (Depth == 0)
      return Tokens.take_front(Index + 1);
  }
  return Tokens;
}

ArrayRef<RawToken> leadingDirective(ArrayRef<RawToken> Tokens) {
  if (Tokens.empty() || Tokens.front().Kind != tok::hash ||
      !Tokens.front().StartsLine)
    return {};
  ArrayRef<RawToken> Rest = Tokens.drop_front().take_until(
      [](const RawToken &Next) { return Next.StartsLine; });
  return Tokens.take_front(Rest.size() + 1);
}

std::vector<DirectiveLine> directivesIn(StringRef Text) {
  std::vector<DirectiveLine> Found;
  std::vector<RawToken> Tokens = tokenise(Text);
  for (ArrayRef Rest = Tokens; !Rest.empty(); Rest = Rest.drop_front())
    if (ArrayRef<RawToken> Line = leadingDirective(Rest); Line.size() > 1)
      Found.push_back({Line[1].Text, Line.drop_front(2), textOf(Line)});
  return Found;
}

} // namespace cudafix
