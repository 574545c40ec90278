#include "Process/Process.h"
#include "Process/Lifeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace cudafix {
namespace {

using Clock = std::chrono::steady_clock;

// SIGTERM comes first, so that ninja, srun or docker can stop what they have
// started outside the group.
constexpr StringLiteral StopGroup = "kill -TERM 0; sleep 1; kill -KILL 0";
constexpr auto Grace = 1s;

/// The start and the end of what comes through a pipe.
class Capture {
public:
  Capture(Descriptor Source, size_t Limit)
      : Source(std::move(Source)), Limit(Limit) {}

  int descriptor() const { return Source.number(); }

  void readSome() {
    char Block[1 << 16];
    ssize_t Count = sys::RetryAfterSignal(-1, read, Source.number(), &Block[0],
                                          sizeof Block);
    if (Count <= 0)
      return Source.close();
    Text.append(Block, Count);
    if (Text.size() > Limit + Limit / 2)
      dropMiddle();
  }

  std::string take() {
    if (Text.size() > Limit)
      dropMiddle();
    return std::move(Text);
  }

  bool truncated() const { return Truncated; }

private:
  void dropMiddle() {
    Text.erase(Limit / 2, Text.size() - Limit);
    Truncated = true;
  }

  Descriptor Source;
  size_t Limit;
  std::string Text;
  bool Truncated = false;
};

struct RunningChild {
  pid_t Id;
  Capture Out;
  Capture Err;

  /// Whether there was anything to read.
  bool readFor(std::chrono::milliseconds Patience) {
    pollfd Pipes[] = {{Out.descriptor(), POLLIN}, {Err.descriptor(), POLLIN}};
    if (poll(Pipes, 2, Patience.count()) <= 0)
      return false;
    if (Pipes[0].revents)
      Out.readSome();
    if (Pipes[1].revents)
      Err.readSome();
    return true;
  }

  /// The wait status. A grandchild may hold the pipes open, so their end is
  /// not awaited.
  std::optional<int> waitUntil(Clock::time_point Deadline) {
    do {
      bool Silent = Out.descriptor() < 0 && Err.descriptor() < 0;
      readFor(Silent ? 1ms : 50ms);
      if (int Status = 0; waitpid(Id, &Status, WNOHANG) == Id)
        return Status;
    } while (Clock::now() < Deadline);
    return std::nullopt;
  }

  void stop(pid_t Group) {
    killpg(Group, SIGTERM);
    if (waitUntil(Clock::now() + Grace))
      return;
    kill(Id, SIGKILL);
    waitUntil(Clock::time_point::max());
  }

  void drain() {
    const auto Deadline = Clock::now() + Grace;
    while (readFor(0ms) && Clock::now() < Deadline)
      continue;
  }
};

} // namespace

std::string ProcessResult::describeEnding() const {
  if (How == Ending::TimedOut)
    return "timeout";
  if (How == Ending::Signalled)
    return formatv("signal {0} ({1})", Code, strsignal(Code));
  return formatv("exit status {0}", Code);
}

Expected<ProcessResult> runProcess(const ProcessRequest &Request) {
  Expected<Lifeline> Guard = Lifeline::start(StopGroup);
  if (!Guard)
    return Guard.takeError();
  Expected<Pipe> Out = Pipe::open();
  if (!Out)
    return Out.takeError();
  Expected<Pipe> Err = Pipe::open();
  if (!Err)
    return Err.takeError();
  Expected<pid_t> Id =
      spawn(Request, {.Out = Out->Write.number(), .Err = Err->Write.number()},
            Guard->group());
  if (!Id)
    return Id.takeError();
  Out->Write.close();
  Err->Write.close();

  RunningChild Child{*Id, Capture(std::move(Out->Read), Request.OutputLimit),
                     Capture(std::move(Err->Read), Request.OutputLimit)};
  std::optional<int> Status =
      Child.waitUntil(Request.Timeout ? Clock::now() + *Request.Timeout
                                      : Clock::time_point::max());
  ProcessResult Result;
  if (!Status) {
    Child.stop(Guard->group());
    Result.How = Ending::TimedOut;
  } else if (WIFSIGNALED(*Status)) {
    Result.How = Ending::Signalled;
    Result.Code = WTERMSIG(*Status);
  } else {
    Result.Code = WEXITSTATUS(*Status);
  }
  killpg(Guard->group(), SIGKILL);
  Child.drain();
  Result.Out = Child.Out.take();
  Result.Err = Child.Err.take();
  Result.OutTruncated = Child.Out.truncated();
  return Result;
}

std::string shellQuote(StringRef Text) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("+,-./:@_").contains(C);
  };
  if (!Text.empty() && all_of(Text, IsPlain))
    return Text.str();
  return "'" + join(split(Text, '\''), R"('\'')") + "'";
}

std::string shellJoin(ArrayRef<std::string> Words) {
  return join(map_range(Words, shellQuote), " ");
}

} // namespace cudafix
