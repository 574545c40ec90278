// Uses outside the API table that show that a number is meant to be in bytes.
#ifndef CUDAFIX_FLOWRULES_SIZES_BYTEUSES_H
#define CUDAFIX_FLOWRULES_SIZES_BYTEUSES_H

#include "IR/Code.h"

namespace cudafix {

/// Whether Use, a read with its casts in Owner, sizes shared memory, a bound
/// texture or an OpenGL buffer, is compared with the device's memory, or is
/// reported in megabytes or as a bandwidth.
bool wantsBytes(const Node &Use, const Function &Owner);

/// Whether a library function only writes its arguments out.
bool prints(const Function &Callee);

} // namespace cudafix

#endif
