// Finds the fixes that stop a file from parsing, by bisection. An error's place
// is a poor guide: a changed declaration fails on lines that other fixes touch.
#ifndef CUDAFIX_DRIVER_BLAME_H
#define CUDAFIX_DRIVER_BLAME_H

#include "Patch/PatchSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudafix {

struct Blamed {
  FixId Id;
  std::string Reason;
};

/// Gives the first error with just these of the suspects, or nothing.
using Trial =
    llvm::function_ref<std::optional<std::string>(llvm::ArrayRef<FixId>)>;

/// Try must pass with no suspects. It passes with those that are not blamed.
/// Of fixes that fail only together, the later is blamed.
std::vector<Blamed> findCulprits(llvm::ArrayRef<FixId> Suspects, Trial Try);

} // namespace cudafix

#endif
