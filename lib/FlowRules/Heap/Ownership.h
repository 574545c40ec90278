// Whether one allocation in the source and its releases belong only to each
// other, so that both can be taken away from the device heap.
#ifndef CUDAFIX_FLOWRULES_HEAP_OWNERSHIP_H
#define CUDAFIX_FLOWRULES_HEAP_OWNERSHIP_H

#include "FlowRules/Heap/Demand.h"

namespace cudafix::heap {

/// The life of one demand's blocks.
struct BlockLifetime {
  const Demand *Held = nullptr;
  /// The last launch that may touch them.
  const Launch *LastUse = nullptr;
  /// Where they are surely gone; null if they are kept to the end.
  const Release *End = nullptr;
  /// Of blocks that are kept: where the host releases the last of the objects
  /// that point at them. Null if one of those lives as long as the program.
  const Moment *OwnerEnd = nullptr;
  bool IsKept = false;
};

struct Ownership {
  std::vector<BlockLifetime> Lifetimes;
  /// Every `delete` and `free` of the blocks, each once.
  std::vector<const Node *> Releases;
  /// Why ownership is unclear; empty if it is clear.
  std::string Doubt;
};

/// Passes holds every demand of one allocation in the source.
Ownership ownershipOf(llvm::ArrayRef<const Demand *> Passes,
                      const Program &Code, const Trace &Run);

} // namespace cudafix::heap

#endif
