// The three repairs of a heap that is too small.
#ifndef CUDAFIX_FLOWRULES_HEAP_REPAIRS_H
#define CUDAFIX_FLOWRULES_HEAP_REPAIRS_H

#include "FlowRules/Heap/LimitPlace.h"
#include "llvm/ADT/StringSet.h"

namespace cudafix::heap {

/// A fix, or why there is none.
struct Attempt {
  std::optional<Fix> Repair;
  std::string Obstacle;
};

inline Attempt decline(std::string Why) { return {{}, std::move(Why)}; }

/// Makes Whole do what Part does too.
inline void addTo(std::optional<Fix> &Whole, const Fix &Part) {
  if (!Whole)
    Whole = Fix{Part.Level, Part.Summary};
  for (const Edit &Change : Part.Edits)
    if (!llvm::is_contained(Whole->Edits, Change))
      Whole->Edits.push_back(Change);
  llvm::append_range(Whole->Needs, Part.Needs);
}

/// Whether two edits put different texts at one place.
inline bool contradictsItself(const Fix &Whole) {
  return llvm::any_of(Whole.Edits, [&](const Edit &One) {
    return llvm::any_of(Whole.Edits, [&](const Edit &Other) {
      return One.Range == Other.Range && One.Text != Other.Text;
    });
  });
}

/// Sets, raises or moves the heap's limit.
Attempt setLimit(const Heap &Which, const Placement &Where,
                 const FlowContext &Context);

/// Whether the block's address is lost when its thread ends.
bool isLeaked(const Demand &Held);
/// Passes holds every demand of one allocation in the source, here and below.
Attempt freeLeak(llvm::ArrayRef<const Demand *> Passes,
                 const FlowContext &Context);

/// Replaces the allocation with a buffer from the host. Taken holds the names
/// that other fixes have introduced.
Attempt hoist(llvm::ArrayRef<const Demand *> Passes, const FlowContext &Context,
              llvm::StringSet<> &Taken);

} // namespace cudafix::heap

#endif
