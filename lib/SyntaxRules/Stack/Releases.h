// Frees a C array that has moved to the heap, on each way out of its block.
#ifndef CUDAFIX_SYNTAXRULES_STACK_RELEASES_H
#define CUDAFIX_SYNTAXRULES_STACK_RELEASES_H

#include "Core/Finding.h"
#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

/// The error says which way out cannot be given a release.
llvm::Expected<std::vector<Edit>>
releaseOnEveryPath(const Outline &Code, const clang::DeclStmt &Statement,
                   const clang::VarDecl &Array);

} // namespace cudafix::syntax

#endif
