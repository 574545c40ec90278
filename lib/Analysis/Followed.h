// Which kernels and launches the run followed in full, and why not the rest.
#ifndef CUDAFIX_ANALYSIS_FOLLOWED_H
#define CUDAFIX_ANALYSIS_FOLLOWED_H

#include "Analysis/Trace.h"
#include "Core/Coverage.h"
#include "Index/Program.h"

namespace cudafix {

/// A launch is followed if no value was lost in its shape, its buffers' sizes
/// or its kernel's indices. An index that is read from data is no loss.
Coverage coverageOf(const Program &Code, const Trace &Run,
                    std::vector<GiveUp> OfRules);

} // namespace cudafix

#endif
