#include "Format/Format.h"
#include "Core/Text.h"
#include "Edit/Tokens.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"

using clang::format::FormatStyle;
using clang::tooling::Range;
using clang::tooling::Replacement;
using clang::tooling::Replacements;
using llvm::StringRef;

namespace cudafix {
namespace {

llvm::Expected<FormatStyle> styleOf(StringRef File) {
  llvm::Expected<FormatStyle> Style = clang::format::getStyle(
      "file", File, "none", "", nullptr, /*AllowUnknownOptions=*/true,
      [](const llvm::SMDiagnostic &, void *) {});
  // The file's own line endings stay, whatever the style prefers.
  if (Style)
    Style->LineEnding = FormatStyle::LE_DeriveLF;
  return Style;
}

/// The new text of each edit, without the line breaks at its ends, which would
/// bring the neighbouring lines in.
std::vector<Range> changedRanges(const Rewrite &Change) {
  std::vector<Range> Ranges;
  int Shift = 0;
  for (const auto &[Old, Text] : Change.Edits) {
    StringRef Visible = StringRef(Text).trim();
    if (!Visible.empty())
      Ranges.emplace_back(Old.Begin + Shift + (Visible.data() - Text.data()),
                          Visible.size());
    Shift += static_cast<int>(Text.size() - (Old.End - Old.Begin));
  }
  return Ranges;
}

/// The statements and directives that overlap a changed range, each with the
/// space above it. The formatter would also indent those below them.
std::vector<Range> statementsAround(llvm::ArrayRef<Range> Changed,
                                    StringRef Text) {
  std::vector<Range> Found;
  std::vector<RawToken> Tokens = tokenise(Text);
  unsigned Begin = 0;
  for (llvm::ArrayRef Rest = Tokens; !Rest.empty() && !Changed.empty();) {
    size_t Length = leadingDirective(Rest).size();
    if (Length == 0) {
      for (int Depth = 0; Length < Rest.size();) {
        const RawToken &Next = Rest[Length++];
        Depth += (Next == "(") - (Next == ")");
        if ((Depth <= 0 && (Next == ";" || Next == "{" || Next == "}")) ||
            !leadingDirective(Rest.drop_front(Length)).empty())
          break;
      }
    }
    StringRef Statement = textOf(Rest.take_front(Length));
    Rest = Rest.drop_front(Length);
    unsigned End = Statement.end() - Text.begin();
    while (!Changed.empty() &&
           Changed.front().getOffset() + Changed.front().getLength() <=
               size_t(Statement.begin() - Text.begin()))
      Changed.consume_front();
    if (!Changed.empty() && Changed.front().getOffset() < End)
      // A comment at its end may go on for some lines.
      Found.emplace_back(
          Begin, Text.take_front(Rest.empty()
                                     ? Text.size()
                                     : Rest.front().Text.begin() - Text.begin())
                         .rtrim()
                         .size() -
                     Begin);
    Begin = End;
  }
  return Found;
}

StringRef lineAt(StringRef Text, size_t Offset) {
  return Text.slice(lineStart(Text, Offset), lineEnd(Text, Offset));
}

/// The spaces inside lines that the formatter would change.
std::vector<Replacement> misalignments(const FormatStyle &Style, StringRef Text,
                                       StringRef File) {
  std::vector<Replacement> Found;
  for (const Replacement &Next :
       reformat(Style, Text, Range(0, Text.size()), File))
    if (StringRef Old = Text.substr(Next.getOffset(), Next.getLength());
        !Old.empty() && Old.trim(' ').empty() && Next.getOffset() > 0 &&
        Text[Next.getOffset() - 1] != '\n' &&
        Next.getReplacementText().trim(' ').empty())
      Found.push_back(Next);
  return Found;
}

/// A new line splits a column of aligned assignments or comments. The formatter
/// then wants other spaces in lines that it had accepted.
std::vector<Replacement> realignments(const FormatStyle &Style, StringRef File,
                                      StringRef Original, StringRef Text) {
  std::vector<Replacement> Wanted = misalignments(Style, Text, File);
  if (Wanted.empty())
    return {};
  llvm::StringSet<> NeverAligned;
  for (const Replacement &Each : misalignments(Style, Original, File))
    NeverAligned.insert(lineAt(Original, Each.getOffset()));
  std::erase_if(Wanted, [&](const Replacement &Each) {
    return NeverAligned.contains(lineAt(Text, Each.getOffset()));
  });
  return Wanted;
}

} // namespace

llvm::Expected<bool> hasStyle(StringRef File) {
  llvm::Expected<FormatStyle> Style = styleOf(File);
  if (!Style)
    return Style.takeError();
  return !Style->DisableFormat;
}

std::vector<Edit> formatEdits(const Rewrite &Change, StringRef Original) {
  std::optional<FormatStyle> Style = expectedToOptional(styleOf(Change.File));
  if (!Style)
    return Change.Edits;
  Replacements Made;
  for (const auto &[Old, Text] : Change.Edits)
    cantFail(Made.add({Change.File, Old.Begin, Old.End - Old.Begin, Text}));
  std::string Text = cantFail(applyAllReplacements(Original, Made));
  std::vector<Range> Changed = changedRanges(Change);
  if (Changed.empty())
    return Change.Edits;
  std::vector<Range> Statements = statementsAround(Changed, Text);

  Replacements Layout;
  for (const Replacement &Next : reformat(*Style, Text, Changed, Change.File)) {
    Range Bytes(Next.getOffset(), Next.getLength());
    if (llvm::any_of(Statements,
                     [&](Range Each) { return Each.contains(Bytes); }))
      cantFail(Layout.add(Next));
  }
  Replacements Aligned;
  for (const Replacement &Next :
       realignments(*Style, Change.File, Original,
                    cantFail(applyAllReplacements(Text, Layout))))
    cantFail(Aligned.add(Next));
  std::vector<Edit> Edits;
  for (const Replacement &Next : Made.merge(Layout).merge(Aligned))
    Edits.push_back(
        {{Change.File, Next.getOffset(), Next.getOffset() + Next.getLength()},
         Next.getReplacementText().str()});
  return Edits;
}

std::string sortIncludes(StringRef File, StringRef Text) {
  std::optional<FormatStyle> Style = expectedToOptional(styleOf(File));
  if (!Style || Style->DisableFormat)
    return Text.str();
  return cantFail(applyAllReplacements(
      Text,
      clang::format::sortIncludes(*Style, Text, Range(0, Text.size()), File)));
}

} // namespace cudafix
