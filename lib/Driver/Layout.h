// Lays out the final text by each file's style. Only white space changes, so
// the text needs no new proof.
#ifndef CUDAFIX_DRIVER_LAYOUT_H
#define CUDAFIX_DRIVER_LAYOUT_H

#include "Core/Outcome.h"
#include "Core/Snapshots.h"
#include "Driver/Workers.h"

namespace cudafix {

/// Adds to Warnings the styles that cannot be read; their files keep cudafix's
/// own layout.
std::vector<Rewrite> layOut(std::vector<Rewrite> Changes, Snapshots &Files,
                            const WorkerLimits &Limits,
                            std::set<std::string> &Warnings);

std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits);

} // namespace cudafix

#endif
