// Finds the CUDA toolkit and the host compiler's headers, running nothing.
#ifndef CUDAFIX_PROJECT_TOOLKIT_H
#define CUDAFIX_PROJECT_TOOLKIT_H

#include "Project/Flags.h"

namespace cudafix {

struct Toolkit {
  /// Holds bin/nvcc.
  std::string Root;
  /// Holds cuda_runtime.h.
  std::string Include;
};

/// Takes the first of: Chosen (--cuda-path), the toolkit that the command
/// names, CUDA_PATH, CUDA_HOME, nvcc on PATH, and /usr/local/cuda.
llvm::Expected<Toolkit> findToolkit(const Flags &Command,
                                    llvm::StringRef Directory,
                                    const std::optional<std::string> &Chosen);

/// The Clang flags that find the headers of the command's host GCC.
std::vector<std::string> hostCompilerFlags(const Flags &Command,
                                           llvm::StringRef Directory);

} // namespace cudafix

#endif
