#include "Process/Lifeline.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <sys/wait.h>

using namespace llvm;

namespace cudafix {

Expected<Lifeline> Lifeline::start(StringRef Script) {
  Expected<Pipe> Line = Pipe::open();
  if (!Line)
    return Line.takeError();
  Expected<pid_t> Keeper =
      spawn({.Arguments = {"/bin/sh", "-c",
                           "trap '' HUP INT TERM; read _; " + Script.str()}},
            {.In = Line->Read.number()}, /*Group=*/0);
  if (!Keeper)
    return Keeper.takeError();
  return Lifeline(*Keeper, std::move(Line->Write));
}

Lifeline::~Lifeline() {
  if (!Keeper)
    return;
  killpg(Keeper, SIGKILL);
  sys::RetryAfterSignal(-1, waitpid, Keeper, nullptr, 0);
}

} // namespace cudafix
