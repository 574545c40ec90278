#include "Config/ConfigurationFile.h"
#include <gtest/gtest.h>

using namespace cudafix;

namespace {

llvm::Expected<Configuration> parse(llvm::StringRef Text) {
  return parseConfiguration(Text, "/p/.cudafix.yaml",
                            {"alloc-size", "copy-size", "stack-array"});
}

std::string errorOf(llvm::StringRef Text) {
  return toString(parse(Text).takeError());
}

bool excludes(const std::string &Glob, llvm::StringRef File) {
  return !llvm::cantFail(parse("exclude: '" + Glob + "'")).covers(File);
}

TEST(Configuration, ReadsEveryKindOfValue) {
  auto Read = parse(R"(version: 1
ignore: copy-size
select: [alloc-size, copy-size]
unsafe-fixes: true
stack-limit: 64KiB
on-error: throw
baseline: old.json
verify:
  run:
    - ./a "x, y"
    - |
      ./b
  sanitizers: none
  tolerance: 1e-4
)");
  ASSERT_EQ(toString(Read.takeError()), "");
  EXPECT_TRUE(Read->Chosen.enables("alloc-size"));
  EXPECT_FALSE(Read->Chosen.enables("copy-size"));
  EXPECT_FALSE(Read->Chosen.enables("stack-array"));
  EXPECT_TRUE(Read->Chosen.UnsafeFixes);
  EXPECT_EQ(Read->Chosen.StackLimit, 65536U);
  EXPECT_EQ(Read->Chosen.Failure, OnError::Throw);
  EXPECT_EQ(Read->Baseline, "/p/old.json");
  EXPECT_EQ(Read->Verify.Runs,
            (std::vector<std::string>{"./a \"x, y\"", "./b\n"}));
  EXPECT_EQ(Read->Verify.Folder, "/p");
  EXPECT_TRUE(Read->Verify.Sanitizers.empty());
  EXPECT_EQ(Read->Verify.Tolerance, 1e-4);
}

TEST(Configuration, TakesAFileAsPeopleSaveIt) {
  EXPECT_EQ(errorOf(""), "");
  EXPECT_EQ(errorOf("# only a comment"), "");
  auto Read =
      parse("\xEF\xBB\xBF# caf\xE9\r\nversion: 1\r\ncheck-macro: CK\r\n");
  ASSERT_EQ(toString(Read.takeError()), "");
  EXPECT_EQ(Read->Chosen.CheckMacro, "CK");
}

TEST(Configuration, NamesThePlaceAndTheCauseOfAnError) {
  const std::pair<llvm::StringRef, llvm::StringRef> Cases[] = {
      {"\nstack_limit: 1",
       ":2:1: unknown key 'stack_limit'; did you mean 'stack-limit'?"},
      {"run: x", ":1:1: 'run' belongs under 'verify:'"},
      {"verify:\n  timeot: 1",
       ":2:3: unknown key 'timeot'; did you mean 'timeout'?"},
      {"select: [aloc-size]",
       "unknown rule 'aloc-size'; did you mean 'alloc-size'?"},
      {"version: 2\nnovel: 1", "reads version 1, not version 2"},
      {"novel: 1\nversion: 2", "reads version 1, not version 2"},
      {"on-error: log\non-error: exit", ":2:1: 'on-error' is given twice"},
      {"on-error: [log, exit]", "expected one value"},
      {"on-error:", "expected one value"},
      {"unsafe-fixes: perhaps", "the choices are true, false"},
      {"stack-limit: -1", "'-1' is not a size"},
      {"stack-limit: 99999999999999G", "is not a size"},
      {"check-macro: A(x)", "is not an identifier"},
      {"exclude: '[a'", "'[a' is not a glob"},
      {"exclude: *.cu", "quote what starts with '*'"},
      {"verify: {ignore-output: '('}", "is not a regular expression"},
      {"- select", "expected lines of the form"},
      {"select: [a", "/p/.cudafix.yaml:1:"},
  };
  for (auto [Text, Expected] : Cases)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, Expected.str(), errorOf(Text));
}

TEST(Configuration, GlobsNameFilesAndFolders) {
  EXPECT_TRUE(excludes("old", "/p/src/old/a.cu"));
  EXPECT_TRUE(excludes("old/", "/p/old/a.cu"));
  EXPECT_FALSE(excludes("old", "/p/older/a.cu"));
  EXPECT_TRUE(excludes("*_gen.cu", "/p/src/a_gen.cu"));
  EXPECT_TRUE(excludes("src/old", "/p/src/old/x/a.cu"));
  EXPECT_FALSE(excludes("src/old", "/p/lib/src/old/a.cu"));
  EXPECT_TRUE(excludes("**/src/old", "/p/lib/src/old/a.cu"));
  EXPECT_TRUE(excludes("src/**/a.cu", "/p/src/a.cu"));
  EXPECT_TRUE(excludes("src/**/a.cu", "/p/src/x/y/a.cu"));
  EXPECT_FALSE(excludes("./a.cu", "/p/src/a.cu"));
  EXPECT_TRUE(excludes(".", "/p/src/a.cu"));
  EXPECT_TRUE(excludes("/old", "/p/old/a.cu"));
  EXPECT_TRUE(excludes("/p/old", "/p/old/a.cu"));
  EXPECT_FALSE(excludes("", "/p/a.cu"));
}

TEST(Configuration, GlobsReachFilesOutsideTheirFolder) {
  auto Matches = [](llvm::StringRef Glob) {
    return llvm::cantFail(PathPattern::create(Glob, "/home/p/build"))
        .matches("/home/p/src/old/a.cu");
  };
  for (const char *Glob : {"old", "*.cu", "..", "../src/old", "/home/p/src"})
    EXPECT_TRUE(Matches(Glob)) << Glob;
  for (const char *Glob : {"home", ".", "./*.cu", "src/old", "../old", "/src"})
    EXPECT_FALSE(Matches(Glob)) << Glob;
}

} // namespace
