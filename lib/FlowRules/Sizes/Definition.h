// The repair of a size where its variable is defined.
#ifndef CUDAFIX_FLOWRULES_SIZES_DEFINITION_H
#define CUDAFIX_FLOWRULES_SIZES_DEFINITION_H

#include "FlowRules/FlowRule.h"

namespace cudafix {

/// Scales the variable that Argument reads, if each of its uses is a size of
/// the same elements.
std::optional<Edit> scaleDefinition(const SizeFault &Fault,
                                    const Value *Argument,
                                    const FlowContext &Context);

} // namespace cudafix

#endif
