// Finds what a program still runs on a machine without a GPU, where a check
// that stops would take away its fallback or its own message.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_WITHOUTGPU_H
#define CUDAFIX_SYNTAXRULES_CHECKS_WITHOUTGPU_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

/// Each such event, with the call by which the program learns that it has none.
llvm::DenseMap<const Event *, const clang::Stmt *>
findEventsWithoutGpu(const Outline &Code, const StatusUses &Uses,
                     const ErrorSlot &Slot);

} // namespace cudafix::syntax

#endif
