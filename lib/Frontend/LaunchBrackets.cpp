#include "Frontend/LaunchBrackets.h"
#include "clang/Lex/Lexer.h"

using llvm::StringRef;

namespace cudafix {
namespace {

/// The run of Bracket characters and blanks at the start of Text.
StringRef bracketRun(StringRef Text, char Bracket) {
  return Text
      .take_while([&](char C) { return C == Bracket || C == ' ' || C == '\t'; })
      .rtrim();
}

} // namespace

std::optional<std::string> joinLaunchBrackets(StringRef Text) {
  clang::LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
  Options.LineComment = Options.RawStringLiterals = true;
  clang::Lexer Lexer({}, Options, Text.begin(), Text.begin(), Text.end());
  std::optional<std::string> Joined;
  // The brackets keep to the side of the kernel's name and of its arguments.
  auto Join = [&](StringRef Run) {
    if (!Run.contains(' ') && !Run.contains('\t'))
      return;
    if (!Joined)
      Joined = Text.str();
    auto Begin = Joined->begin() + (Run.begin() - Text.begin());
    std::partition(Begin, Begin + Run.size(), [&](char C) {
      return Run.front() == '<' ? C == '<' : C != '>';
    });
  };

  bool InLaunch = false, AfterOperator = false;
  const char *RunEnd = Text.begin();
  clang::Token Token;
  for (Lexer.LexFromRawLexer(Token); Token.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Token)) {
    const char *Start = Lexer.getBufferLocation() - Token.getLength();
    StringRef Rest(Start, Text.end() - Start);
    if (Start >= RunEnd && (*Start == '<' || *Start == '>')) {
      StringRef Run = bracketRun(Rest, *Start);
      RunEnd = Run.end();
      bool Opens = !AfterOperator && Run.count('<') == 3;
      bool Closes = InLaunch && Run.count('>') == 3;
      if (Opens || Closes) {
        Join(Run);
        InLaunch = Opens;
      }
    }
    AfterOperator = Token.is(clang::tok::raw_identifier) &&
                    Token.getRawIdentifier() == "operator";
  }
  return Joined;
}

} // namespace cudafix
