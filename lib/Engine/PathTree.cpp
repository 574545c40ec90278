#include "Engine/PathTree.h"
#include "Analysis/Order.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix {
namespace {

/// Keeps the cost of a branch constant. The solver later sees the whole path.
constexpr unsigned MostTestsRecalled = 64;

} // namespace

Path *PathTree::extend(const Moment &At, const Poly &Holds) {
  Path &Inner = Run.Paths.emplace_back(Path{At.Along, At.Expr, At.In, Holds});
  if (At.Along) {
    Inner.Depth = At.Along->Depth + 1;
    Inner.Repeats = At.Along->Repeats;
  }
  return &Inner;
}

Path *PathTree::restrict(const Moment &At, const Poly &Holds) {
  Path *Inner = extend(At, Holds);
  Inner->Guards.push_back({Holds});
  return Inner;
}

llvm::SmallVector<Path *, 2> PathTree::fork(const Moment &At,
                                            llvm::ArrayRef<Poly> Conditions) {
  Fork &Split = Run.Forks.emplace_back(Fork{{}, Conditions.size()});
  llvm::SmallVector<Path *, 2> Arms;
  for (const Poly &Each : Conditions) {
    Arms.push_back(extend(At, Each));
    Arms.back()->Split = &Split;
    Split.Arms.push_back(Arms.back());
  }
  return Arms;
}

const Path *PathTree::unite(llvm::ArrayRef<const Path *> Paths,
                            const Frame *In) {
  const Path *Top = Paths[0];
  for (const Path *Each : Paths)
    Top = commonPath(Top, Each);
  llvm::SmallSetVector<const Path *, 8> Covered(Paths.begin(), Paths.end());
  llvm::SmallDenseMap<const Fork *, size_t> Arrived;
  for (size_t Next = 0; Next < Covered.size(); ++Next) {
    const Path *Each = Covered[Next];
    if (Each == Top)
      return settle(Top);
    Covered.insert_range(Each->Parts);
    if (Each->Split && !Closed.contains(Each) &&
        ++Arrived[Each->Split] == Each->Split->Open)
      Covered.insert(Each->Outer);
  }

  std::vector<const Path *> Parts;
  for (const Path *Each : Covered) {
    const Path *Above = Each->Outer;
    while (Above != Top && !Covered.contains(Above))
      Above = Above->Outer;
    if (Above == Top && Each->Parts.empty())
      Parts.push_back(Each);
  }
  if (Parts.size() == 1)
    return Parts[0];
  Poly Any = 0;
  for (const Path *Each : Parts)
    Any = Run.Atoms.either(Any, conditionBelow(Each, Top, Run.Atoms));
  Path *Either = restrict({0, Parts[0]->Origin, In, Top}, Any);
  Either->Parts = std::move(Parts);
  return Either;
}

void PathTree::close(const Path &Arm) {
  for (const Path *Each : Arm.Parts)
    close(*Each);
  if (Arm.Split && Closed.insert(&Arm).second)
    --Arm.Split->Open;
}

const Path *PathTree::settle(const Path *Along) const {
  while (Along && Along->Split && Along->Split->Open == 1 &&
         !Closed.contains(Along))
    Along = Along->Outer;
  return Along;
}

std::optional<bool> PathTree::decide(const Poly &Condition, const Path *Along) {
  if (std::optional<int64_t> Known = Condition.constant())
    return *Known != 0;
  Poly Opposite = 1 - Condition;
  for (unsigned Step = 0; Along && Step < MostTestsRecalled;
       ++Step, Along = Along->Outer)
    if (Along->Holds == Condition || Along->Holds == Opposite)
      return Along->Holds == Condition;
  return std::nullopt;
}

} // namespace cudafix
