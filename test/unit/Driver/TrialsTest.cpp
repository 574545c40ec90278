#include "Project.h"

using namespace cudafix;

namespace {

class Trials : public ProjectTest {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    // The wrong fix parses, so only a build with nvcc can tell.
    source("a.cu", "#ifdef __clang__\nint onlyInClang();\n#endif\n"
                   "int main() {\n  int a = 11, b = 22, c = 33;\n"
                   "  return a + b - c;\n}\n");
    Rules = {{"11", "10 + 1"}, {"22", "onlyInClang()"}, {"33", "30 + 3"}};
    Request.Verify.emplace();
  }
};

TEST_F(Trials, AFixThatBreaksTheBuildIsLeftOutOfWhatIsWritten) {
  Outcome Result = runOn();
  ASSERT_TRUE(Result.Verified);
  EXPECT_EQ(Result.Verified->Result, Verdict::Regressed);
  ASSERT_EQ(Result.Findings.size(), 3U);
  EXPECT_TRUE(Result.Findings[0].Applied);
  EXPECT_FALSE(Result.Findings[1].Applied);
  EXPECT_TRUE(Result.Findings[1].Found.Declined.starts_with("backed out"));
  EXPECT_TRUE(llvm::StringRef(read("a.cu"))
                  .contains("int a = 10 + 1, b = 22, c = 30 + 3;"));
}

TEST_F(Trials, AChainOfLaterFixesGoesWithTheFixThatStartedIt) {
  Rules.push_back({"a + b", "b + a", "", "= onlyInClang()"});
  Rules.push_back({"- c", "- +c", "", "b + a"});
  Rules.push_back({"main()", "main(void)", "", "10 + 1"});
  EXPECT_EQ(runOn().Findings.size(), 4U);
  EXPECT_TRUE(llvm::StringRef(read("a.cu"))
                  .ends_with("int main(void) {\n"
                             "  int a = 10 + 1, b = 22, c = 30 + 3;\n"
                             "  return a + b - c;\n}\n"));
}

} // namespace
