// The parts of launch-config that compare a launch with what its kernel does.
#ifndef CUDAFIX_FLOWRULES_LAUNCH_SHAPE_H
#define CUDAFIX_FLOWRULES_LAUNCH_SHAPE_H

#include "FlowRules/FlowRule.h"

namespace cudafix {

void checkCoverage(const Launch &Started,

                   const RuleInfo &Info, FlowContext &Context);
void checkShared(const Launch &Started, const RuleInfo &Info,
                 FlowContext &Context);

} // namespace cudafix

#endif
