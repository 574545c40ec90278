// A ladder is an `if` or a `switch` whose arms each end in a launch. One check
// below it serves them all.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_LADDERS_H
#define CUDAFIX_SYNTAXRULES_CHECKS_LADDERS_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

/// For each of a function's unchecked launches that is in one, its outermost
/// ladder that is a statement of the file.
llvm::DenseMap<const Event *, const clang::Stmt *>
findLadders(const Outline &Code, llvm::ArrayRef<Event> All,
            llvm::ArrayRef<const Event *> Unchecked);

} // namespace cudafix::syntax

#endif
