#include "Verify/CulpritSearch.h"
#include "llvm/ADT/Sequence.h"
#include <gtest/gtest.h>

using namespace cudafix::verifier;

namespace {

TEST(Bisect, FindsAnyOneOfTwentyOneInFiveTrials) {
  const auto Suspects = llvm::to_vector(llvm::seq<size_t>(21));
  for (size_t Wrong : Suspects) {
    unsigned Trials = 0;
    auto IsBad = [&](const FixSet &Fixes) {
      ++Trials;
      return Fixes.contains(Wrong);
    };
    EXPECT_EQ(bisect({}, Suspects, IsBad).first, Wrong);
    EXPECT_LE(Trials, 5U);
  }
}

TEST(Bisect, BlamesTheLaterOfTwoThatClash) {
  auto [Fix, Bad] = bisect({9}, {4, 1, 7, 2}, [](const FixSet &Fixes) {
    return Fixes.contains(7) && Fixes.contains(4);
  });
  EXPECT_EQ(Fix, 7U);
  EXPECT_EQ(Bad, (FixSet{1, 4, 7, 9}));
}

} // namespace
