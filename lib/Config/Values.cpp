#include "Config/Values.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace cudafix {

std::optional<std::string> nearestName(llvm::StringRef Word,
                                       llvm::ArrayRef<std::string> Known) {
  std::optional<std::string> Nearest;
  size_t Best = std::max<size_t>(2, Word.size() / 3) + 1;
  for (const std::string &Name : Known) {
    size_t Distance = Word.edit_distance_insensitive(Name);
    if (Distance < Best) {
      Best = Distance;
      Nearest = Name;
    }
  }
  return Nearest;
}

llvm::Expected<size_t> findName(llvm::StringRef Kind, llvm::StringRef Word,
                                llvm::ArrayRef<std::string> Known) {
  if (const auto *Found = llvm::find(Known, Word); Found != Known.end())
    return Found - Known.begin();
  std::optional<std::string> Nearest = nearestName(Word, Known);
  return llvm::createStringError(
      "unknown " + Kind + " '" + Word + "'; " +
      (Nearest ? "did you mean '" + *Nearest + "'?"
               : "the choices are " + llvm::join(Known, ", ")));
}

llvm::Expected<std::uint64_t> parseByteSize(llvm::StringRef Text) {
  llvm::StringRef Unit = Text;
  std::uint64_t Count = 0;
  bool HasCount = !Unit.consumeInteger(10, Count);
  auto Scale = llvm::StringSwitch<std::uint64_t>(Unit.trim().lower())
                   .Cases({"", "b"}, 1)
                   .Cases({"k", "kb", "kib"}, 1 << 10)
                   .Cases({"m", "mb", "mib"}, 1 << 20)
                   .Cases({"g", "gb", "gib"}, 1 << 30)
                   .Default(0);
  if (auto Bytes = llvm::checkedMulUnsigned(Count, Scale);
      HasCount && Scale && Bytes)
    return *Bytes;
  return llvm::createStringError("'" + Text +
                                 "' is not a size such as 65536, 64K or 1MiB");
}

} // namespace cudafix
