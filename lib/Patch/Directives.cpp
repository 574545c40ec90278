#include "Patch/Directives.h"
#include "Core/Text.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

bool endsLine(StringRef Rest) {
  return Rest.empty() || Rest.front() == '\n' ||
         (Rest.front() == '\r' && !Rest.starts_with("\r\n"));
}

bool skipSplice(StringRef &Rest) {
  return Rest.consume_front("\\\n") || Rest.consume_front("\\\r\n") ||
         Rest.consume_front("\\\r");
}

void skipPast(StringRef &Rest, StringRef Closer) {
  Rest = Rest.substr(Rest.find(Closer)).substr(Closer.size());
}

bool skipComment(StringRef &Rest) {
  if (Rest.consume_front("/*")) {
    skipPast(Rest, "*/");
    return true;
  }
  if (!Rest.consume_front("//"))
    return false;
  while (!endsLine(Rest))
    if (!skipSplice(Rest))
      Rest = Rest.drop_front();
  return true;
}

/// An unclosed quote, as in an #error's prose, ends with its line.
void skipQuoted(StringRef &Rest) {
  StringRef Quote = Rest.take_front();
  Rest = Rest.drop_front();
  while (!endsLine(Rest) && !Rest.consume_front(Quote))
    if (!skipSplice(Rest))
      Rest = Rest.substr(Rest.front() == '\\' ? 2 : 1);
}

/// A word, a number, a literal or else one character.
StringRef takeToken(StringRef &Rest) {
  StringRef Start = Rest;
  char First = Rest.front();
  if (First == '"' || First == '\'') {
    skipQuoted(Rest);
  } else if (isIdentifierCharacter(First)) {
    StringRef Word = Rest.take_while([&](char C) {
      return isIdentifierCharacter(C) || (C == '\'' && llvm::isDigit(First));
    });
    Rest = Rest.drop_front(Word.size());
    if (llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, Word) &&
        Rest.consume_front("\""))
      skipPast(Rest, (")" + Rest.split('(').first + "\"").str());
  } else {
    Rest = Rest.drop_front();
  }
  return Start.drop_back(Rest.size());
}

/// One line as the preprocessor sees it. Adds the braces that it leaves open.
std::string takeLogicalLine(StringRef &Rest, int &Braces) {
  std::string Line;
  while (!endsLine(Rest)) {
    if (skipComment(Rest))
      Line += ' ';
    else if (!skipSplice(Rest)) {
      StringRef Token = takeToken(Rest);
      Braces += (Token == "{") - (Token == "}");
      Line += Token;
    }
  }
  Rest = Rest.substr(1);
  return Line;
}

} // namespace

DirectiveOutline scanDirectives(StringRef Text) {
  DirectiveOutline Found{
      {}, textStart(Text), static_cast<unsigned>(Text.size())};
  bool InHeading = true;
  int Braces = 0;
  for (StringRef Rest = Text.drop_front(textStart(Text)); !Rest.empty();) {
    unsigned Begin = Text.size() - Rest.size();
    int Opened = 0;
    std::string Logical = takeLogicalLine(Rest, Opened);
    unsigned End = Text.size() - Rest.size();
    StringRef Line = StringRef(Logical).trim();
    if (Line.consume_front("#")) {
      if (InHeading)
        Found.AfterHeading = Begin;
      StringRef Keyword = Line.ltrim().take_while(isIdentifierCharacter);
      StringRef Argument = Line.ltrim().drop_front(Keyword.size()).ltrim();
      Found.Directives.push_back(
          {Keyword.str(), Argument.str(), End, Braces == 0});
      InHeading = false;
    } else if (!Line.empty()) {
      Found.FirstCode = std::min(Found.FirstCode, Begin);
      Braces += Opened;
      InHeading = false;
    } else if (InHeading && Text.slice(Begin, End).trim().empty()) {
      // A comment with no blank line below it belongs to the code there.
      Found.AfterHeading = End;
    }
  }
  return Found;
}

} // namespace cudafix
