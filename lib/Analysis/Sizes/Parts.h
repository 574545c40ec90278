// Tells a transfer of a deliberate part of a buffer from one that falls short.
#ifndef CUDAFIX_ANALYSIS_SIZES_PARTS_H
#define CUDAFIX_ANALYSIS_SIZES_PARTS_H

#include "Analysis/Sizes/SizeFaults.h"

namespace cudafix {

/// The size is that of a leading member, is cut from the whole on purpose, is
/// all that the kernels use, or is followed by a transfer of the rest.
bool isDeliberatePart(const ApiCall &Call, const SizeFault &Fault,
                      WitnessFinder &Prover);

/// The size only happens to equal the count, or the program also uses the
/// buffer in the unit that the size has.
bool mayBeDeliberatePart(const ApiCall &Call, const SizeFault &Fault);

} // namespace cudafix

#endif
