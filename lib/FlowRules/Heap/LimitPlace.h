// Where a heap's size can still be set: after its device is chosen and reset,
// before the first kernel that uses it, and at a point that is passed once.
#ifndef CUDAFIX_FLOWRULES_HEAP_LIMITPLACE_H
#define CUDAFIX_FLOWRULES_HEAP_LIMITPLACE_H

#include "FlowRules/FlowRule.h"
#include "FlowRules/Heap/Heap.h"

namespace cudafix::heap {

struct Placement {
  /// The launch that fixes the heap's size.
  const Launch *FirstUse = nullptr;
  /// Points before a statement, the nearest to FirstUse first.
  std::vector<Moment> Places;
  /// Why there are none.
  std::string Obstacle;
};

Placement placeLimit(const Heap &Which, const FlowContext &Context);

/// The places in the source that name the function, each once.
std::vector<const Node *> callersOf(const Function &Callee,
                                    const Program &Code);

} // namespace cudafix::heap

#endif
