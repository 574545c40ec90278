#include "Project/Plan.h"
#include "../Scratch.h"
#include "llvm/Support/JSON.h"

using namespace cudafix;
using llvm::StringRef;

namespace {

using Words = std::vector<std::string>;

/// Planning reads only the layout of a toolkit.
class PlanTest : public ScratchTest {
protected:
  void SetUp() override {
    ScratchTest::SetUp();
    write("../cuda/include/cuda_runtime.h", "");
    setenv("CUDA_PATH", (Top + "/cuda").c_str(), 1);
  }

  /// Each command ends with its file, which is created unless it exists.
  void writeDatabase(const Words &Commands,
                     const std::string &Folder = "build") {
    llvm::json::Array Entries;
    for (const std::string &Command : Commands) {
      std::string File = StringRef(Command).rsplit(' ').second.str();
      write(File, read(File));
      Entries.push_back(llvm::json::Object{
          {"directory", Root}, {"file", File}, {"command", Command}});
    }
    write(Folder + "/compile_commands.json",
          llvm::formatv("{0}", llvm::json::Value(std::move(Entries))));
  }

  Words files(const std::vector<CompileCommand> &Commands) const {
    Words Names;
    for (const CompileCommand &Command : Commands)
      Names.push_back(Command.File.substr(Root.size() + 1));
    return Names;
  }

