#include "Index/Linkage.h"

namespace cudafix {

std::vector<std::vector<size_t>>
groupIntoPrograms(llvm::ArrayRef<const UnitSummary *> Units) {
  std::vector<std::vector<size_t>> Groups(Units.size());
  for (size_t I = 0; I < Units.size(); ++I)
    Groups[I] = {I};
  return Groups;
}

std::vector<std::string> openNames(llvm::ArrayRef<const UnitSummary *>) {
  return {};
}

} // namespace cudafix
