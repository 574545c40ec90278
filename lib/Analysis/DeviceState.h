// The runtime's state at a point of the run: the current device, its last
// reset, and any stream capture.
#ifndef CUDAFIX_ANALYSIS_DEVICESTATE_H
#define CUDAFIX_ANALYSIS_DEVICESTATE_H

#include "Analysis/Trace.h"

namespace cudafix {

/// The last call with this effect that may come before At.
const ApiCall *lastBefore(Effect Does, const Moment &At, const Trace &Run);
/// The device that is current at At.
Poly deviceAt(const Moment &At, const Trace &Run);
/// Whether each pass of the loop has a heap of its own at At.
bool renewsHeap(const Path &Loop, const Moment &At, const Trace &Run);
/// The call that began a stream capture which is still open at At, or an unseen
/// call that may have; null if there is none.
const Moment *openCapture(const Moment &At, const Trace &Run);

} // namespace cudafix

#endif
