// A kernel's access past its buffer, and the two ways to repair one.
#ifndef CUDAFIX_FLOWRULES_BOUNDS_OVERRUN_H
#define CUDAFIX_FLOWRULES_BOUNDS_OVERRUN_H

#include "FlowRules/FlowRule.h"

namespace cudafix {

struct Overrun {
  const Access &Made;
  const Object &Buffer;
  const Launch &Started;
  Reach End;
};

/// Whether the access would stay inside its buffer if each Slack were >= 0.
bool fitsUnder(const Access &Made, llvm::ArrayRef<Poly> Slacks,
               WitnessFinder &Prover);

/// The size of the element that the access is, or is a member of.
int64_t elementSizeOf(const Access &Made);
/// The guards of End that let the index equal their bound.
std::vector<const Guard *> inclusiveLimits(const Reach &End);

/// Reports an access past the count that the grid is made for, in a buffer
/// whose size is not known.
void checkAgainstGrid(const Launch &Started, const RuleInfo &Info,
                      FlowContext &Context);

/// Turns `<=` into `<`, and the like.
std::optional<Fix> tightenGuard(const Overrun &Fault, FlowContext &Context);
/// Adds a guard, and a count parameter if the kernel has none.
std::optional<Fix> addGuard(const Overrun &Fault, FlowContext &Context);

} // namespace cudafix

#endif
