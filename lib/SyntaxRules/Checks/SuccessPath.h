// What a project's check does when the call has succeeded. A check that then
// counts, locks, waits or calls a hook would change a run that is right.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_SUCCESSPATH_H
#define CUDAFIX_SYNTAXRULES_CHECKS_SUCCESSPATH_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

/// Whether the function does more on success than keep the status. One without
/// a body here is taken not to.
bool actsOnSuccess(const Outline &Code, const clang::FunctionDecl *Checker);
/// The same, for the use of a macro that Inside is a part of.
bool expansionActsOnSuccess(const Outline &Code, const clang::Stmt *Inside);

} // namespace cudafix::syntax

#endif
