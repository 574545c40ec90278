// nvcc reads a file once more for each architecture, with __CUDA_ARCH__
// defined.
#ifndef CUDAFIX_PROJECT_DEVICEPASSES_H
#define CUDAFIX_PROJECT_DEVICEPASSES_H

#include "Core/CompileCommand.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// Texts are those of the file and its headers. Gives a command for each of the
/// build's architectures that they can tell apart; none if they test none.
std::vector<CompileCommand> devicePasses(const CompileCommand &Host,
                                         llvm::ArrayRef<llvm::StringRef> Texts);

} // namespace cudafix

#endif
