// The repair of a number that wraps in 32 bits.
#ifndef CUDAFIX_FLOWRULES_SIZES_WIDEARITHMETIC_H
#define CUDAFIX_FLOWRULES_SIZES_WIDEARITHMETIC_H

#include "FlowRules/FlowRule.h"

namespace cudafix {

/// Widens the operation that wraps, and all that carries its result. Route
/// leads from the use back to that operation. What is "size" or "index".
std::optional<Fix> computeIn64Bits(llvm::ArrayRef<const Value *> Route,
                                   llvm::StringRef What, FlowContext &Context);

} // namespace cudafix

#endif
