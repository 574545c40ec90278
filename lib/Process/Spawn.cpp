#include "Process/Spawn.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

using namespace llvm;

namespace cudafix {
namespace {

std::vector<std::string>
environmentWith(const std::map<std::string, std::string> &Overrides) {
  std::vector<std::string> Entries;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!Overrides.contains(StringRef(*Entry).split('=').first.str()))
      Entries.emplace_back(*Entry);
  for (const auto &[Name, Value] : Overrides)
    Entries.push_back(Name + "=" + Value);
  return Entries;
}

/// posix_spawn cannot set a limit, so a shell sets it and becomes the command.
std::vector<std::string> limitedArguments(const ProcessRequest &Request) {
  if (!Request.StackKiB)
    return Request.Arguments;
  std::vector<std::string> Arguments = {
      "/bin/sh", "-c", R"(ulimit -c 0; ulimit -S -s "$0" && exec "$@")",
      std::to_string(*Request.StackKiB)};
  append_range(Arguments, Request.Arguments);
  return Arguments;
}

std::vector<char *> nullTerminated(std::vector<std::string> &Strings) {
  std::vector<char *> Pointers;
  Pointers.reserve(Strings.size() + 1);
  for (std::string &String : Strings)
    Pointers.push_back(String.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

void redirect(posix_spawn_file_actions_t &Actions, int From, int To) {
  if (From < 0)
    posix_spawn_file_actions_addopen(&Actions, To, "/dev/null", O_RDWR, 0);
  else
    posix_spawn_file_actions_adddup2(&Actions, From, To);
}

void isolate(posix_spawnattr_t &Attributes, pid_t Group) {
  sigset_t Signals;
  sigemptyset(&Signals);
  posix_spawnattr_setsigmask(&Attributes, &Signals);
  sigfillset(&Signals);
  posix_spawnattr_setsigdefault(&Attributes, &Signals);
  posix_spawnattr_setpgroup(&Attributes, Group);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
}

} // namespace

void Descriptor::close() {
  if (Number >= 0)
    ::close(std::exchange(Number, -1));
}

Expected<Pipe> Pipe::open() {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  return Pipe{Descriptor(Ends[0]), Descriptor(Ends[1])};
}

Expected<pid_t> spawn(const ProcessRequest &Request, Streams Standard,
                      pid_t Group) {
  if (Request.Arguments.empty())
    return createStringError("cannot run an empty command");
  auto CannotRun = [&](const Twine &Cause) {
    return createStringError("cannot run '" + Request.Arguments.front() +
                             "': " + Cause);
  };
  if (!Request.Folder.empty() && !sys::fs::is_directory(Request.Folder))
    return CannotRun("there is no folder " + Request.Folder);

  posix_spawn_file_actions_t Actions;
  posix_spawnattr_t Attributes;
  posix_spawn_file_actions_init(&Actions);
  posix_spawnattr_init(&Attributes);
  scope_exit Release([&] {
    posix_spawn_file_actions_destroy(&Actions);
    posix_spawnattr_destroy(&Attributes);
  });
  redirect(Actions, Standard.In, STDIN_FILENO);
  redirect(Actions, Standard.Out, STDOUT_FILENO);
  redirect(Actions, Standard.Err, STDERR_FILENO);
  if (!Request.Folder.empty())
    posix_spawn_file_actions_addchdir_np(&Actions, Request.Folder.c_str());
  isolate(Attributes, Group);

  std::vector<std::string> Arguments = limitedArguments(Request);
  std::vector<std::string> Environment = environmentWith(Request.Environment);
  pid_t Child = 0;
  if (int Failure = posix_spawnp(&Child, Arguments.front().c_str(), &Actions,
                                 &Attributes, nullTerminated(Arguments).data(),
                                 nullTerminated(Environment).data()))
    return CannotRun(std::generic_category().message(Failure));
  return Child;
}

} // namespace cudafix
