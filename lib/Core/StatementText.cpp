#include "Core/StatementText.h"
#include "Core/Text.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

/// Whether a trimmed line, or the rest of one, is a single whole comment.
bool isComment(StringRef Line) {
  if (Line.starts_with("/*"))
    return Line.find("*/", 2) == Line.size() - 2;
  return Line.starts_with("//") && !Line.ends_with("\\") &&
         !Line.contains("*/");
}

/// The start of the line above Line, with those that backslashes join to it.
unsigned lineAbove(StringRef File, unsigned Line) {
  do
    Line = lineStart(File, Line - 1);
  while (File.take_front(Line).rtrim("\r\n").ends_with("\\"));
  return Line;
}

/// Whether the file's branches and loops mostly open on a line of their own.
bool putsBracesBelow(StringRef File) {
  int Balance = 0;
  bool FollowsHead = false;
  for (StringRef Line : linesOf(File)) {
    Line = Line.trim();
    bool IsHead = llvm::is_contained({"if", "for", "while"},
                                     Line.take_while(isIdentifierCharacter));
    Balance += (FollowsHead && Line == "{") - (IsHead && Line.ends_with("{"));
    FollowsHead = IsHead;
  }
  return Balance > 0;
}

bool needsOwnLines(StatementText::Lines New) {
  return llvm::any_of(New, [](StringRef Line) { return Line.contains("//"); });
}

} // namespace

bool StatementText::beginsLine() const {
  return lineStart(File, Bytes.Begin) +
             indentationAt(File, Bytes.Begin).size() ==
         Bytes.Begin;
}

std::optional<unsigned> StatementText::quietEnd() const {
  unsigned End = lineEnd(File, Bytes.End);
  StringRef Rest = File.slice(Bytes.End, End).trim();
  return Rest.empty() || isComment(Rest) ? std::optional(End) : std::nullopt;
}

StringRef StatementText::trailingComment() const {
  StringRef Rest = File.slice(Bytes.End, lineEnd(File, Bytes.End));
  return Rest.ltrim().starts_with("//") ? Rest : "";
}

unsigned StatementText::top() const {
  unsigned Top = lineStart(File, Bytes.Begin);
  // A pragma may stand in an #if of its own, as OpenMP's often do.
  unsigned OpenGroups = 0;
  bool SawPragma = false;
  for (unsigned Line = Top; Line > textStart(File);) {
    unsigned Below = std::exchange(Line, lineAbove(File, Line));
    StringRef Text = File.slice(Line, Below).trim();
    StringRef Directive = Text.starts_with("#") ? Text.substr(1).ltrim() : "";
    // What looks like a directive may be the last line of a comment.
    if (Directive.find("*/") < Directive.find("/*"))
      break;
    if (Directive.starts_with("pragma"))
      SawPragma = true;
    else if (Directive.starts_with("endif"))
      ++OpenGroups;
    else if (OpenGroups && Directive.starts_with("if"))
      --OpenGroups;
    else if (!Text.empty() && !isComment(Text) &&
             !(OpenGroups && Directive.starts_with("el")))
      break;
    if (!OpenGroups &&
        (std::exchange(SawPragma, false) || (isComment(Text) && Below == Top)))
      Top = Line;
  }
  return Top;
}

Edit StatementText::insertAt(unsigned Offset, std::string Text) const {
  return {{Bytes.File, Offset, Offset}, std::move(Text)};
}

std::string StatementText::separator() const { return separatorFor({}); }

std::string StatementText::separatorFor(Lines New) const {
  return beginsLine() || needsOwnLines(New)
             ? "\n" + indentationAt(File, Bytes.Begin).str()
             : " ";
}

Edit StatementText::prepend(Lines New) const {
  return prepend(New, Bytes.Begin);
}

Edit StatementText::prepend(Lines New, unsigned Lead) const {
  StatementText Whole({Bytes.File, Lead, Bytes.End}, File);
  std::string Gap = separatorFor(New), Text = llvm::join(New, Gap);
  if (!Whole.beginsLine())
    return insertAt(Lead, Text + Gap);
  return insertAt(Whole.top(),
                  indentationAt(File, Bytes.Begin).str() + Text + "\n");
}

Edit StatementText::append(Lines New) const {
  std::optional<unsigned> End = beginsLine() ? quietEnd() : std::nullopt;
  std::string Gap = End ? separator() : " ";
  return insertAt(End.value_or(Bytes.End), Gap + llvm::join(New, Gap));
}

std::vector<Edit> StatementText::enclose(const BodyHead &Head, Lines Before,
                                         Lines After) const {
  std::optional<unsigned> End = quietEnd();
  bool OnOwnLines = Head.End && End && beginsLine() &&
                    !File.slice(*Head.End, Bytes.Begin).contains('#');
  std::string OuterBreak = "\n" + indentationAt(File, Head.Begin).str();
  bool Breaks = OnOwnLines || needsOwnLines(Before);
  std::string Gap = OnOwnLines ? separator()
                    : Breaks   ? OuterBreak + indentUnit(File)
                               : " ";
  std::string First = Before.empty() ? "" : llvm::join(Before, Gap) + Gap;
  std::string Last = (After.empty() ? "" : Gap + llvm::join(After, Gap)) +
                     (Breaks ? OuterBreak : " ") + "}";
  if (!OnOwnLines)
    return {insertAt(Bytes.Begin, "{" + Gap + First),
            insertAt(Bytes.End, Last)};
  std::vector<Edit> Edits = {
      insertAt(*Head.End, putsBracesBelow(File) ? OuterBreak + "{" : " {"),
      insertAt(*End, Last)};
  if (!First.empty())
    Edits.push_back(insertAt(Bytes.Begin, First));
  return Edits;
}

Edit StatementText::remove() const {
  if (!beginsLine() ||
      !File.slice(Bytes.End, lineEnd(File, Bytes.End)).trim().empty())
    return {Bytes, ""};
  return {{Bytes.File, lineStart(File, Bytes.Begin),
           nextLineStart(File, Bytes.End)},
          ""};
}

} // namespace cudafix
