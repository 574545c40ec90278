// From statements in the AST to their text, around which others can be placed.
#ifndef CUDAFIX_EDIT_STATEMENTSPANS_H
#define CUDAFIX_EDIT_STATEMENTSPANS_H

#include "Core/StatementText.h"
#include "clang/AST/Stmt.h"

namespace cudafix {

class ParsedUnit;

/// Nothing unless the statement and its semicolon are plain file text or whole
/// macro expansions.
std::optional<StatementText> statementText(const ParsedUnit &Unit,
                                           const clang::Stmt &Statement);

/// The same, with the semicolon that ends a jump or an `if`, or follows a
/// macro.
std::optional<StatementText> wholeStatement(const ParsedUnit &Unit,
                                            const clang::Stmt &Statement);

/// The part of Parent that its unbraced Body follows.
BodyHead headOf(const ParsedUnit &Unit, const clang::Stmt &Parent,
                const clang::Stmt &Body);

} // namespace cudafix

#endif
