#include "Index/UpperBound.h"
#include <gtest/gtest.h>

namespace cudafix {
namespace {

constexpr UpperBound Any;

TEST(UpperBound, OneOperandBoundsARemainderOrAMask) {
  EXPECT_EQ(upperBoundOf(Operator::Remainder, Any, 64), 64);
  EXPECT_EQ(upperBoundOf(Operator::BitAnd, 255, Any), 255);
  EXPECT_EQ(upperBoundOf(Operator::Add, Any, 1), Any);
}

TEST(UpperBound, OnlyAnExactDivisorLowersIt) {
  EXPECT_EQ(upperBoundOf(Operator::Divide, 100, 4, true), 25);
  EXPECT_EQ(upperBoundOf(Operator::Divide, 100, 4, false), 100);
  EXPECT_EQ(upperBoundOf(Operator::Divide, 100, 0, true), 100);
  EXPECT_EQ(upperBoundOf(Operator::ShiftRight, 100, 2, true), 25);
}

TEST(UpperBound, AnOverflowBoundsNothing) {
  EXPECT_EQ(upperBoundOf(Operator::ShiftLeft, 3, 4), 48);
  EXPECT_EQ(upperBoundOf(Operator::ShiftLeft, 3, 62), Any);
  EXPECT_EQ(upperBoundOf(Operator::Multiply, INT64_MAX, 2), Any);
}

} // namespace
} // namespace cudafix
