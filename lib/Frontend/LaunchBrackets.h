// nvcc reads "k << <1, 1 >> > ()" as a launch, and Clang does not.
#ifndef CUDAFIX_FRONTEND_LAUNCHBRACKETS_H
#define CUDAFIX_FRONTEND_LAUNCHBRACKETS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudafix {

/// Text, which is null-terminated, with the spaces moved out of its launch
/// brackets and every other byte in its place; nothing if it has no such
/// spaces.
std::optional<std::string> joinLaunchBrackets(llvm::StringRef Text);

} // namespace cudafix

#endif
