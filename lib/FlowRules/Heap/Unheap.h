// The device's side of a hoisted allocation: it takes the storage that it is
// given, and its releases go.
#ifndef CUDAFIX_FLOWRULES_HEAP_UNHEAP_H
#define CUDAFIX_FLOWRULES_HEAP_UNHEAP_H

#include "FlowRules/Heap/Ownership.h"
#include "FlowRules/Heap/Repairs.h"

namespace cudafix::heap {

/// Storage names a `void *` that is in scope at the allocation.
Attempt useStorage(const Ownership &Owned, llvm::StringRef Storage,
                   const FlowContext &Context);

} // namespace cudafix::heap

#endif
