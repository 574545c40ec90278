#include "Patch/Standalone.h"
#include "Patch/Placement.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

std::vector<Edit> StandaloneFixes::editsOf(const Fix &Repair) {
  auto TextOf = [&](const std::string &File) {
    return expectedToOptional(Files.original(File)).value_or("");
  };
  std::map<std::string, Prologue> Prologues;
  for (const Need &Wanted : Repair.Needs)
    Prologues[Wanted.File].add(Wanted.Includes, Wanted.Code);

  std::vector<Edit> Edits;
  for (auto &[File, Wanted] : Prologues) {
    std::vector<unsigned> Uses;
    for (const Edit &Change : Repair.Edits)
      if (Change.Range.File == File)
        Uses.push_back(Change.Range.Begin);
    auto [Known, IsNew] = Outlines.try_emplace(File);
    if (IsNew)
      Known->second = scanDirectives(TextOf(File));
    auto [Offset, Text] =
        placePrologue(TextOf(File), Known->second, Uses, std::move(Wanted));
    if (!Text.empty())
      Edits.push_back({{File, Offset, Offset}, Text});
  }
  llvm::append_range(Edits, Repair.Edits);
  std::ranges::stable_sort(Edits, {}, &Edit::Range);
  for (auto &[Range, Text] : Edits)
    Text = matchLineEndings(Text, TextOf(Range.File), Range.Begin);
  return Edits;
}

} // namespace cudafix
