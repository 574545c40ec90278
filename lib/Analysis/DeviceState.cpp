#include "Analysis/DeviceState.h"
#include "Analysis/Order.h"

namespace cudafix {
namespace {

/// Whether a function that was not followed from At's root begins a capture,
/// and leaves it open.
bool isCaptureOpenedElsewhere(const Moment &At, const Trace &Run) {
  const ApiCall *Open = nullptr;
  for (const ApiCall &Call : Run.Calls) {
    if (Open && Open->In->Root != Call.In->Root)
      break;
    if (Call.Entry->Does == Effect::BeginCapture &&
        Call.In->Root != At.In->Root)
      Open = &Call;
    else if (Call.Entry->Does == Effect::EndCapture)
      Open = nullptr;
  }
  return Open;
}

} // namespace

const ApiCall *lastBefore(Effect Does, const Moment &At, const Trace &Run) {
  for (const ApiCall &Call : llvm::reverse(Run.Calls))
    if (Call.Entry->Does == Does && mayFollow(Call, At))
      return &Call;
  return nullptr;
}

Poly deviceAt(const Moment &At, const Trace &Run) {
  const ApiCall *Choice = lastBefore(Effect::SelectDevice, At, Run);
  return Choice && !Choice->Arguments.empty() ? Choice->Arguments[0]->Number
                                              : 0;
}

bool renewsHeap(const Path &Loop, const Moment &At, const Trace &Run) {
  const ApiCall *Choice = lastBefore(Effect::SelectDevice, At, Run);
  if (Choice && isWithin(Choice->Along, &Loop) &&
      llvm::any_of(Loop.Counters,
                   [&](Atom Each) { return deviceAt(At, Run).mentions(Each); }))
    return true;
  return llvm::any_of(Run.Calls, [&](const ApiCall &Call) {
    return Call.Entry->Does == Effect::Reset && isWithin(Call.Along, &Loop) &&
           isWithin(At.Along, Call.Along);
  });
}

const Moment *openCapture(const Moment &At, const Trace &Run) {
  const ApiCall *Begun = lastBefore(Effect::BeginCapture, At, Run);
  const ApiCall *Ended = lastBefore(Effect::EndCapture, At, Run);
  if (Begun && (!Ended || Ended->Order < Begun->Order))
    return Begun;
  if (isCaptureOpenedElsewhere(At, Run))
    for (const Moment &Hidden : Run.HiddenCalls)
      if (mayFollow(Hidden, At))
        return &Hidden;
  return nullptr;
}

} // namespace cudafix
