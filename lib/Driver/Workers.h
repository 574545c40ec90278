// Runs tasks in forked processes. A task that crashes, hangs or exhausts memory
// fails alone, and all that a parse allocates is returned when it ends.
#ifndef CUDAFIX_DRIVER_WORKERS_H
#define CUDAFIX_DRIVER_WORKERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <functional>
#include <optional>
#include <sys/types.h>
#include <vector>

namespace cudafix {

struct WorkerLimits {
  /// 0 for one a core.
  unsigned Jobs = 0;
  /// For each task.
  unsigned TimeoutSeconds = 0;

  size_t workers() const;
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

using Duration = std::chrono::microseconds;

struct Task {
  /// Runs in a copy of this process, so only its result comes back.
  std::function<std::string()> Work;
  /// Runs here, when the task ends. It may be empty.
  std::function<void(llvm::Expected<std::string>, Duration)> Done;
  /// Only orders the work, so a guess will do.
  Duration Cost{};
  /// Earlier tasks of the list that must have ended.
  std::vector<size_t> After;
};

class WorkerPool {
public:
  explicit WorkerPool(const WorkerLimits &Limits) : Limits(Limits) {}
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  /// Cancels the chores that still run.
  ~WorkerPool();

  /// Of the tasks that can start, takes the one with the most work behind it.
  void run(llvm::ArrayRef<Task> Tasks);
  /// Work for a worker that would be idle. Nothing waits for it.
  void addChore(Task Chore) { Chores.push_back(std::move(Chore)); }

  const WorkerLimits Limits;

private:
  struct Running {
    Worker Child;
    /// Empty for a chore.
    std::optional<size_t> Index;
    std::chrono::steady_clock::time_point Began =
        std::chrono::steady_clock::now();
  };

  void startChore();

  std::vector<Running> Busy;
  std::vector<Task> Chores;
};

} // namespace cudafix

#endif
