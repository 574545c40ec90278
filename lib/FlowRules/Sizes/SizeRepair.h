// Turns a fault of size into a finding and its repair. Three rules share it.
#ifndef CUDAFIX_FLOWRULES_SIZES_SIZEREPAIR_H
#define CUDAFIX_FLOWRULES_SIZES_SIZEREPAIR_H

#include "FlowRules/FlowRule.h"

namespace cudafix {

/// Nothing where no text would be right for every use.
std::optional<Edit> correctSize(FlowContext &Context, const SizeFault &Fault);

/// The repair also corrects the sizes that must change along with this one.
void reportSizeFault(FlowContext &Context, const RuleInfo &Rule,
                     const SizeFault &Fault);

} // namespace cudafix

#endif
