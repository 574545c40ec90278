// How much of the code the analysis followed, and where it gave up. Without
// this, "no findings" could not be told from "did not look".
#ifndef CUDAFIX_CORE_COVERAGE_H
#define CUDAFIX_CORE_COVERAGE_H

#include "Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace cudafix {

struct GiveUp {
  /// Its file is empty if the give-up concerns the whole program.
  Span Where;
  std::string Reason;

  auto operator<=>(const GiveUp &) const = default;
};

/// A kernel's definition, or a launch.
struct FollowedSite {
  Span Where;
  bool Followed = false;

  auto operator<=>(const FollowedSite &) const = default;
};

struct Coverage {
  std::vector<FollowedSite> Kernels, Launches;
  std::vector<GiveUp> GiveUps;

  bool empty() const {
    return Kernels.empty() && Launches.empty() && GiveUps.empty();
  }
  bool operator==(const Coverage &) const = default;
};

/// Lists each site and give-up once, sorted by place. A site is followed only
/// if every mention of it is.
Coverage mergeCoverage(llvm::ArrayRef<const Coverage *> Parts);

size_t countFollowed(llvm::ArrayRef<FollowedSite> Sites);

} // namespace cudafix

#endif
