// Finds the copies that would behave differently on pinned memory. From
// pageable memory, an asynchronous copy is done with the host's buffer when it
// returns.
#ifndef CUDAFIX_SYNTAXRULES_STACK_ASYNCCOPIES_H
#define CUDAFIX_SYNTAXRULES_STACK_ASYNCCOPIES_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

bool isCopy(llvm::StringRef Call);

/// The asynchronous copies that are not surely waited for before the host, or
/// another stream, can touch memory.
llvm::DenseSet<const clang::Stmt *> copiesInFlight(const Outline &Code);

} // namespace cudafix::syntax

#endif
