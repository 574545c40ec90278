// The pragmas that belong to a statement, which no edit may part from it.
#ifndef CUDAFIX_SYNTAXRULES_PRAGMASABOVE_H
#define CUDAFIX_SYNTAXRULES_PRAGMASABOVE_H

#include "Edit/Pragmas.h"
#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

/// Those between a statement of a block and what comes before it.
std::vector<Pragma> pragmasAbove(const Outline &Code, const clang::Stmt *Node);

/// The offset at which the statement begins, with its pragmas and any #if that
/// holds only them. Nothing if a pragma lies outside the statement's own #if.
std::optional<unsigned> leadOf(const Outline &Code, const clang::Stmt *Node);

} // namespace cudafix::syntax

#endif
