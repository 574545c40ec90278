// Splits command lines as the shell does, and option values as nvcc does.
#ifndef CUDAFIX_PROJECT_WORDS_H
#define CUDAFIX_PROJECT_WORDS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

/// Follows the shell's quoting, and expands nothing.
std::vector<std::string> splitShellWords(llvm::StringRef Text);

/// Splits at each comma that is neither escaped nor quoted.
std::vector<std::string> splitList(llvm::StringRef Value);

/// Without the double quotes around it, if any.
llvm::StringRef unquote(llvm::StringRef Value);

} // namespace cudafix

#endif
