#include "Report/Excerpt.h"
#include "Report/Style.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace cudafix {
namespace {

/// Whole lines, before and after the edits that touch them.
struct Change {
  Span Lines;
  std::string After;
};

size_t widthOf(llvm::StringRef Shown) {
  return std::max(0, llvm::sys::unicode::columnWidthUTF8(Shown));
}

std::vector<Change> changedLines(const Fix &Repair, Sources &Text) {
  // Insertions at one place keep their order.
  std::multimap<Span, llvm::StringRef> Edits;
  for (const Edit &Each : Repair.Edits)
    Edits.emplace(Each.Range, Each.Text);
  std::vector<Change> Changes;
  for (auto Next = Edits.begin(); Next != Edits.end();) {
    Change Made{Text.wholeLines(Next->first), ""};
    llvm::StringRef Whole = Text.text(Made.Lines.File);
    unsigned Copied = Made.Lines.Begin;
    for (; Next != Edits.end() && Next->first.File == Made.Lines.File &&
           Next->first.Begin <= Made.Lines.End;
         ++Next) {
      Made.After +=
          Whole.slice(Copied, Next->first.Begin).str() + Next->second.str();
      Copied = Next->first.End;
      Made.Lines.End = Text.wholeLines(Next->first).End;
    }
    Made.After += Whole.slice(Copied, Made.Lines.End);
    Changes.push_back(std::move(Made));
  }
  return Changes;
}

void printChange(const Change &Made, Sources &Text, llvm::raw_ostream &OS) {
  std::string OldText = printable(Text.text(Made.Lines));
  std::string NewText = printable(Made.After);
  auto Old = llvm::to_vector(llvm::split(OldText, '\n'));
  auto New = llvm::to_vector(llvm::split(NewText, '\n'));
  unsigned Line = Text.position(Made.Lines).Line;
  auto PrintKept = [&](llvm::ArrayRef<llvm::StringRef> Lines) {
    for (llvm::StringRef Each : Lines)
      OS << llvm::formatv("{0,5} | {1}\n", Line++, Each);
  };
  llvm::ArrayRef<llvm::StringRef> Removed = Old, Added = New;
  size_t Head = std::ranges::mismatch(Removed, Added).in1 - Removed.begin();
  Removed = Removed.drop_front(Head);
  Added = Added.drop_front(Head);
  size_t Tail = std::mismatch(Removed.rbegin(), Removed.rend(), Added.rbegin(),
                              Added.rend())
                    .first -
                Removed.rbegin();
  PrintKept(llvm::ArrayRef(Old).take_front(Head));
  for (llvm::StringRef Each : Removed.drop_back(Tail))
    OS << styled(Style::Removed, llvm::formatv("{0,5} - {1}", Line++, Each))
       << '\n';
  for (llvm::StringRef Each : Added.drop_back(Tail))
    OS << styled(Style::Added, "      + " + Each) << '\n';
  PrintKept(Removed.take_back(Tail));
}

} // namespace

void printExcerpt(const Span &Where, Sources &Text, llvm::raw_ostream &OS) {
  // Generated code can hold a whole table on one line.
  constexpr size_t Reach = 120;
  Span Line = Text.wholeLines({Where.File, Where.Begin, Where.Begin});
  if (Text.text(Line).empty())
    return;
  llvm::StringRef Whole = Text.text(Where.File);
  unsigned End = std::clamp(Where.End, Where.Begin, Line.End);
  std::string Before =
      printable(Whole.slice(Line.Begin, Where.Begin).take_back(Reach));
  std::string Marked =
      printable(Whole.slice(Where.Begin, End).take_front(Reach));
  std::string Rest =
      printable(Whole.slice(Where.Begin, Line.End).take_front(2 * Reach));
  OS << llvm::formatv("{0,5} | ", Text.position(Where).Line) << Before << Rest
     << "\n      | ";
  std::string Underline(std::max<size_t>(widthOf(Marked), 1) - 1, '~');
  OS.indent(widthOf(Before)) << styled(Style::Good, "^" + Underline) << '\n';
}

void printPreview(const Fix &Repair, llvm::StringRef Home, size_t MaxPlaces,
                  Sources &Text, llvm::raw_ostream &OS) {
  std::vector<Change> Changes = changedLines(Repair, Text);
  llvm::StringRef Named = Home;
  for (const Change &Made : llvm::ArrayRef(Changes).take_front(MaxPlaces)) {
    if (Made.Lines.File != Named)
      OS << "      | in " << printable(Text.path(Made.Lines.File)) << '\n';
    Named = Made.Lines.File;
    printChange(Made, Text, OS);
  }
  if (Changes.size() > MaxPlaces)
    OS << "      | and " << counted(Changes.size() - MaxPlaces, "more place")
       << '\n';
}

} // namespace cudafix
