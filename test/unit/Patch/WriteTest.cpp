#include "Patch/Write.h"
#include "../Scratch.h"
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>

using namespace cudafix;
namespace fs = std::filesystem;

namespace {

class Writing : public ScratchTest {
protected:
  WriteResult commit(const std::vector<FileWrite> &Writes) {
    return cantFail(writeFiles(Writes, Root, {}));
  }
  std::vector<FileOutcome> undo() { return cantFail(undoLastRun(Root)); }

  std::vector<FileWrite> batch(int Count, llvm::StringRef New = "new") {
    std::vector<FileWrite> Writes;
    Writes.reserve(Count);
    for (int Index = 0; Index < Count; ++Index)
      Writes.push_back({write(std::to_string(Index), "old"), "old", New});
    return Writes;
  }
  static pid_t inChild(const std::function<bool()> &Succeeds) {
    pid_t Child = fork();
    if (Child == 0)
      _exit(!Succeeds());
    return Child;
  }
  static int await(pid_t Child) {
    int Status = 0;
    waitpid(Child, &Status, 0);
    return Status;
  }
  static void limitFileSize(rlim_t Bytes) {
    rlimit NoCore{0, 0}, Size{Bytes, Bytes};
    setrlimit(RLIMIT_CORE, &NoCore);
    setrlimit(RLIMIT_FSIZE, &Size);
  }
};

TEST_F(Writing, KeepsModeAndHardLinks) {
  std::vector<FileWrite> Writes = batch(2, "n");
  fs::permissions(path("0"), fs::perms(0750));
  fs::create_hard_link(path("1"), path("twin"));
  ASSERT_TRUE(commit(Writes).Committed);
  EXPECT_EQ(fs::status(path("0")).permissions(), fs::perms(0750));
  EXPECT_EQ(read("twin"), "n");
  undo();
  EXPECT_EQ(read("twin"), "old");
  EXPECT_EQ(tree().size(), 3U);
}

TEST_F(Writing, TwoNamesOfOneFileMustAgree) {
  std::vector<FileWrite> Writes = batch(1);
  fs::create_hard_link(path("0"), path("twin"));
  Writes.push_back({path("twin"), "old", "other"});
  EXPECT_EQ(commit(Writes).Failed.size(), 2U);
  EXPECT_EQ(read("0"), "old");
  Writes.back().New = "new";
  EXPECT_TRUE(commit(Writes).Committed);
  EXPECT_EQ(read("0"), "new");
}

TEST_F(Writing, RefusesReadOnlyAndChangedFiles) {
  std::vector<FileWrite> Writes = batch(3);
  fs::permissions(path("0"), fs::perms(0444));
  write("1", "edited");
  auto Before = tree();
  WriteResult Result = commit(Writes);
  ASSERT_EQ(Result.Failed.size(), 2U);
  EXPECT_EQ(Result.Failed[0].Error, "the file is read-only");
  EXPECT_EQ(Result.Failed[1].Error,
            "the file changed on disk while cudafix ran");
  EXPECT_EQ(tree(), Before);
}

TEST_F(Writing, UndoRefusesAnEditedFileAndCanBeRepeated) {
  std::vector<FileWrite> Writes = batch(2);
  auto Before = tree();
  Writes.insert(Writes.begin(), {path("helper.h"), std::nullopt, "helper"});
  commit(Writes);
  write("1", "edited");
  undo();
  EXPECT_EQ(tree(),
            (decltype(Before){
                {"0", "old"}, {"1", "edited"}, {"helper.h", "helper"}}));
  write("1", "new");
  undo();
  EXPECT_EQ(tree(), Before);
  EXPECT_TRUE(errorToBool(undoLastRun(Root).takeError()));
}

TEST_F(Writing, UndoFindsARunFromWhereItStartedAndFromInside) {
  for (const std::string &Place : {Top, path("sub/deeper")}) {
    cantFail(writeFiles(batch(1), Root, {Top}));
    EXPECT_EQ(cantFail(undoLastRun(Place)).size(), 1U);
  }
}

TEST_F(Writing, UndoRefusesADamagedRecord) {
  commit(batch(1));
  for (const auto &Each : fs::directory_iterator(Top + "/state/cudafix"))
    if (Each.path().extension() == ".undo")
      fs::resize_file(Each, Each.file_size() - 1);
  EXPECT_TRUE(toString(undoLastRun(Root).takeError()).ends_with("is damaged"));
  EXPECT_EQ(read("0"), "new");
}

TEST_F(Writing, LackOfSpaceChangesNothingAndKeepsTheEarlierUndo) {
  std::vector<FileWrite> Writes = batch(3);
  commit({{write("earlier", "old"), "old", "new"}});
  std::string Large(1 << 16, 'x');
  Writes[1].New = Large;
  auto Before = tree();
  EXPECT_EQ(0, await(inChild([&] {
              std::signal(SIGXFSZ, SIG_IGN);
              limitFileSize(4096);
              return commit(Writes).Failed.at(0).File == path("1");
            })));
  EXPECT_EQ(tree(), Before);
  undo();
  EXPECT_EQ(read("earlier"), "old");
}

TEST_F(Writing, NothingIsWrittenWithoutAnUndoRecord) {
  std::vector<FileWrite> Writes = batch(1);
  EXPECT_EQ(0, await(inChild([&] {
              std::signal(SIGXFSZ, SIG_IGN);
              limitFileSize(8);
              return errorToBool(writeFiles(Writes, Root, {}).takeError());
            })));
  EXPECT_EQ(read("0"), "old");
}

TEST_F(Writing, UndoCleansUpAfterDeathWhileStaging) {
  std::vector<FileWrite> Writes = batch(3);
  std::string Large(1 << 16, 'x');
  Writes[2].New = Large;
  auto Before = tree();
  int Status = await(inChild([&] {
    limitFileSize(4096);
    return commit(Writes).Committed;
  }));
  ASSERT_TRUE(WIFSIGNALED(Status));
  undo();
  EXPECT_EQ(tree(), Before);
}

TEST_F(Writing, AKillAmongTheRenamesLeavesWholeFiles) {
  std::vector<FileWrite> Writes = batch(1000);
  auto Before = tree();
  pid_t Child = inChild([&] { return commit(Writes).Committed; });
  for (siginfo_t Ended{}; read("0") != "new" && !Ended.si_pid;)
    waitid(P_PID, Child, &Ended, WEXITED | WNOHANG | WNOWAIT);
  kill(Child, SIGKILL);
  await(Child);
  for (const auto &[Name, Text] : Before)
    EXPECT_TRUE(read(Name) == "old" || read(Name) == "new") << Name;
  EXPECT_FALSE(undo().empty());
  EXPECT_EQ(tree(), Before);
}

TEST_F(Writing, OfTwoRunsAtOnceOneWinsEveryFile) {
  std::vector<FileWrite> First = batch(300, "first");
  std::vector<FileWrite> Second = batch(300, "second");
  auto Before = tree();
  pid_t Child = inChild([&] { return commit(First).Committed; });
  bool SecondWon = commit(Second).Committed;
  EXPECT_NE(await(Child) == 0, SecondWon);
  for (const auto &[Name, Text] : tree())
    EXPECT_EQ(Text, SecondWon ? "second" : "first") << Name;
  undo();
  EXPECT_EQ(tree(), Before);
}

} // namespace
