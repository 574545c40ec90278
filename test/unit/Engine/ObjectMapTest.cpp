#include "Engine/ObjectMap.h"
#include "Engine/Contents.h"
#include <gtest/gtest.h>
#include <map>
#include <random>
#include <set>

namespace cudafix {
namespace {

TEST(ObjectMap, CopiesKeepTheirContentsAndCompareByDifference) {
  for (unsigned Seed = 0; Seed < 50; ++Seed) {
    std::mt19937 Chance(Seed);
    std::array<Contents, 3> States;
    ObjectMap::Arena Owner;
    std::array<ObjectMap, 2> Maps;
    std::array<std::map<unsigned, const Contents *>, 2> Plain;
    for (int Step = 0; Step < 200; ++Step) {
      if (Step == 100) {
        ++Owner.Epoch;
        Maps[1] = Maps[0];
        Plain[1] = Plain[0];
      }
      unsigned Slot = Chance() % (Step * 5 + 1);
      Maps[0].set(Slot, Plain[0][Slot] = &States[Chance() % 3], Owner);
    }
    std::set<unsigned> Expected, Visited;
    for (auto [Slot, State] : Plain[0]) {
      ASSERT_EQ(Maps[0].lookup(Slot), State);
      ASSERT_EQ(Maps[1].lookup(Slot), Plain[1][Slot]);
      if (State != Plain[1][Slot])
        Expected.insert(Slot);
    }
    Maps[0].compare(Maps[1], true,
                    [&](unsigned Slot, const Contents *, const Contents *) {
                      Visited.insert(Slot);
                    });
    ASSERT_EQ(Visited, Expected) << "seed " << Seed;
  }
}

} // namespace
} // namespace cudafix
