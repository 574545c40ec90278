// What is known about each unknown: how it was computed, or over what it
// ranges.
#ifndef CUDAFIX_SOLVER_SYMBOLS_H
#define CUDAFIX_SOLVER_SYMBOLS_H

#include "Solver/Poly.h"
#include "IR/Code.h"
#include <deque>
#include <map>
#include <set>
#include <tuple>

namespace cudafix {

enum class Meaning {
  Opaque,
  /// A loop counter or thread index, from Left to Right.
  Ranged,
  /// Left Op Right in whole numbers.
  Operation,
  /// Left / Right in floating point.
  Ratio,
  Truncation,
  Minimum,
  Maximum,
};

struct Symbol {
  Meaning Is = Meaning::Opaque;
  Operator Op = Operator::None;
  /// A Ranged symbol lacks the end that only its loop's condition limits.
  std::optional<Poly> Left, Right;
  /// May differ between threads, or between the passes of a loop.
  bool Varies = false;
  /// May hold a fraction.
  bool Real = false;
  /// A Ranged symbol that takes every value in its range.
  bool Dense = true;
};

class Symbols {
public:
  const Symbol &operator[](Atom Unknown) const { return Table[Unknown]; }

  Poly fresh(bool Varies = false, bool Real = false);
  Atom ranged(std::optional<Poly> Low, std::optional<Poly> High,
              bool Dense = true);
  /// Whole-number arithmetic; equal operands give equal results.
  Poly apply(Operator Op, const Poly &Left, const Poly &Right);
  Poly apply(Meaning Is, const Poly &Left, const Poly &Right = 0);
  Poly ceiling(const Poly &Number);
  /// Floor + 1 when a remainder is left: Floor's own division, rounded up.
  std::optional<Poly> roundedUp(const Poly &Floor);

  bool varies(const Poly &Number) const;
  bool isRanged(Atom Unknown) const {
    return Table[Unknown].Is == Meaning::Ranged;
  }
  /// The division, if Number is nothing more.
  const Symbol *quotient(const Poly &Number) const;
  /// Whether the program looks at what dividing Number leaves.
  bool takesRemainderOf(const Poly &Number) const;
  /// Whether it does so for more than rounding a division up, as a test that
  /// Number is a multiple would.
  bool requiresMultiple(const Poly &Number) const;
  /// Number with each D * (X / D) at the largest value that an input gives it.
  Poly atMost(Poly Number) const { return bounded(std::move(Number), true); }
  Poly atLeast(Poly Number) const { return bounded(std::move(Number), false); }

private:
  Poly intern(Meaning Is, Operator Op, const Poly &Left, const Poly &Right);
  Poly divide(const Poly &Left, const Poly &Right);
  Poly bounded(Poly Number, bool Upper) const;
  bool isReal(const Poly &Number) const;

  std::deque<Symbol> Table;
  std::map<std::tuple<Meaning, Operator, Poly, Poly>, Atom> Interned;
  std::set<Poly> Dividends, RoundedUp;
};

} // namespace cudafix

#endif
