#include "Project.h"

using namespace cudafix;
using Lines = std::vector<std::string>;

namespace {

using FixLoop = ProjectTest;

TEST_F(FixLoop, ReportsALaterRoundsFindingInTheOriginalText) {
  source("a.cpp", "int a = 11;\nint b = 22 + 5;\n");
  Rules = {{"11", "1 +\n1"}, {"22", "3"}, {"3 + 5", "8"}};
  EXPECT_EQ(fates(runOn({"a.cpp"})),
            (Lines{"1:9 11: fixed", "2:9 22: fixed", "2:9 3 + 5: fixed"}));
  EXPECT_EQ(read("a.cpp"), "int a = 1 +\n1;\nint b = 8;\n");
}

TEST_F(FixLoop, AnOverlappingFixWaitsAndIsAskedAboutOnce) {
  source("a.cpp", "int a = 1 + 2;\n");
  Rules = {{"1 +", "3 +"}, {"+ 2", "+ 4"}};
  int Questions = 0;
  Request.Confirm = [&](const Finding &) { return ++Questions > 0; };
  EXPECT_EQ(fates(runOn({"a.cpp"})),
            (Lines{"1:9 1 +: fixed", "1:11 + 2: fixed"}));
  EXPECT_EQ(read("a.cpp"), "int a = 3 + 4;\n");
  EXPECT_EQ(Questions, 2);
}

TEST_F(FixLoop, RefusalsAndFiltersHoldAcrossRounds) {
  source("a.cpp", "int a = 1, b = 2, c = 3;\n");
  Rules = {{"1", "777"}, {"2", "8"}, {"3", "9"}};
  int Filterings = 0;
  Request.Filter = [&](std::vector<Finding> &Found) {
    if (Filterings++ == 0)
      Found.pop_back();
  };
  Request.Confirm = [](const Finding &Found) { return Found.Message == "1"; };
  EXPECT_EQ(fates(runOn({"a.cpp"})), (Lines{"1:9 1: fixed", "1:16 2: "}));
  EXPECT_EQ(read("a.cpp"), "int a = 777, b = 2, c = 3;\n");
}

TEST_F(FixLoop, BacksOutTheCauseOfAnErrorAndNotTheFixOnItsLine) {
  source("a.cpp", "long old;\nint a = 1 + old, b = 1;\n");
  Rules = {{"long old", "long fresh"}, {"1", "2"}};
  EXPECT_EQ(fates(runOn({"a.cpp"})),
            (Lines{"1:1 long old: backed out: it causes an error: use of "
                   "undeclared identifier 'old'",
                   "2:9 1: fixed", "2:22 1: fixed"}));
  EXPECT_EQ(read("a.cpp"), "long old;\nint a = 2 + old, b = 2;\n");
}

TEST_F(FixLoop, BacksOutAFixThatNeverCuresItsFinding) {
  source("a.cpp", "int a = 1;\n");
  Rules = {{"1", "1 * 2"}};
  EXPECT_EQ(fates(runOn({"a.cpp"})),
            Lines{"1:9 1: backed out: the fault remains after it"});
  EXPECT_EQ(read("a.cpp"), "int a = 1;\n");
}

TEST_F(FixLoop, WhatAroseOnlyFromABackedOutFixGoesWithIt) {
  source("a.cpp", "int a = 1, b = 3, c = 5, d = 7;\n");
  // The first fix never cures its finding, and draws the second. The third
  // draws the fourth.
  Rules = {
      {"1", "1 * 2"}, {"3", "4", "", "* 2"}, {"5", "6"}, {"7", "8", "", "6"}};
  EXPECT_EQ(fates(runOn({"a.cpp"})),
            (Lines{"1:9 1: backed out: the fault remains after it",
                   "1:23 5: fixed", "1:30 7: fixed"}));
  EXPECT_EQ(read("a.cpp"), "int a = 1, b = 3, c = 6, d = 8;\n");
}

TEST_F(FixLoop, AFileMustParseUnderEachOfItsCommands) {
  std::string Text = "int old;\n#ifdef B\nint b = old;\n#endif\n";
  source("a.cpp", Text);
  compile("a.cpp", "-DB");
  Rules = {{"int old", "int fresh"}};
  EXPECT_FALSE(runOn({"a.cpp"}).Findings.at(0).Applied);
  EXPECT_EQ(read("a.cpp"), Text);
}

TEST_F(FixLoop, ChecksACallThatAFixInsertsEvenWithThatRuleOff) {
  source("a.cu", "int main() {\n  cudaFree(0);\n  int wait;\n}\n");
  Rules = {{"int wait;", "cudaDeviceSynchronize();"}};
  Request.SettingsFor = [](llvm::StringRef) {
    return Settings{.DisabledRules = {"unchecked-call"}};
  };
  EXPECT_EQ(fates(runOn()), Lines{"3:3 int wait;: fixed"});
  EXPECT_TRUE(read("a.cu").ends_with(
      "  cudaFree(0);\n  CHECK_CUDA_CALL(cudaDeviceSynchronize());\n}\n"));
}

class SharedHeader : public ProjectTest {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    write("h.h", Header);
    source("a.cpp", "#include \"h.h\"\n");
    Rules = {{"int old", "int fresh"}};
  }
  std::string fate(std::vector<std::string> Paths = {"a.cpp", "h.h"}) {
    Lines Found = fates(runOn(std::move(Paths)));
    EXPECT_EQ(Found.size(), 1U);
    return Found.at(0).substr(Found[0].find(": ") + 2);
  }
  const std::string Header = "extern int old;\n";
};

TEST_F(SharedHeader, IsEditedOnceForAllIncluders) {
  source("b.cpp", "#include \"./h.h\"\n");
  EXPECT_EQ(fate(), "fixed");
  EXPECT_EQ(read("h.h"), "extern int fresh;\n");
}

TEST_F(SharedHeader, NamedAloneDrawsNoFindingsInItsIncluders) {
  write("other.h", Header);
  write("a.cpp", "#include \"h.h\"\n#include \"other.h\"\n" + Header);
  EXPECT_EQ(fate({"h.h"}), "fixed");
}

TEST_F(SharedHeader, IsLeftUnlessNamed) {
  EXPECT_EQ(fate({"a.cpp"}), "the fix must edit h.h, which was not named; "
                             "name it too, or its folder");
  EXPECT_EQ(read("h.h"), Header);
}

TEST_F(SharedHeader, IsLeftIfIncludersDisagree) {
  source("b.cpp", "#include \"h.h\"\n");
  Rules = {{"int old", "int x", "a.cpp"}, {"int old", "int y", "b.cpp"}};
  EXPECT_TRUE(fate().ends_with("need different repairs"));
  EXPECT_EQ(read("h.h"), Header);
}

TEST_F(SharedHeader, IsLeftIfAnIncluderDoesNotParse) {
  source("b.cpp", "#include \"h.h\"\nnonsense\n");
  EXPECT_EQ(
      fate(),
      "the fix must edit h.h, but b.cpp includes it and cannot be analysed");
}

TEST_F(FixLoop, AnUnnamedIncluderMustStillParse) {
  write("gpu/h.h", "extern int old;\n");
  source("gpu/a.cu", "#include \"h.h\"\n");
  source("host/b.cpp", "#include \"../gpu/h.h\"\nint b = old;\n");
  Rules = {{"int old", "int fresh"}};
  auto Before = tree();
  EXPECT_TRUE(fates(runOn({"gpu"})).at(0).ends_with("identifier 'old'"));
  EXPECT_EQ(tree(), Before);
}

} // namespace
