// Runs tasks in forked processes. A task that crashes, hangs or exhausts memory
// fails alone, and all that a parse allocates is returned when it ends.
#ifndef CUDAFIX_DRIVER_WORKERS_H
#define CUDAFIX_DRIVER_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <sys/types.h>
#include <vector>

namespace cudafix {

struct WorkerLimits {
  /// 0 for one a core.
  unsigned Jobs = 0;
  /// For each task.
  unsigned TimeoutSeconds = 0;
};

/// One task, running in a copy of this process.
struct Worker {
  pid_t Process;
  /// Is readable when there is more output.
  int Pipe;
  unsigned TimeoutSeconds;
  std::string Output;

  /// A timeout of 0 is none.
  static llvm::Expected<Worker> start(unsigned TimeoutSeconds,
                                      llvm::function_ref<std::string()> Work);
  /// False at the end of the output.
  bool readMore();
  /// Waits for the process, and gives what Work returned.
  llvm::Expected<std::string> finish();
  void cancel();
};

/// Starts tasks 0 to Count - 1 in order. Work runs in a copy of this process,
/// so only its result comes back. Done runs here, as each task ends.
/// Returns how long each task took.
std::vector<std::chrono::microseconds> runInWorkers(
    size_t Count, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cudafix

#endif
