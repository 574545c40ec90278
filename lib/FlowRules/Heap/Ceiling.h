// The largest that a number can be, whatever the program's input.
#ifndef CUDAFIX_FLOWRULES_HEAP_CEILING_H
#define CUDAFIX_FLOWRULES_HEAP_CEILING_H

#include "Analysis/Trace.h"

namespace cudafix::heap {

/// Follows remainders, masks, minimums, choices, clamps, and the tests on
/// which the program gives up. Nothing if none of them bounds Number at At.
std::optional<int64_t> ceilingOf(const Value *Number, const Moment &At,
                                 const Trace &Run);

} // namespace cudafix::heap

#endif
