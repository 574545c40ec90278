#include "Core/Coverage.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

/// A mention that was not followed sorts first, so it is the one that stays.
void mergeSites(std::vector<FollowedSite> &Sites) {
  llvm::sort(Sites);
  auto Repeats = std::ranges::unique(Sites, {}, &FollowedSite::Where);
  Sites.erase(Repeats.begin(), Repeats.end());
}

} // namespace

Coverage mergeCoverage(llvm::ArrayRef<const Coverage *> Parts) {
  Coverage All;
  for (const Coverage *Part : Parts) {
    llvm::append_range(All.Kernels, Part->Kernels);
    llvm::append_range(All.Launches, Part->Launches);
    llvm::append_range(All.GiveUps, Part->GiveUps);
  }
  mergeSites(All.Kernels);
  mergeSites(All.Launches);
  llvm::sort(All.GiveUps);
  All.GiveUps.erase(llvm::unique(All.GiveUps), All.GiveUps.end());
  return All;
}

size_t countFollowed(llvm::ArrayRef<FollowedSite> Sites) {
  return std::ranges::count_if(Sites, &FollowedSite::Followed);
}

} // namespace cudafix
