// Colours, and users' bytes made harmless to a terminal.
#ifndef CUDAFIX_REPORT_STYLE_H
#define CUDAFIX_REPORT_STYLE_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

enum class Style { Strong, Warning, Error, Note, Good, Added, Removed };

/// Valid UTF-8 with tabs expanded and no control character but the newline.
std::string printable(llvm::StringRef Bytes);

struct Styled {
  Style Look;
  std::string Text;
};
inline Styled styled(Style Look, const llvm::Twine &Text) {
  return {Look, printable(Text.str())};
}
/// Plain unless OS.colors_enabled().
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Styled &Piece);

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace cudafix

#endif
