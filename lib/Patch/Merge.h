// Picks the fixes that can be applied together in one round.
#ifndef CUDAFIX_PATCH_MERGE_H
#define CUDAFIX_PATCH_MERGE_H

#include "Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace cudafix {

struct SharedEdit {
  Edit Change;
  /// Indices of the fixes that ask for it.
  std::vector<size_t> Owners;
};

struct MergedFixes {
  /// For each fix, whether it is taken; if not, it waits.
  std::vector<bool> Taken;
  /// By file and offset. One fix's insertions at one offset keep their order.
  std::vector<SharedEdit> Edits;
};

/// Takes each fix whole, earlier ones first. Equal edits are made once. A fix
/// waits if an edit overlaps or even touches another's, as only its rule can
/// tell, from the new text, which of the two belongs first.
MergedFixes mergeFixes(llvm::ArrayRef<const Fix *> Fixes);

bool overlapsItself(const Fix &Repair);

} // namespace cudafix

#endif
