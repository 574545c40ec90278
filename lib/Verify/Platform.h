// What the machine that runs the programs can do, and what it is to blame for.
#ifndef CUDAFIX_VERIFY_PLATFORM_H
#define CUDAFIX_VERIFY_PLATFORM_H

#include "Core/CompileCommand.h"
#include "Verify/Runner.h"

namespace cudafix::verifier {

struct Platform {
  std::string Nvcc;
  /// Why no program can run; empty if one can.
  std::string Obstacle;
  std::string Gpu;
  /// 90 for sm_90.
  unsigned Capability = 0;
  /// False for a GPU that the toolkit is too old or too new for.
  bool NvccKnowsGpu = false;
  bool HasManagedMemory = false;
  /// As CUDA counts: 13000 for 13.0.
  unsigned DriverVersion = 0;
  unsigned ToolkitVersion = 0;
  /// Empty if there is none.
  std::string Sanitizer;

  bool canRun() const { return Obstacle.empty(); }
  /// "sm_90"; empty where the build's own choice has to stand.
  std::string architecture() const;
  /// The platform's part in a failure of Source that printed Output, if any.
  std::optional<std::string> blame(llvm::StringRef Output,
                                   llvm::StringRef Source) const;
};

/// Asks the driver, from a small program built with Sample's toolkit.
llvm::Expected<Platform> probePlatform(const CompileCommand &Sample,
                                       Runner &Runs);

/// Builds C text that needs nothing of CUDA's but its headers; gives the path.
llvm::Expected<std::string> buildHostTool(const Platform &Machine,
                                          llvm::StringRef Source,
                                          llvm::ArrayRef<std::string> Flags,
                                          Runner &Runs);

} // namespace cudafix::verifier

#endif
