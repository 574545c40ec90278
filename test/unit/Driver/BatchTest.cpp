#include "Project.h"
#include <csignal>
#include <unistd.h>

using namespace cudafix;
namespace fs = std::filesystem;

namespace {

class Batch : public ProjectTest {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    for (const std::string &Name : Names)
      source(Name, "int x = 1;\n");
    Rules = {{"1", "2"}};
  }
  /// Only b.cpp is to fail, and this is why.
  std::string failure() {
    Outcome Result = runOn(Names);
    EXPECT_EQ(read("a.cpp"), "int x = 2;\n");
    EXPECT_EQ(read("c.cpp"), "int x = 2;\n");
    EXPECT_EQ(Result.Files.at(1).Status, FileStatus::Failed);
    return Result.Files.at(1).Error;
  }
  void onB(const std::function<void()> &Action) {
    InWorker = [this, Action](const CompileCommand &Command) {
      if (Command.File == path("b.cpp"))
        Action();
    };
  }
  const std::vector<std::string> Names = {"a.cpp", "b.cpp", "c.cpp"};
};

TEST_F(Batch, ACrashFailsOneFile) {
  onB([] { raise(SIGKILL); });
  EXPECT_EQ(failure(), "the analysis crashed (Killed)");
}

TEST_F(Batch, AHangFailsOneFile) {
  Request.FileTimeoutSeconds = 5;
  onB(pause);
  EXPECT_EQ(failure(), "the analysis took longer than 5 s");
}

TEST_F(Batch, AReadOnlyFileFailsAlone) {
  fs::permissions(path("b.cpp"), fs::perms(0444));
  EXPECT_EQ(failure(), "the file is read-only");
  EXPECT_EQ(read("b.cpp"), "int x = 1;\n");
}

TEST_F(Batch, AFileSavedMeanwhileIsNotOverwritten) {
  Request.Confirm = [&](const Finding &) {
    return !write("b.cpp", "int saved;\n").empty();
  };
  EXPECT_EQ(failure(), "the file changed on disk while cudafix ran");
  EXPECT_EQ(read("b.cpp"), "int saved;\n");
}

TEST_F(Batch, ARunThatChangesNothingKeepsTheUndoRecord) {
  auto Before = tree();
  runOn(Names);
  EXPECT_TRUE(runOn(Names).Rewrites.empty());
  EXPECT_EQ(undo({}).Files.size(), Names.size());
  EXPECT_EQ(tree(), Before);
}

class Caching : public ProjectTest {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    write("a.cpp", "#include \"h.h\"\n");
    write("include/h.h", "");
    compile("a.cpp", "-Iinclude");
    Request.Action = Mode::Check;
    Request.Project.CacheFolder = Top + "/cache";
    InWorker = [&](const CompileCommand &) { write("../parsed", ""); };
    ASSERT_TRUE(parses());
  }
  bool parses() {
    runOn({"a.cpp"});
    return fs::remove(Top + "/parsed");
  }
};

TEST_F(Caching, OnlyContentCounts) {
  write("a.cpp", read("a.cpp"));
  write("a.o", "");
  EXPECT_FALSE(parses());
  write("include/h.h", "int a;");
  EXPECT_TRUE(parses());
}

TEST_F(Caching, ANewHeaderEarlierOnThePathIsSeen) {
  write("h.h", "");
  EXPECT_TRUE(parses());
}

TEST_F(Caching, OtherSettingsAreSeen) {
  Request.SettingsFor = [](llvm::StringRef) {
    return Settings{.StackLimit = 1};
  };
  EXPECT_TRUE(parses());
}

TEST_F(Caching, ATruncatedEntryIsAMiss) {
  for (const auto &Each : fs::recursive_directory_iterator(Top + "/cache"))
    if (Each.is_regular_file())
      fs::resize_file(Each, Each.file_size() / 2);
  EXPECT_TRUE(parses());
}

} // namespace
