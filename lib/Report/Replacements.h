// --export-fixes: edits as the YAML that clang-apply-replacements reads.
#ifndef CUDAFIX_REPORT_REPLACEMENTS_H
#define CUDAFIX_REPORT_REPLACEMENTS_H

#include "Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cudafix {

/// Fails, and writes nothing, if an edit inserts bytes that are not UTF-8.
llvm::Error exportReplacements(llvm::ArrayRef<Edit> Edits,
                               llvm::StringRef Path);

} // namespace cudafix

#endif
