#include "Report/Style.h"
#include "Report/Sources.h"

namespace cudafix {

std::string printable(llvm::StringRef Bytes) {
  constexpr unsigned TabWidth = 4;
  std::string Shown;
  for (unsigned char Byte : validText(Bytes)) {
    if (Byte == '\t')
      Shown.append(TabWidth, ' ');
    else if (Byte == '\n' || (Byte >= ' ' && Byte != 0x7F))
      Shown += Byte;
    else if (Byte != '\r')
      Shown += '?';
  }
  return Shown;
}

static llvm::raw_ostream::Colors colourOf(Style Look) {
  switch (Look) {
  case Style::Strong:
    return llvm::raw_ostream::SAVEDCOLOR;
  case Style::Warning:
    return llvm::raw_ostream::MAGENTA;
  case Style::Error:
  case Style::Removed:
    return llvm::raw_ostream::RED;
  case Style::Note:
    return llvm::raw_ostream::CYAN;
  case Style::Good:
  case Style::Added:
    return llvm::raw_ostream::GREEN;
  }
  llvm_unreachable("every style has a colour");
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Styled &Piece) {
  bool Bold = Piece.Look != Style::Added && Piece.Look != Style::Removed;
  OS.changeColor(colourOf(Piece.Look), Bold) << Piece.Text;
  return OS.resetColor();
}

std::string counted(size_t Count, llvm::StringRef Noun) {
  return (llvm::Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace cudafix
