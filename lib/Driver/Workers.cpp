#include "Driver/Workers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::sys::RetryAfterSignal;

namespace cudafix {
namespace {

using Clock = std::chrono::steady_clock;

struct RunningTask {
  size_t Task;
  Worker Child;
  Clock::time_point Began = Clock::now();
};

/// A parse touches some hundred MiB once. With huge pages under the heap, the
/// kernel's share of its time halves.
void useHugePages() {
  constexpr size_t Reserve = 512 << 20, HugePage = 2 << 20;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  void *Heap = std::aligned_alloc(HugePage, Reserve);
  madvise(Heap, Reserve, MADV_HUGEPAGE);
  std::free(Heap);
}

[[noreturn]] void serve(int Pipe, unsigned TimeoutSeconds,
                        llvm::function_ref<std::string()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGALRM, SIG_DFL);
  alarm(TimeoutSeconds);
  useHugePages();
  std::string Result = Work();
  // The parent may be busy, and that is not this task's time.
  alarm(0);
  llvm::raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Result;
  // Buffers and exit handlers belong to the parent.
  _exit(Out.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

llvm::Error cannotStart() {
  return llvm::createStringError("the analysis could not start: " +
                                 llvm::sys::StrError());
}

} // namespace

llvm::Expected<Worker> Worker::start(unsigned TimeoutSeconds,
                                     llvm::function_ref<std::string()> Work) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return cannotStart();
  pid_t Process = fork();
  if (Process == 0)
    serve(Ends[1], TimeoutSeconds, Work);
  if (Process < 0) {
    llvm::Error Failure = cannotStart();
    close(Ends[0]);
    close(Ends[1]);
    return Failure;
  }
  close(Ends[1]);
  return Worker{Process, Ends[0], TimeoutSeconds, {}};
}

bool Worker::readMore() {
  char Chunk[1 << 16];
  ssize_t Count = RetryAfterSignal(-1, read, Pipe, +Chunk, sizeof Chunk);
  if (Count > 0)
    Output.append(Chunk, Count);
  return Count > 0;
}

llvm::Expected<std::string> Worker::finish() {
  close(Pipe);
  int Status = 0;
  RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  if (Status == 0)
    return std::move(Output);
  if (!WIFSIGNALED(Status))
    return llvm::createStringError("the analysis stopped with status %d",
                                   WEXITSTATUS(Status));
  if (WTERMSIG(Status) == SIGALRM)
    return llvm::createStringError("the analysis took longer than %u s",
                                   TimeoutSeconds);
  return llvm::createStringError("the analysis crashed (%s)",
                                 strsignal(WTERMSIG(Status)));
}

void Worker::cancel() {
  kill(Process, SIGKILL);
  consumeError(finish().takeError());
}

std::vector<std::chrono::microseconds> runInWorkers(
    size_t Count, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done) {
  size_t Jobs = llvm::hardware_concurrency(Limits.Jobs).compute_thread_count();
  std::vector<RunningTask> Running;
  std::vector<std::chrono::microseconds> Times(Count);
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Jobs) {
      if (auto Started =
              Worker::start(Limits.TimeoutSeconds, [&] { return Work(Next); }))
        Running.push_back({Next, std::move(*Started)});
      else
        Done(Next, Started.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const RunningTask &Each : Running)
      Pipes.push_back({Each.Child.Pipe, POLLIN, 0});
    RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
    for (size_t Index = Pipes.size(); Index-- > 0;) {
      if (!Pipes[Index].revents || Running[Index].Child.readMore())
        continue;
      RunningTask Ended = std::move(Running[Index]);
      Running.erase(Running.begin() + Index);
      size_t Task = Ended.Task;
      Times[Task] =
          duration_cast<std::chrono::microseconds>(Clock::now() - Ended.Began);
      Done(Task, Ended.Child.finish());
    }
  }
  return Times;
}

} // namespace cudafix
