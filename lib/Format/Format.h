// Lays out new text by the project's .clang-format, where it has one. Includes
// none of Clang's headers.
#ifndef CUDAFIX_FORMAT_FORMAT_H
#define CUDAFIX_FORMAT_FORMAT_H

#include "Core/Outcome.h"
#include "llvm/Support/Error.h"

namespace cudafix {

/// Whether a style applies to File. The error names a file that is malformed.
llvm::Expected<bool> hasStyle(llvm::StringRef File);

/// Change's edits, with the statements that they touch laid out anew.
std::vector<Edit> formatEdits(const Rewrite &Change, llvm::StringRef Original);

/// Text as it is, unless File's style sorts includes.
std::string sortIncludes(llvm::StringRef File, llvm::StringRef Text);

} // namespace cudafix

#endif
