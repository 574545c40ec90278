#include "Solver/Symbols.h"
#include <gtest/gtest.h>

namespace cudafix {
namespace {

TEST(Poly, IsIndependentOfHowItWasWritten) {
  Poly N = Poly::of(0), M = Poly::of(1);
  EXPECT_TRUE((N + M) * 4 == M * 4 + 2 * N * 2);
  EXPECT_EQ(((N + 1) * (N - 1) - N * N).constant(), -1);
}

TEST(Poly, DividesOnlyExactly) {
  Poly N = Poly::of(0), M = Poly::of(1);
  EXPECT_TRUE((N * M * 8).dividedBy(M * 4) == N * 2);
  EXPECT_TRUE((N * 4 + 4).dividedBy(N + 1) == Poly(4));
  EXPECT_FALSE((N * 4 + 2).dividedBy(4));
}

TEST(Poly, EqualsNothingAfterOverflow) {
  Poly Huge = Poly(INT64_MAX) * 2;
  EXPECT_FALSE(Huge.constant());
  EXPECT_FALSE(Huge == Poly(INT64_MAX) * 2);
}

TEST(Poly, ExceedsOnlyByAConstantOrARatio) {
  Poly N = Poly::of(0), M = Poly::of(1);
  EXPECT_TRUE(exceeds(N + 1, N));
  EXPECT_TRUE(exceeds(N * 8, N * 4));
  EXPECT_FALSE(exceeds(N + M, N));
  EXPECT_FALSE(exceeds(N, N));
}

TEST(Symbols, BoundsARoundedUpGrid) {
  Symbols Atoms;
  Poly N = Atoms.fresh();
  Poly Threads = Atoms.apply(Operator::Divide, N + 255, 256) * 256;
  EXPECT_TRUE(Atoms.atLeast(Threads) == N);
  EXPECT_TRUE(Atoms.atMost(Threads) == N + 255);
  EXPECT_TRUE(Atoms.apply(Operator::Divide, N * 256 + 255, 256) == N);
}

TEST(Symbols, KnowsCeilAsRoundingUp) {
  Symbols Atoms;
  Poly N = Atoms.fresh();
  EXPECT_TRUE(Atoms.ceiling(Atoms.apply(Meaning::Ratio, N, 32)) ==
              Atoms.apply(Operator::Divide, N + 31, 32));
}

} // namespace
} // namespace cudafix
