#include "Engine/Memory.h"
#include "Solver/Solver.h"
#include <gtest/gtest.h>
#include <random>

namespace cudafix {
namespace {

const Type Int{.Kind = TypeKind::Integer, .Signed = true, .Size = 4};

TEST(Memory, AJoinReadsAsThePathThatWasTaken) {
  constexpr int64_t Cells = 6;
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    std::mt19937 Chance(Seed);
    Trace Run;
    Memory Store(Run);
    Object *Array = Store.create(ObjectKind::Variable);
    Store.zero(*Array);
    auto At = [&](int64_t Index) {
      return Store.keep({.Number = Index * Int.Size, .Target = Array});
    };
    auto Scribble = [&](std::array<int64_t, Cells> Plain) {
      for (int Step = 0; Step < 3; ++Step) {
        auto Index = int64_t(Chance() % Cells);
        Store.write(At(Index), &Int,
                    Store.keep({Plain[Index] = int64_t(Chance() % 9)}));
      }
      return Plain;
    };
    std::array<int64_t, Cells> Start = Scribble({});
    Snapshot Before = Store.save();
    std::array<int64_t, Cells> Then = Scribble(Start);
    Snapshot AfterThen = Store.save();
    Store.restore(Before);
    std::array<int64_t, Cells> Else = Scribble(Start);
    Atom Taken = Run.Atoms.next();
    Store.join(Run.Atoms.freshCondition(false), AfterThen);
    Solver Decide(Run.Atoms);
    for (int64_t Index = 0; Index < Cells; ++Index) {
      const Poly &Held = Store.read(*At(Index), &Int)->Number;
      ASSERT_EQ(Decide.evaluate(Held, {{Taken, 1}}), Then[Index])
          << "seed " << Seed;
      ASSERT_EQ(Decide.evaluate(Held, {{Taken, 0}}), Else[Index])
          << "seed " << Seed;
    }
  }
}

TEST(Memory, AWriteAtAnUnknownIndexHidesWhatItMayHaveChanged) {
  Trace Run;
  Memory Store(Run);
  Object *Array = Store.create(ObjectKind::Variable);
  Store.write(Store.pointerTo(Array), &Int, Store.keep({7}));
  Store.write(
      Store.keep({.Number = Run.Atoms.fresh() * Int.Size, .Target = Array}),
      &Int, Store.keep({8}));
  EXPECT_FALSE(Store.read({.Target = Array}, &Int)->Number.constant());
}

} // namespace
} // namespace cudafix
