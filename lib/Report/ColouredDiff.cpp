// Colours a unified diff. Without colour its bytes pass through untouched.
#include "Report/Report.h"
#include "Report/Style.h"
#include "llvm/ADT/StringExtras.h"

namespace cudafix {

static std::optional<Style> styleOfLine(llvm::StringRef Line) {
  for (llvm::StringRef Header : {"diff ", "--- ", "+++ ", "new file "})
    if (Line.starts_with(Header))
      return Style::Strong;
  if (Line.starts_with("@@"))
    return Style::Note;
  if (Line.starts_with("+"))
    return Style::Added;
  if (Line.starts_with("-"))
    return Style::Removed;
  return std::nullopt;
}

void printDiff(llvm::StringRef Diff, llvm::raw_ostream &OS) {
  if (!OS.colors_enabled() || Diff.empty()) {
    OS << Diff;
    return;
  }
  Diff.consume_back("\n");
  for (llvm::StringRef Line : llvm::split(Diff, '\n')) {
    if (std::optional<Style> Look = styleOfLine(Line))
      OS << styled(*Look, Line) << '\n';
    else
      OS << printable(Line) << '\n';
  }
}

} // namespace cudafix
