#include "Process/Process.h"
#include <csignal>
#include <fstream>
#include <gtest/gtest.h>
#include <thread>

using namespace cudafix;
using namespace std::chrono_literals;

namespace {

ProcessResult shell(const std::string &Script, ProcessRequest Request = {}) {
  Request.Arguments = {"sh", "-c", Script};
  return llvm::cantFail(runProcess(Request));
}

/// A zombie has ended too: a container may have nobody to reap it.
bool endsSoon(const std::string &PrintedId) {
  for (int Attempt = 0; Attempt < 500; ++Attempt) {
    std::ifstream Stat("/proc/" + std::to_string(std::stoi(PrintedId)) +
                       "/stat");
    std::string Id, Name, State;
    if (!(Stat >> Id >> Name >> State) || State == "Z")
      return true;
    std::this_thread::sleep_for(20ms);
  }
  return false;
}

TEST(Process, CapturesBothStreamsAndTheStatus) {
  ProcessResult Result = shell("echo out; echo err >&2; exit 7");
  EXPECT_EQ(Result.Out, "out\n");
  EXPECT_EQ(Result.Err, "err\n");
  EXPECT_EQ(Result.describeEnding(), "exit status 7");
}

TEST(Process, TellsASignalFromATimeout) {
  ProcessResult Killed = shell("kill -KILL $$");
  EXPECT_EQ(Killed.How, Ending::Signalled);
  EXPECT_EQ(Killed.Code, SIGKILL);
  EXPECT_EQ(shell("trap '' TERM; sleep 100", {.Timeout = 100ms}).How,
            Ending::TimedOut);
}

TEST(Process, SetsFolderEnvironmentAndStack) {
  EXPECT_EQ(
      shell("pwd; echo $HOME; ulimit -s",
            {.Folder = "/", .Environment = {{"HOME", "x"}}, .StackKiB = 512})
          .Out,
      "/\nx\n512\n");
}

TEST(Process, KeepsTheStartAndEndOfLongOutput) {
  ProcessResult Result = shell("seq 100000", {.OutputLimit = 14});
  EXPECT_TRUE(Result.OutTruncated);
  EXPECT_EQ(Result.Out, "1\n2\n3\n4100000\n");
}

TEST(Process, LeavesNoGrandchild) {
  EXPECT_TRUE(endsSoon(shell("sleep 100 & echo $!").Out));
}

TEST(Process, NamesWhatCannotStart) {
  EXPECT_EQ(toString(runProcess({.Arguments = {"no-such-tool"}}).takeError()),
            "cannot run 'no-such-tool': No such file or directory");
  EXPECT_EQ(toString(runProcess({.Arguments = {"true"}, .Folder = "/no/such"})
                         .takeError()),
            "cannot run 'true': there is no folder /no/such");
}

TEST(Process, QuotedTextStaysText) {
  for (const char *Text : {"", "a b", "it's", "'", "$(id) `id` *\n\\\"", "~"})
    EXPECT_EQ(shell("printf %s " + shellQuote(Text)).Out, Text);
}

} // namespace
