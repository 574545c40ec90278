// Where values are lost, the text of two sizes can still show that one of them
// lacks its sizeof: `rows * columns` beside `rows * columns * sizeof(float)`.
#ifndef CUDAFIX_ANALYSIS_SIZES_TWINS_H
#define CUDAFIX_ANALYSIS_SIZES_TWINS_H

#include "Analysis/Sizes/SizeFaults.h"

namespace cudafix {

/// Whether Size has a sizeof of the suspect's element among its factors.
bool isScaledAlike(const Value *Size, const SizeFault &Suspect);

/// An allocation, or a transfer of the suspect's own buffer, of its count times
/// its sizeof. If Into is given, one that is stored in the variable that Into
/// is read from.
const ApiCall *findTwin(const SizeFault &Suspect, const Trace &Run,
                        const Value *Into = nullptr);

} // namespace cudafix

#endif
