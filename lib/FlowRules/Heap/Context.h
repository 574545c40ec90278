// Which CUDA context a point of the run is in: its device, and its last reset.
#ifndef CUDAFIX_FLOWRULES_HEAP_CONTEXT_H
#define CUDAFIX_FLOWRULES_HEAP_CONTEXT_H

#include "Analysis/Trace.h"

namespace cudafix::heap {

/// The last call with this effect that may come before At.
const ApiCall *lastBefore(Effect Does, const Moment &At, const Trace &Run);
/// The device that is current at At.
Poly deviceAt(const Moment &At, const Trace &Run);
/// Whether each pass of the loop has a heap of its own at At.
bool renewsHeap(const Path &Loop, const Moment &At, const Trace &Run);
/// The call that began a stream capture which is still open at At, if any.
const Moment *openCapture(const Moment &At, const Trace &Run);

} // namespace cudafix::heap

#endif
