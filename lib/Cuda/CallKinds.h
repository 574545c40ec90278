// What certain CUDA calls are for, as far as checking their errors goes.
#ifndef CUDAFIX_CUDA_CALLKINDS_H
#define CUDAFIX_CUDA_CALLKINDS_H

#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// cudaGetLastError and cudaPeekAtLastError.
bool readsErrorSlot(llvm::StringRef Call);
/// Its status says whether work has finished.
bool isPoll(llvm::StringRef Call);
/// It waits for or times earlier work, and starts none.
bool isWait(llvm::StringRef Call);
bool isRelease(llvm::StringRef Call);
bool isReset(llvm::StringRef Call);
/// A shuffle or a vote from before they took a mask.
bool isMasklessWarpCall(llvm::StringRef Call);
/// Programs call it to learn whether there is a GPU.
bool isDeviceProbe(llvm::StringRef Call);
/// A correct program may see it fail, and learns something from that.
bool failureIsAnAnswer(llvm::StringRef Call);

} // namespace cudafix

#endif
