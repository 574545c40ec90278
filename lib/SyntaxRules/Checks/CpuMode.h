// Finds a switch, such as "useCpu", by which a program does its work without a
// GPU. The CUDA calls that it still makes then may fail and do no harm.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_CPUMODE_H
#define CUDAFIX_SYNTAXRULES_CHECKS_CPUMODE_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

/// Each event that runs in such a mode, with a test of the switch.
llvm::DenseMap<const Event *, const clang::Stmt *>
findEventsInCpuMode(const Outline &Code, const StatusUses &Uses,
                    const ErrorSlot &Slot);

} // namespace cudafix::syntax

#endif
