#include "Core/Coverage.h"
#include <gtest/gtest.h>

using namespace cudafix;

namespace {

const Span Early{"/a.cu", 1, 5}, Late{"/a.cu", 9, 12}, Shared{"/k.cuh", 1, 5};

TEST(Coverage, ASiteIsFollowedOnlyIfItIsEverywhere) {
  Coverage One{{{Shared, true}, {Early, true}}, {{Late, false}, {Late, true}}};
  Coverage Other{{{Shared, false}, {Early, true}}};
  Coverage Expected{{{Early, true}, {Shared, false}}, {{Late, false}}};
  EXPECT_EQ(mergeCoverage({&One, &Other}), Expected);
  EXPECT_EQ(mergeCoverage({&Other, &One}), Expected);
  EXPECT_EQ(countFollowed(Expected.Kernels), 1U);
}

TEST(Coverage, GiveUpsAreSortedAndEachReasonStaysOnce) {
  Coverage One{.GiveUps = {{Late, "depth"}, {Early, "loop"}}};
  Coverage Other{.GiveUps = {{Late, "depth"}, {Late, "call"}}};
  EXPECT_EQ(
      mergeCoverage({&One, &Other}).GiveUps,
      (std::vector<GiveUp>{{Early, "loop"}, {Late, "call"}, {Late, "depth"}}));
}

} // namespace
