#include "Report/Sources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace cudafix {

std::string validText(llvm::StringRef Bytes) {
  return llvm::json::fixUTF8(Bytes);
}

const Sources::Lines &Sources::lines(llvm::StringRef File) {
  if (auto Found = Known.find(File); Found != Known.end())
    return Found->second;
  llvm::StringRef Text =
      llvm::expectedToOptional(Files.original(File)).value_or("");
  return Known.try_emplace(File, Lines{Text, LineTable(Text)}).first->second;
}

std::string Sources::path(llvm::StringRef File) const {
  File.consume_front(Folder);
  return File.str();
}

llvm::StringRef Sources::text(llvm::StringRef File) { return lines(File).Text; }

Position Sources::position(llvm::StringRef File, unsigned Offset) {
  const LineTable &Table = lines(File).Table;
  Position At = Table.position(Offset);
  std::string Before = validText(Table.line(At.Line).take_front(At.Column - 1));
  At.Column = 1 + llvm::count_if(
                      Before, [](char Byte) { return (Byte & 0xC0) != 0x80; });
  return At;
}

Span Sources::wholeLines(const Span &Where) {
  llvm::StringRef Text = text(Where.File);
  return {Where.File, std::min(lineStart(Text, Where.Begin), Where.Begin),
          std::max(lineEnd(Text, Where.End), Where.End)};
}

} // namespace cudafix
