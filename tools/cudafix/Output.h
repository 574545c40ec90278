// What a finished run prints and exports, by mode and format.
#ifndef CUDAFIX_TOOL_OUTPUT_H
#define CUDAFIX_TOOL_OUTPUT_H

#include "CommandLine.h"
#include "Report/Report.h"

namespace cudafix {

/// Writes the files that --export-fixes and --write-baseline name.
llvm::Error exportOutcome(const CommandLine &Line, const Outcome &Result,
                          Snapshots &Files);

void printOutcome(const CommandLine &Line, const Report &Run, Snapshots &Files);

} // namespace cudafix

#endif
