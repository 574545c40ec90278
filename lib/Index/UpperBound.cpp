#include "Index/UpperBound.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace cudafix {
namespace {

UpperBound powerOfTwo(UpperBound Exponent) {
  return Exponent >= 0 && Exponent < 63 ? UpperBound(int64_t(1) << *Exponent)
                                        : std::nullopt;
}

} // namespace

UpperBound tighter(UpperBound A, UpperBound B) {
  return A && B ? std::min(A, B) : A ? A : B;
}

UpperBound looser(UpperBound A, UpperBound B) {
  return A && B ? std::max(A, B) : std::nullopt;
}

UpperBound upperBoundOf(Operator Op, UpperBound Left, UpperBound Right,
                        bool RightIsExact) {
  switch (Op) {
  case Operator::Add:
  case Operator::BitOr:
    return Left && Right ? llvm::checkedAdd(*Left, *Right) : std::nullopt;
  case Operator::Subtract:
    return Left;
  case Operator::Multiply:
    return Left && Right ? llvm::checkedMul(*Left, *Right) : std::nullopt;
  case Operator::Divide:
    return Left && RightIsExact && Right > 0 ? *Left / *Right : Left;
  case Operator::ShiftLeft:
    return upperBoundOf(Operator::Multiply, Left, powerOfTwo(Right));
  case Operator::ShiftRight:
    return upperBoundOf(Operator::Divide, Left, powerOfTwo(Right),
                        RightIsExact);
  case Operator::Remainder:
  case Operator::BitAnd:
    return tighter(Left, Right);
  default:
    return std::nullopt;
  }
}

} // namespace cudafix
