#include "Index/Linkage.h"
#include <gtest/gtest.h>

namespace cudafix {
namespace {

UnitSummary unit(const char *File, const std::vector<const char *> &Defines,
                 const std::vector<const char *> &Calls = {}) {
  auto Code = std::make_shared<CodeStore>();
  const Node *Body = &Code->Nodes.emplace_back(Node{NodeKind::Block});
  for (const char *Name : Defines)
    Code->Functions.push_back(
        {.Name = Name, .Key = Name, .Where = {File}, .Body = Body});
  for (const char *Name : Calls)
    Code->Functions.push_back({.Name = Name, .Key = Name});
  return {File, "", false, Code};
}

using Groups = std::vector<std::vector<size_t>>;

TEST(Linkage, GivesEachMainTheNearestDefinition) {
  UnitSummary A = unit("/p/a/main.cu", {"main"}, {"run"});
  UnitSummary B = unit("/p/b/main.cu", {"main"}, {"run"});
  UnitSummary RunB = unit("/p/b/run.cu", {"run"});
  UnitSummary RunA = unit("/p/a/run.cu", {"run"});
  EXPECT_EQ(groupIntoPrograms({&A, &B, &RunB, &RunA}),
            (Groups{{0, 3}, {1, 2}}));
}

TEST(Linkage, LinksNeitherOfTwoEquallyLikelyDefinitions) {
  UnitSummary Main = unit("/p/main.cu", {"main"}, {"run"});
  UnitSummary Fast = unit("/p/fast.cu", {"run"});
  UnitSummary Slow = unit("/p/slow.cu", {"run"});
  EXPECT_EQ(groupIntoPrograms({&Main, &Fast, &Slow}).front().size(), 1U);
}

TEST(Linkage, LooksForCallersOnlyWhileMainIsMissing) {
  UnitSummary Library = unit("/p/run.cu", {"run"}, {"log"});
  UnitSummary Main = unit("/p/main.cu", {"main"}, {"run"});
  using Names = std::vector<std::string>;
  EXPECT_EQ(openNames({&Library}), (Names{"log", "run"}));
  EXPECT_EQ(openNames({&Library, &Main}), Names{"log"});
}

TEST(Summary, SurvivesTheCacheOnlyWhole) {
  std::string Bytes = serialise(unit("/p/run.cu", {"run"}, {"log"}));
  std::optional<UnitSummary> Read = deserialise(Bytes);
  ASSERT_TRUE(Read);
  EXPECT_EQ(Read->Code->Functions[0].Body, &Read->Code->Nodes[0]);
  EXPECT_EQ(serialise(*Read), Bytes);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(deserialise(Bytes.substr(0, Size))) << Size;
}

} // namespace
} // namespace cudafix
