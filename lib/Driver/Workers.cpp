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
#include <set>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::sys::RetryAfterSignal;

namespace cudafix {
namespace {

using Clock = std::chrono::steady_clock;

/// Hands out tasks as those that they wait for end.
class TaskQueue {
public:
  explicit TaskQueue(llvm::ArrayRef<Task> Tasks) : States(Tasks.size()) {
    for (size_t Index = Tasks.size(); Index-- > 0;) {
      State &Own = States[Index];
      Own.Ahead += Tasks[Index].Cost;
      Own.Awaited = Tasks[Index].After.size();
      for (size_t Earlier : Tasks[Index].After) {
        States[Earlier].Ahead = std::max(States[Earlier].Ahead, Own.Ahead);
        States[Earlier].Waiting.push_back(Index);
      }
      if (!Own.Awaited)
        Ready.emplace(-Own.Ahead, Index);
    }
  }

  bool hasReady() const { return !Ready.empty(); }
  size_t take() { return Ready.extract(Ready.begin()).value().second; }
  void end(size_t Index) {
    for (size_t Later : States[Index].Waiting)
      if (!--States[Later].Awaited)
        Ready.emplace(-States[Later].Ahead, Later);
  }

private:
  struct State {
    /// The longest chain of work that starts with this task.
    Duration Ahead{};
    size_t Awaited = 0;
    std::vector<size_t> Waiting;
  };
  std::vector<State> States;
  std::set<std::pair<Duration, size_t>> Ready;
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

size_t WorkerLimits::workers() const {
  return llvm::hardware_concurrency(Jobs).compute_thread_count();
}

WorkerPool::~WorkerPool() {
  for (Running &Each : Busy)
    Each.Child.cancel();
}

void WorkerPool::startChore() {
  auto Longest = std::ranges::max_element(Chores, {}, &Task::Cost);
  if (auto Started = expectedToOptional(
          Worker::start(Limits.TimeoutSeconds, Longest->Work)))
    Busy.push_back({std::move(*Started)});
  Chores.erase(Longest);
}

void WorkerPool::run(llvm::ArrayRef<Task> Tasks) {
  size_t Workers = Limits.workers(), Left = Tasks.size(), Unstarted = Left;
  TaskQueue Queue(Tasks);
  auto End = [&](size_t Index, llvm::Expected<std::string> Result,
                 Duration Took) {
    if (Tasks[Index].Done)
      Tasks[Index].Done(std::move(Result), Took);
    else
      consumeError(Result.takeError());
    Queue.end(Index);
    --Left;
  };
  while (Left > 0) {
    if (Busy.size() < Workers && Queue.hasReady()) {
      size_t Next = Queue.take();
      --Unstarted;
      if (auto Started = Worker::start(Limits.TimeoutSeconds, Tasks[Next].Work))
        Busy.push_back({std::move(*Started), Next});
      else
        End(Next, Started.takeError(), {});
      continue;
    }
    if (Busy.size() < Workers && !Unstarted && !Chores.empty()) {
      startChore();
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Busy.size());
    for (const Running &Each : Busy)
      Pipes.push_back({Each.Child.Pipe, POLLIN, 0});
    RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
    for (size_t Index = Pipes.size(); Index-- > 0;) {
      if (!Pipes[Index].revents || Busy[Index].Child.readMore())
        continue;
      Running Ended = std::move(Busy[Index]);
      Busy.erase(Busy.begin() + Index);
      llvm::Expected<std::string> Result = Ended.Child.finish();
      if (Ended.Index)
        End(*Ended.Index, std::move(Result),
            duration_cast<Duration>(Clock::now() - Ended.Began));
      else
        consumeError(Result.takeError());
    }
  }
}

} // namespace cudafix
