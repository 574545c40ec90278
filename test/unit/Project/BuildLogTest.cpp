#include "Project/BuildLog.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

namespace cudafix {
namespace {

using Lines = std::vector<std::string>;

Lines entriesOf(llvm::StringRef Log) {
  Lines Found;
  for (const DatabaseEntry &Each : parseBuildLog(Log, "/top"))
    Found.push_back(Each.File + ": " + llvm::join(Each.Command, "|"));
  return Found;
}

TEST(BuildLog, FollowsMakeIntoFolders) {
  EXPECT_EQ(entriesOf("make[1]: Entering directory '/a'\r\n"
                      "make[1]: Entering directory `/b'\r\n"
                      "make[1]: Leaving directory '/a'\r\n"
                      "nvcc x.cu\r\n"
                      "make[1]: Leaving directory '/b'\r\n"
                      "nvcc y.cu"),
            (Lines{"/b/x.cu: nvcc|x.cu", "/top/y.cu: nvcc|y.cu"}));
}

TEST(BuildLog, CdLastsForItsShell) {
  EXPECT_EQ(entriesOf("(cd a && nvcc x.cu); cd 'b c'; nvcc y.cu\nnvcc z.cu"),
            (Lines{"/top/a/x.cu: nvcc|x.cu", "/top/b c/y.cu: nvcc|y.cu",
                   "/top/z.cu: nvcc|z.cu"}));
}

TEST(BuildLog, SkipsWhatStandsBeforeTheCompiler) {
  EXPECT_EQ(
      entriesOf("  [1/2] A=1 ccache /bin/nvcc -c \\\n x.cu 2>&1 | tee x.c\n"
                "\x1b[1mx86_64-linux-gnu-g++-12\x1b[0m y.cpp"),
      (Lines{"/top/x.cu: /bin/nvcc|-c|x.cu",
             "/top/y.cpp: x86_64-linux-gnu-g++-12|y.cpp"}));
}

TEST(BuildLog, GivesEachSourceItsOwnEntry) {
  EXPECT_EQ(entriesOf("nvcc '-DA=f(1;2)' $(flags (a)) x.cu y.c -include z.cu"),
            (Lines{"/top/x.cu: nvcc|-DA=f(1;2)|x.cu|-include|z.cu",
                   "/top/y.c: nvcc|-DA=f(1;2)|y.c|-include|z.cu"}));
}

TEST(BuildLog, IgnoresOtherLines) {
  EXPECT_EQ(
      entriesOf(
          "echo nvcc x.cu\nnvcc x.o -o x\ngcc -MM x.c\ncp x.cu y.cu\n"
          "src/x.cc:3: warning: in y.cc\nsrc/main.cc src/y.cc\nit's `odd"),
      Lines{});
}

} // namespace
} // namespace cudafix
