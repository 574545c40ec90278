// --format=sarif: a SARIF 2.1.0 log, with the fixes that are still to be made.
#ifndef CUDAFIX_REPORT_SARIF_H
#define CUDAFIX_REPORT_SARIF_H

#include "Report/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudafix {

/// Gives a fix as edits that need nothing more, its includes among them.
using CompleteFix = llvm::function_ref<std::vector<Edit>(const Fix &)>;

void printSarif(const Report &Run, llvm::StringRef Version,
                CompleteFix Complete, llvm::raw_ostream &OS);

} // namespace cudafix

#endif
