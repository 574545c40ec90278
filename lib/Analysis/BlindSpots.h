// Code whose effects the engine can only bound. It may order, keep or set what
// a finding says that nothing does.
#ifndef CUDAFIX_ANALYSIS_BLINDSPOTS_H
#define CUDAFIX_ANALYSIS_BLINDSPOTS_H

#include "Analysis/Trace.h"

namespace cudafix {

struct BlindSpot {
  Place Where;
  /// As "inline assembly".
  llvm::StringRef What;
};

/// One of each file's, by the file's name.
using BlindSpots = llvm::StringMap<BlindSpot>;

/// The scalars whose address is stored in an object, through which they may
/// change without the engine seeing it.
llvm::DenseSet<const Variable *> findKeptVariables(const Program &Code);

BlindSpots findBlindSpots(const Program &Code, const Trace &Run,
                          bool OnlyOnDevice);

} // namespace cudafix

#endif
