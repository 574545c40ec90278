// Prints a rewrite as a unified diff. The edits are known, so nothing is
// searched for and the time is linear.
#ifndef CUDAFIX_PATCH_DIFF_H
#define CUDAFIX_PATCH_DIFF_H

#include "Core/Outcome.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// For `git apply` or `patch -p1` run in Folder, which is real and absolute.
std::string unifiedDiff(const Rewrite &Change, llvm::StringRef Original,
                        llvm::StringRef Folder);

} // namespace cudafix

#endif
