// Finds the launches whose check could be blamed for an earlier failure, which
// the program survived and left in the last-error slot.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_STALEERRORS_H
#define CUDAFIX_SYNTAXRULES_CHECKS_STALEERRORS_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

/// The events whose failure may be in the slot. Null stands for one that the
/// file does not show, and for more than a few.
using Failures = llvm::SmallPtrSet<const Event *, 4>;

/// Survives says whether the program goes on after a call fails. OthersSurvive
/// says the same of the callers in other files.
std::map<const Event *, Failures>
findStaleErrors(const Outline &Code, const ErrorSlot &Slot,
                llvm::function_ref<bool(const Event &)> Survives,
                bool OthersSurvive);

} // namespace cudafix::syntax

#endif
