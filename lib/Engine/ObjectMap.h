// A persistent map from objects to their contents. A copy is one pointer, and
// two copies are compared in the time that their differences take.

#ifndef CUDAFIX_ENGINE_OBJECTMAP_H
#define CUDAFIX_ENGINE_OBJECTMAP_H

#include "Analysis/Value.h"
#include "llvm/Support/Allocator.h"

namespace cudafix {

class ObjectMap {
public:
  /// Owns the nodes of all copies. A node of the current epoch belongs to one
  /// map alone, so the epoch must advance whenever a map is copied.
  struct Arena {
    llvm::BumpPtrAllocator Nodes;
    unsigned Epoch = 1;
  };

  const Contents *lookup(unsigned Slot) const;
  void set(unsigned Slot, const Contents *State, Arena &Owner);

  using Visitor = llvm::function_ref<void(unsigned Slot, const Contents *Mine,
                                          const Contents *Theirs)>;
  /// Visits the slots that differ. Those that Other lacks are left out unless
  /// Unmatched is set.
  void compare(const ObjectMap &Other, bool Unmatched, Visitor Use) const;

private:
  static constexpr unsigned Bits = 3, Width = 1 << Bits;
  struct Branch {
    unsigned Epoch = 0;
    /// Contents at height 1, and branches above it.
    std::array<const void *, Width> Children = {};
  };
  struct Subtree {
    const void *Top = nullptr;
    unsigned Height = 1;

    /// As if the tree were Level high.
    Subtree child(unsigned Index, unsigned Level) const;
  };
  static void compare(Subtree Mine, Subtree Theirs, unsigned Level,
                      unsigned Prefix, bool Unmatched, Visitor Use);

  Subtree Root;
};

} // namespace cudafix

#endif
