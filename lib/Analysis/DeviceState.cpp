#include "Analysis/DeviceState.h"
#include "Analysis/Order.h"

namespace cudafix {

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
  return Begun && (!Ended || Ended->Order < Begun->Order) ? Begun : nullptr;
}

} // namespace cudafix