  static Plan plan(const ProjectRequest &Request) {
    return cantFail(makePlan(Request));
  }
  static bool refuses(const ProjectRequest &Request, StringRef Cause) {
    return StringRef(toString(makePlan(Request).takeError())).contains(Cause);
  }
};

TEST_F(PlanTest, TakesEveryFileOfTheDatabaseThatUsesCuda) {
  write("include/gpu.h", "#  include <cuda_runtime.h>\n");
  write("host.cpp", "#include <gpu.h>\n");
  writeDatabase(
      {"nvcc -c a.cu", "g++ -Iinclude -c host.cpp", "gcc -c plain.c"});
  Plan Made = plan({.BuildFolder = "build"});
  EXPECT_EQ(files(Made.Named), (Words{"a.cu", "host.cpp"}));
  EXPECT_EQ(files(Made.Others), Words{"plain.c"});
  EXPECT_EQ(Made.Others.front().Lang, Language::C);
  EXPECT_EQ(Made.Root, Root);
}

TEST_F(PlanTest, KeepsTheEntriesOfAFileThatDiffer) {
  writeDatabase({"nvcc -DA -o CMakeFiles/one.dir/a.o -c a.cu",
                 "nvcc -DB -o CMakeFiles/two.dir/a.o -c a.cu",
                 "nvcc -DB -O3 -o CMakeFiles/two.dir/a.o -c a.cu"});
  Plan Made = plan({.Paths = {"a.cu"}});
  ASSERT_EQ(Made.Named.size(), 2U);
  EXPECT_EQ(Made.Named[0].Target, "one");
  EXPECT_EQ(Made.Named[1].Macros, Words{"-DB"});
}

TEST_F(PlanTest, ReadsAHeaderThroughItsIncluders) {
  write("a.cu", "#include \"outer.h\"\n");
  write("outer.h", "#include \"inner.h\"\n");
  write("inner.h", "");
  writeDatabase({"nvcc -c a.cu", "nvcc -c b.cu"});
  Plan Made = plan({.Paths = {"inner.h"}});
  EXPECT_EQ(files(Made.Named), Words{"a.cu"});
  EXPECT_EQ(Made.Scope, Words{path("inner.h")});
}

TEST_F(PlanTest, WalksAFolderThatHasNoDatabase) {
  write("main.cu", "#include \"kernel.cu\"\n");
  for (const char *Name :
       {"kernel.cu", "sub/b.cu", "plain.cpp", ".git/c.cu", "third_party/d.cu",
        "out/CMakeCache.txt", "out/e.cu"})
    write(Name, "");
  EXPECT_EQ(files(plan({.Paths = {"."}}).Named),
            (Words{"main.cu", "sub/b.cu"}));
}

TEST_F(PlanTest, PrefersFlagsToADatabaseThatWasNotNamed) {
  writeDatabase({"nvcc -DA -c a.cu"});
  Plan Made = plan({.Paths = {"a.cu"}, .Flags = Words{"-DB"}});
  EXPECT_EQ(Made.Named.at(0).Macros, Words{"-DB"});
}

TEST_F(PlanTest, ForgetsAnotherProjectsDatabase) {
  writeDatabase({"nvcc -DA -c a.cu"});
  Plan Made = plan({.Paths = {write("examples/b.cu", "")}});
  EXPECT_EQ(files(Made.Named), Words{"examples/b.cu"});
  EXPECT_TRUE(Made.BuildFolder.empty() && Made.Others.empty());
}

TEST_F(PlanTest, FailsOnlyTheFilesThatCannotBePlanned) {
  writeDatabase({"nvcc -c a.cu", "nvcc -optf gone.rsp -c b.cu"});
  write("absent.cu", "");
  Plan Made = plan({{"missing.cu", "a.cu", "b.cu", "absent.cu"}, "build"});
  EXPECT_EQ(files(Made.Named), Words{"a.cu"});
  ASSERT_EQ(Made.Failed.size(), 3U);
  EXPECT_TRUE(StringRef(Made.Failed[0].Error).contains("No such file"));
  EXPECT_TRUE(StringRef(Made.Failed[1].Error).contains("gone.rsp"));
  EXPECT_TRUE(
      StringRef(Made.Failed[2].Error).contains("not in the compilation"));
}

TEST_F(PlanTest, SaysWhatIsWrongWithADatabase) {
  EXPECT_TRUE(refuses({.BuildFolder = "build"}, "No such file"));
  write("build/compile_commands.json", R"([{"file": "a.cu"}])");
  EXPECT_TRUE(refuses({.BuildFolder = "build"}, "entries[0].directory"));
  write("build/compile_commands.json", std::string(1'000'000, '['));
  EXPECT_TRUE(refuses({.BuildFolder = "build"}, "limit of 256"));
  write("build/compile_commands.json", "[]");
  EXPECT_EQ(plan({.BuildFolder = "build"}).Failed.size(), 1U);
}

TEST_F(PlanTest, FindsTheToolkitOfTheOptionThenTheCommandThenTheEnvironment) {
  std::string Conda = Top + "/conda";
  write("../conda/targets/x86_64-linux/include/cuda_runtime.h", "");
  write("../conda/bin/nvcc", "");
  writeDatabase({Conda + "/bin/nvcc -c a.cu", "nvcc -c b.cu"});
  Plan Made = plan({.BuildFolder = "build"});
  EXPECT_EQ(Made.Named.at(0).Toolkit, Conda);
  EXPECT_EQ(Made.Named.at(0).ToolkitInclude,
            Conda + "/targets/x86_64-linux/include");
  EXPECT_EQ(Made.Named.at(1).Toolkit, Top + "/cuda");
  Made = plan({.BuildFolder = "build", .CudaPath = Top + "/cuda"});
  EXPECT_EQ(Made.Named.at(0).Toolkit, Top + "/cuda");
  EXPECT_TRUE(
      refuses({.BuildFolder = "build", .CudaPath = Root}, "--cuda-path"));
}

TEST_F(PlanTest, EachEntryKeepsItsOwnChoiceOfGcc) {
  writeDatabase({"clang++ --gcc-toolchain=/gcc -c a.cu", "clang++ -c b.cu",
                 "clang++ --gcc-toolchain=/gcc -c c.cu"});
  Plan Made = plan({.BuildFolder = "build"});
  EXPECT_TRUE(Made.Named.at(1).ClangFlags.at(0).starts_with("--gcc-install"));
  EXPECT_EQ(Made.Named.at(2).ClangFlags, Made.Named.at(0).ClangFlags);
}

TEST_F(PlanTest, EditsOnlyTheProjectsOwnFiles) {
  write(".git/HEAD", "");
  write("libs/other/.git", "");
  writeDatabase({"nvcc -c src/a.cu"});
  Plan Made = plan({.BuildFolder = "build"});
  auto Why = [&](const std::string &File) {
    return Made.whyReadOnly(File).value_or("editable");
  };
  EXPECT_EQ(Why(path("include/a.h")), "editable");
  EXPECT_EQ(Why("/usr/include/stdio.h"), "it is a system file");
  EXPECT_TRUE(Why(Root + "2/a.h").starts_with("it is outside"));
  EXPECT_TRUE(Why(path("build/a.h")).starts_with("it is generated"));
  EXPECT_TRUE(
      Why(path("src/External/a.h")).starts_with("it is in the vendored"));
  EXPECT_TRUE(Why(path("libs/other/a.h")).starts_with("it is in the vendored"));
}

} // namespace
