// Finds the sources of kernels that a program loads by name. NVRTC or a custom
// build step compiles them, so no compilation database lists them.
#ifndef CUDAFIX_DRIVER_LOADEDKERNELS_H
#define CUDAFIX_DRIVER_LOADEDKERNELS_H

#include "Core/CompileCommand.h"
#include "Index/Summary.h"

namespace cudafix {

/// A command, with the loader's flags, for each CUDA file in its folder that
/// names such a kernel.
std::vector<CompileCommand> loadedKernelSources(const CompileCommand &Loader,
                                                const UnitSummary &Summary);

} // namespace cudafix

#endif
