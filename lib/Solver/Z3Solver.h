// Puts conditions to Z3, as integer arithmetic.

#ifndef CUDAFIX_SOLVER_Z3SOLVER_H
#define CUDAFIX_SOLVER_Z3SOLVER_H

#include "Solver/Solver.h"
#include <z3++.h>

namespace cudafix {

class Z3Solver {
public:
  explicit Z3Solver(const Symbols &Atoms);

  /// An operation that has no encoding may take any value in its range, so
  /// only Unsatisfiable is final.
  Answer solve(llvm::ArrayRef<Poly> Conditions);

  /// The steps of all questions so far.
  uint64_t steps() const { return Steps; }

private:
  z3::expr number(const Poly &Number);
  z3::expr condition(const Poly &Holds);
  z3::expr atom(Atom Unknown);
  std::optional<z3::expr> computation(const Symbol &Known);
  z3::expr shift(const Symbol &Known);
  z3::expr masked(const z3::expr &Bits, int64_t Mask);

  const Symbols &Atoms;
  z3::context Context;
  uint64_t Steps = 0;
  /// These two belong to the current question.
  std::map<Atom, z3::expr> Encoded;
  z3::expr_vector Bounds;
};

} // namespace cudafix

#endif
