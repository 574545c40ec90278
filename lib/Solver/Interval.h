// The interval domain: the least and the greatest value that a number can have.

#ifndef CUDAFIX_SOLVER_INTERVAL_H
#define CUDAFIX_SOLVER_INTERVAL_H

#include <cstdint>

namespace cudafix {

/// INT64_MIN and INT64_MAX stand for no bound.
struct Interval {
  int64_t Low = INT64_MIN, High = INT64_MAX;

  bool operator==(const Interval &) const = default;
  bool contains(int64_t Number) const {
    return Low <= Number && Number <= High;
  }
  bool isWithin(const Interval &Outer) const {
    return Outer.Low <= Low && High <= Outer.High;
  }
};

Interval operator+(const Interval &Left, const Interval &Right);
Interval operator*(const Interval &Left, const Interval &Right);
Interval join(const Interval &A, const Interval &B);

/// These round toward zero, as C does.
Interval operator/(const Interval &Left, const Interval &Right);
Interval operator%(const Interval &Left, const Interval &Right);

/// Holds `Left | Right` and `Left ^ Right`.
Interval bitsOfEither(const Interval &Left, const Interval &Right);
/// Holds `Left & Right`.
Interval bitsOfBoth(const Interval &Left, const Interval &Right);

} // namespace cudafix

#endif
