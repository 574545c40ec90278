// Decides whether conditions can hold together, and finds values for which they
// do. Intervals, elimination and a few guesses come first; Z3 gets the rest.

#ifndef CUDAFIX_SOLVER_SOLVER_H
#define CUDAFIX_SOLVER_SOLVER_H

#include "Solver/Symbols.h"
#include <memory>

namespace cudafix {

class Z3Solver;

/// Values of opaque and ranged atoms.
using Model = std::map<Atom, int64_t>;

struct Answer {
  enum Kind { Satisfiable, Unsatisfiable, Undecided } Is = Undecided;
  /// Checked by evaluating the conditions.
  Model Values;

  explicit operator bool() const { return Is == Satisfiable; }
};

class Solver {
public:
  explicit Solver(Symbols &Atoms);
  ~Solver();

  /// Each ranged atom also stays within its range, and on its stride.
  Answer solve(llvm::ArrayRef<Poly> Conditions, const Model &Pinned = {});
  /// Nothing if Number depends on an atom that Values lacks.
  std::optional<int64_t> evaluate(const Poly &Number, const Model &Values);
  /// Conditions, and the bounds of the ranged atoms in them.
  std::vector<Poly> withRanges(llvm::ArrayRef<Poly> Conditions);
  /// How many steps Z3 has taken: the same on every machine, unlike a time.
  uint64_t effort() const;

private:
  Answer decide(const std::vector<Poly> &Conditions);
  bool satisfies(const Model &Values, llvm::ArrayRef<Poly> Conditions);

  Symbols &Atoms;
  /// Made on first need, as that takes longer than most whole analyses.
  std::unique_ptr<Z3Solver> Backend;
  std::map<std::vector<Poly>, Answer> Answers;
};

} // namespace cudafix

#endif
