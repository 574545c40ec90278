// Fourier-Motzkin elimination: the fast way to see that linear bounds
// contradict each other.

#ifndef CUDAFIX_SOLVER_ELIMINATION_H
#define CUDAFIX_SOLVER_ELIMINATION_H

#include "Solver/Symbols.h"

namespace cudafix {

/// True only if no values meet all of Conditions. It treats each product of
/// atoms as a variable of its own, and ignores the conditions that are no
/// comparison.
bool areContradictory(llvm::ArrayRef<Poly> Conditions, const Symbols &Atoms);

} // namespace cudafix

#endif
