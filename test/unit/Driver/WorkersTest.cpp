#include "Driver/Workers.h"
#include "gtest/gtest.h"
#include <unistd.h>

using namespace cudafix;

namespace {

Task named(std::string &Order, char Name, int Cost,
           std::vector<size_t> After = {}) {
  return {[=] { return std::string(1, Name); },
          [&](llvm::Expected<std::string> Result, Duration) {
            Order += cantFail(std::move(Result));
          },
          Duration(Cost), std::move(After)};
}

TEST(WorkerPool, StartsTheTaskWithTheMostWorkBehindIt) {
  std::string Order;
  WorkerPool({.Jobs = 1})
      .run({named(Order, 'a', 5), named(Order, 'b', 1),
            named(Order, 'c', 9, {1}), named(Order, 'd', 7)});
  EXPECT_EQ(Order, "bcda");
}

TEST(WorkerPool, ShowsATaskWhatTheEarlierOnesGave) {
  std::string Order;
  Task Last = named(Order, '-', 0, {0, 1});
  Last.Work = [&] { return std::to_string(Order.size()); };
  WorkerPool({.Jobs = 4})
      .run({named(Order, 'a', 0), named(Order, 'a', 0), Last});
  EXPECT_EQ(Order, "aa2");
}

TEST(WorkerPool, NeverWaitsForAChore) {
  std::string Order;
  WorkerPool Pool({.Jobs = 2});
  Pool.addChore({[] { return std::to_string(pause()); }});
  Pool.run(named(Order, 'a', 0));
  Pool.run({named(Order, 'b', 1), named(Order, 'c', 0)});
  EXPECT_EQ(Order, "abc");
}

} // namespace
