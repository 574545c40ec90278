// Whether all threads of a block take a path together, for every input.
#ifndef CUDAFIX_ANALYSIS_THREADS_UNIFORMITY_H
#define CUDAFIX_ANALYSIS_THREADS_UNIFORMITY_H

#include "Analysis/Trace.h"

namespace cudafix {

enum class Uniformity {
  Proved,
  /// No thread's index has a part in it, but some value was not followed.
  Likely,
  Divergent,
};

Uniformity uniformityOf(const Poly &Number, const Launch &Started,
                        const Symbols &Atoms);

/// Of the point At, which is in a launch. Only the kernel's own statements can
/// be proved uniform, as a device function may have other callers.
Uniformity uniformityOf(const Moment &At, const Symbols &Atoms);

} // namespace cudafix

#endif
