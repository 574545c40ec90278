#include "IR/Graph.h"
#include "IR/Schedule.h"
#include <gtest/gtest.h>

namespace cudafix::ir {
namespace {

const Type Int{.Kind = TypeKind::Integer, .Size = 4, .Name = "int"};
const Node Place{.Ty = &Int};

Graph returning(Register Result) {
  return {{{&Place, Constant{42}}, {&Place, SetResult{Result}}},
          {{0, 2, Return{}, &Place}}};
}

TEST(Verifier, RefusesAUseBeforeItsDefinition) {
  EXPECT_EQ(verify(returning(Register(0))), "");
  EXPECT_NE(verify(returning(Register(1))), "");
}

TEST(Printer, NamesInstructionsAndTheirOperands) {
  std::string Text = print(returning(Register(0)));
  for (const char *Part : {"Constant", "42", "SetResult", "Return"})
    EXPECT_NE(Text.find(Part), std::string::npos) << Text;
}

TEST(Schedule, KeepsALoopTogetherBeforeItsExit) {
  Schedule Plan = schedule({{1}, {3, 2}, {1}, {}}, 0).value_or(Schedule());
  EXPECT_EQ(Plan.Order, (std::vector<uint32_t>{0, 1, 2, 3}));
  EXPECT_EQ(Plan.Loops, (std::vector<std::pair<uint32_t, uint32_t>>{{1, 3}}));
}

TEST(Schedule, RefusesALoopWithTwoEntries) {
  EXPECT_FALSE(schedule({{1, 2}, {2}, {1}}, 0));
}

} // namespace
} // namespace cudafix::ir
