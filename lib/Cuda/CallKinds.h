// What certain CUDA calls are for, beyond what the table of Api.h says.
#ifndef CUDAFIX_CUDA_CALLKINDS_H
#define CUDAFIX_CUDA_CALLKINDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// Families of functions are told by a part of their names.
bool nameHasAny(llvm::StringRef Call, llvm::ArrayRef<llvm::StringRef> Parts);

/// cudaGetLastError and cudaPeekAtLastError.
bool readsErrorSlot(llvm::StringRef Call);
/// Its status says whether work has finished.
bool isPoll(llvm::StringRef Call);
/// It waits for or times earlier work, and starts none.
bool isWait(llvm::StringRef Call);
bool isRelease(llvm::StringRef Call);
bool isReset(llvm::StringRef Call);
/// Whether a library's routine is sure to read what this pointer parameter is
/// given, before it writes to it.
bool readsBuffer(llvm::StringRef Call, llvm::StringRef Parameter,
                 bool IsConstant);
/// Whether a routine fails if this pointer parameter is null.
bool needsBuffer(llvm::StringRef Call, llvm::StringRef Parameter);

/// It is given a kernel's name last, and stores the kernel first.
bool looksUpKernel(llvm::StringRef Call);

/// A shuffle or a vote from before they took a mask.
bool isMasklessWarpCall(llvm::StringRef Call);
/// Programs call it to learn whether there is a GPU.
bool isDeviceProbe(llvm::StringRef Call);
/// A correct program may see it fail, and learns something from that.
bool failureIsAnAnswer(llvm::StringRef Call);

/// A call of the runtime or the driver that may defer work, or keep or find a
/// pointer, in a way that the engine has no model of.
bool hasUnmodelledEffects(llvm::StringRef Call);
/// It allocates, moves, starts or waits for something that the program's
/// results need. A setting or a query, by contrast, may fail and do no harm.
bool isEssential(llvm::StringRef Call);

} // namespace cudafix

#endif
