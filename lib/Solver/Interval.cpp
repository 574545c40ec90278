#include "Solver/Interval.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

namespace cudafix {
namespace {

bool isInfinite(int64_t Bound) {
  return Bound == INT64_MIN || Bound == INT64_MAX;
}

Interval overCorners(const Interval &Left, const Interval &Right, auto Apply) {
  auto [Low, High] =
      std::minmax({Apply(Left.Low, Right.Low), Apply(Left.Low, Right.High),
                   Apply(Left.High, Right.Low), Apply(Left.High, Right.High)});
  return {Low, High};
}

} // namespace

Interval operator+(const Interval &Left, const Interval &Right) {
  auto Add = [](int64_t A, int64_t B, int64_t Unbounded) {
    int64_t Sum = 0;
    return isInfinite(A) || isInfinite(B) || llvm::AddOverflow(A, B, Sum)
               ? Unbounded
               : Sum;
  };
  return {Add(Left.Low, Right.Low, INT64_MIN),
          Add(Left.High, Right.High, INT64_MAX)};
}

Interval operator*(const Interval &Left, const Interval &Right) {
  return overCorners(Left, Right, [](int64_t A, int64_t B) {
    int64_t Product = 0;
    if (A && B &&
        (isInfinite(A) || isInfinite(B) || llvm::MulOverflow(A, B, Product)))
      return (A < 0) == (B < 0) ? INT64_MAX : INT64_MIN;
    return Product;
  });
}

Interval join(const Interval &A, const Interval &B) {
  return {std::min(A.Low, B.Low), std::max(A.High, B.High)};
}

Interval operator/(const Interval &Left, const Interval &Right) {
  if (Right.Low < 0 || Right.High <= 0)
    return {};
  return overCorners(
      Left, {std::max<int64_t>(Right.Low, 1), Right.High},
      [](int64_t A, int64_t B) { return isInfinite(A) ? A : A / B; });
}

Interval operator%(const Interval &Left, const Interval &Right) {
  int64_t Most = Right.Low < 0 || Right.High <= 0 || isInfinite(Right.High)
                     ? INT64_MAX
                     : Right.High - 1;
  return {
      std::clamp<int64_t>(Left.Low, isInfinite(Most) ? INT64_MIN : -Most, 0),
      std::clamp<int64_t>(Left.High, 0, Most)};
}

Interval bitsOfEither(const Interval &Left, const Interval &Right) {
  if (Left.Low < 0 || Right.Low < 0)
    return {};
  return {0, int64_t(llvm::NextPowerOf2(Left.High | Right.High) - 1)};
}

Interval bitsOfBoth(const Interval &Left, const Interval &Right) {
  if (Left.Low < 0 && Right.Low < 0)
    return {};
  return {0, std::min(Left.Low < 0 ? INT64_MAX : Left.High,
                      Right.Low < 0 ? INT64_MAX : Right.High)};
}

} // namespace cudafix
