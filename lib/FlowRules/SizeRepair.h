// Turns a fault of size into a finding and its repair. Three rules share it.
#ifndef CUDAFIX_FLOWRULES_SIZEREPAIR_H
#define CUDAFIX_FLOWRULES_SIZEREPAIR_H

#include "FlowRules/FlowRule.h"

namespace cudafix {

/// Whether Owner does nothing with Var but pass it on as a size, or print it.
bool isOnlyASize(const Variable &Var, const Function &Owner,
                 const Program &Code);

void reportSizeFault(FlowContext &Context, const RuleInfo &Rule,
                     const SizeFault &Fault);

} // namespace cudafix

#endif
