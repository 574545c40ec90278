#include "Analysis/Threads/BlockSample.h"
#include "Analysis/Order.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr int64_t MaxThreads = 1024;
/// A count that fills no block, and a count of passes that shows a second one.
constexpr int64_t UnevenCount = 1000, SmallCount = 8, SampleOfData = 2;
/// For all threads together, in one evaluation of a recurrence.
constexpr uint64_t MaxPasses = 16 * MaxThreads, EffortOfPass = 32;
constexpr ThreadValue Lost{0, Certainty::Lost};

template <class Operation>
ThreadValues combine(const ThreadValues &A, const ThreadValues &B,
                     Operation Apply) {
  ThreadValues Result;
  Result.resize_for_overwrite(std::max(A.size(), B.size()));
  for (unsigned Thread = 0; Thread < Result.size(); ++Thread)
    Result[Thread] = Apply(A.of(Thread), B.of(Thread));
  return Result;
}

ThreadValue apply(const Symbol &Known, ThreadValue Left, ThreadValue Right) {
  int64_t A = Left.Number, B = Right.Number;
  auto Gives = [&](int64_t Number) {
    return ThreadValue{Number, std::max(Left.From, Right.From)};
  };
  if (Known.Is != SymbolKind::Operation)
    return Gives(Known.Is == SymbolKind::Minimum ? std::min(A, B)
                                                 : std::max(A, B));
  bool Divides = B != 0 && A != INT64_MIN, Shifts = B >= 0 && B < 63;
  switch (Known.Op) {
  case Operator::GreaterEqual:
    return Gives(A >= 0);
  case Operator::Equal:
    return Gives(A == 0);
  case Operator::Divide:
    return Divides ? Gives(A / B) : Lost;
  case Operator::Remainder:
    return Divides ? Gives(A % B) : Lost;
  case Operator::ShiftLeft:
    return Shifts ? Gives(int64_t(uint64_t(A) << B)) : Lost;
  case Operator::ShiftRight:
    return Shifts ? Gives(A >> B) : Lost;
  case Operator::BitAnd:
    return Gives(A & B);
  case Operator::BitOr:
    return Gives(A | B);
  case Operator::BitXor:
    return Gives(A ^ B);
  default:
    return Lost;
  }
}

int64_t clampTo(const Interval &Range, int64_t Number) {
  return std::max(Range.Low, std::min(Number, Range.High));
}

} // namespace

ThreadValues both(const ThreadValues &A, const ThreadValues &B) {
  return combine(A, B, [](ThreadValue One, ThreadValue Other) {
    if (One.isFalse() || Other.isFalse())
      return One.isFalse() && (!Other.isFalse() || One.From < Other.From)
                 ? One
                 : Other;
    return ThreadValue{1, std::max(One.From, Other.From)};
  });
}

int64_t BlockSample::preferred(Atom Input) const {
  bool IsFlat = Started.Threads[1]->Number == 1;
  // Inputs that are unrelated get values far apart.
  int64_t Rank = Kind.Reversed ? 63 - Input % 64 : Input % 64;
  return clampTo(Atoms[Input].Range,
                 Atoms[Input].IsStatus     ? 0
                 : OfBlock.contains(Input) ? (IsFlat ? 128 : 16)
                 : OfGrid.contains(Input)
                     ? (Kind.Round ? MaxThreads : UnevenCount)
                     : (2 + Rank) * MaxThreads);
}

/// Chooses inputs that reach the launch and give it a valid shape, as near to
/// the preferred ones as the program's tests allow.
bool BlockSample::solveForHost() {
  std::vector<Poly> Valid{
      Atoms.isAtLeastZero(MaxThreads - Started.threadsPerBlock())};
  for (const Value *Count :
       llvm::concat<const Value *const>(Started.Blocks, Started.Threads))
    if (!Atoms.lossIn(Count->Number))
      Valid.push_back(Atoms.isAtLeastZero(Count->Number - 1));
  std::vector<Poly> Related = Valid;
  for (const Value *Each : Started.Arguments)
    Related.push_back(Each->Number);
  llvm::append_range(Valid, Prover.conditionsAt(Started, Related));
  // The solver cannot reason about a recurrence, except on the first pass.
  Substitution First;
  if (llvm::any_of(Valid,
                   [&](const Poly &Each) { return Atoms.lacksAlgebra(Each); }))
    for (const Path *Loop : loopsAround(Started))
      for (Atom Counter : Loop->Counters)
        if (Atoms[Counter].start().constant())
          First[Counter] = Atoms[Counter].start();
  for (Poly &Each : Valid)
    Each = Atoms.substitute(Each, First);
  Model Wanted;
  Atoms.anyLeaf(Prover.Decide.withRanges(Valid), [&](Atom Each) {
    if (!Atoms.isRanged(Each) && !Atoms[Each].Cause)
      Wanted[Each] = preferred(Each);
    return false;
  });
  Answer Found = Prover.Decide.solve(Valid, Wanted);
  bool IsPreferred = bool(Found);
  if (!IsPreferred)
    Found = Prover.Decide.solve(Valid);
  if (!IsPreferred && Found) {
    Model Kept;
    // Left to the solver, a stride would be zero, and all rows would meet.
    llvm::SetVector<Atom> Chosen;
    Atoms.anyLeaf(Related, [&](Atom Each) {
      if (Wanted.contains(Each))
        Chosen.insert(Each);
      return false;
    });
    for (Atom Input : Chosen) {
      int64_t Number = Wanted[Input];
      Kept[Input] = Number;
      if (Found.Values[Input] == Number)
        continue;
      if (Answer Closer = Prover.Decide.solve(Valid, Kept))
        Found = std::move(Closer);
      else
        Kept.erase(Input);
    }
  }
  // An input such as the width of a halo has to be small.
  for (auto Next = Wanted.begin(); !Found && Next != Wanted.end(); ++Next)
    if (OfGrid.contains(Next->first)) {
      Model Trial = Wanted;
      Trial[Next->first] = clampTo(Atoms[Next->first].Range, SmallCount);
      Found = Prover.Decide.solve(Valid, Trial);
    }
  Inputs = std::move(Found.Values);
  return bool(Found);
}

std::optional<BlockSample> BlockSample::choose(const Launch &Started,
                                               SampleKind Kind,
                                               WitnessFinder &Prover) {
  BlockSample Sample(Started, Kind, Prover);
  Symbols &Atoms = Prover.Run.Atoms;
  for (int Axis = 0; Axis < 3; ++Axis)
    for (auto [Count, Into] : {std::pair(Started.Blocks[Axis], &Sample.OfGrid),
                               {Started.Threads[Axis], &Sample.OfBlock}})
      Atoms.anyLeaf(Count->Number, [Into = Into](Atom Each) {
        Into->insert(Each);
        return false;
      });
  if (Atoms.lossIn(Started.threadsPerBlock()) || !Sample.solveForHost())
    return std::nullopt;
  Certainty From = Certainty::Exact;
  for (int Axis = 0; Axis < 3; ++Axis) {
    ThreadValue Count = Sample.evaluate(Started.Threads[Axis]->Number)[0];
    if (Count.From > Certainty::BlockData || Count.Number < 1 ||
        Count.Number > MaxThreads)
      return std::nullopt;
    Sample.Shape[Axis] = Count.Number;
    From = std::max(From, std::min(Count.From, Certainty::Input));
  }
  if (Sample.threads() > MaxThreads)
    return std::nullopt;
  for (int64_t Axis = 0, Stride = 1; Axis < 3; Stride *= Sample.Shape[Axis++]) {
    if (std::optional<Atom> Index = Started.ThreadIdx[Axis].atom())
      for (unsigned Thread = 0; Thread < Sample.threads(); ++Thread)
        Sample.Indices[*Index].push_back(
            {Thread / Stride % Sample.Shape[Axis], From});
    if (std::optional<Atom> Index = Started.BlockIdx[Axis].atom())
      Sample.Indices[*Index] = {ThreadValue()};
  }
  return Sample;
}

bool BlockSample::takeLaterBlock(bool Halfway) {
  bool Moved = false;
  for (int Axis = 0; Axis < 3; ++Axis) {
    ThreadValue Last = evaluate(Started.Blocks[Axis]->Number - 1)[0];
    Last.Number /= Halfway ? 2 : 1;
    if (std::optional<Atom> Index = Started.BlockIdx[Axis].atom();
        Index && Last.From <= Certainty::Input && Last.Number > 0) {
      set(*Index, {Last});
      Moved = true;
    }
  }
  return Moved;
}

void BlockSample::set(Atom Counter, ThreadValues Values) {
  Indices[Counter] = std::move(Values);
  // Atoms grow with time, so only later ones can be computed from this one.
  Computed.erase(Computed.lower_bound(Counter), Computed.end());
}

ThreadValues BlockSample::leaf(Atom Unknown) {
  const Symbol &Known = Atoms[Unknown];
  if (Known.Cause)
    return {Lost};
  ThreadValue Common{clampTo(Known.Range, SampleOfData), Certainty::BlockData};
  if (Known.IsInCommonMemory) {
    ThreadValues Where = evaluate(Known.Left.value_or(0));
    bool Same = llvm::all_of(Where, [&](ThreadValue Each) {
      return Each.isDecided() && Each.Number == Where[0].Number;
    });
    if (Same)
      return {Common};
    return {{clampTo(Known.Range, 0), Where[0].From <= Certainty::Input
                                          ? Certainty::ThreadData
                                          : Certainty::Opaque}};
  }
  if (Unknown >= Started.FirstAtom && Known.Varies)
    return {{0, Known.Is == SymbolKind::Ranged ? Certainty::Lost
                                               : Certainty::Opaque}};
  if (Known.Real && Known.Varies)
    return {{0, Certainty::Opaque}};
  if (Known.Is == SymbolKind::Ranged) {
    if (auto Solved = Inputs.find(Unknown); Solved != Inputs.end())
      return {{Solved->second}};
    return evaluate(Known.start());
  }
  bool IsExact = OfGrid.contains(Unknown) && !OfBlock.contains(Unknown);
  UsedInputs |= !IsExact;
  return {{Inputs.try_emplace(Unknown, preferred(Unknown)).first->second,
           IsExact ? Certainty::Exact : Certainty::Input}};
}

ThreadValues BlockSample::iterate(const Symbol &Iteration) {
  std::vector<ThreadValues> Operands;
  size_t Count = 1;
  for (const Poly &Each : Atoms.operandsOf(Iteration))
    Count = std::max(Count, Operands.emplace_back(evaluate(Each)).size());
  ThreadValues Result;
  uint64_t Before = Atoms.PassesEvaluated;
  for (unsigned Thread = 0; Thread < Count; ++Thread) {
    std::vector<int64_t> Numbers;
    Certainty From = Certainty::Exact;
    for (const ThreadValues &Each : Operands) {
      Numbers.push_back(Each.of(Thread).Number);
      From = std::max(From, Each.of(Thread).From);
    }
    std::optional<int64_t> Number =
        From <= Certainty::BlockData &&
                Atoms.PassesEvaluated < Before + MaxPasses
            ? Atoms.evaluate(Iteration, Numbers)
            : std::nullopt;
    Result.push_back(Number ? ThreadValue{*Number, From} : Lost);
  }
  Effort += (Atoms.PassesEvaluated - Before) * EffortOfPass;
  return Result;
}

ThreadValues BlockSample::compute(Atom Unknown) {
  const Symbol &Known = Atoms[Unknown];
  if (Known.Is <= SymbolKind::Ranged)
    return leaf(Unknown);
  if (Known.Is == SymbolKind::Iteration)
    return iterate(Known);
  if (Known.Real || Known.Is == SymbolKind::Truncation) {
    // Sizes are computed in floating point, but the same for all threads.
    Model Given;
    Certainty From = Certainty::Exact;
    bool Differs = Atoms.anyLeaf(Poly::of(Unknown), [&](Atom Each) {
      const ThreadValues &Values = valuesOf(Each);
      Given[Each] = Values[0].Number;
      From = std::max(From, Values[0].From);
      return Values.size() > 1;
    });
    std::optional<int64_t> Number =
        Differs ? std::nullopt
                : Prover.Decide.evaluate(Poly::of(Unknown), Given);
    return {Number ? ThreadValue{*Number, From} : Lost};
  }
  ThreadValues Left = evaluate(*Known.Left), Right = evaluate(*Known.Right);
  if (Known.Op == Operator::And)
    return both(Left, Right);
  if (Known.Is != SymbolKind::Choice)
    return combine(Left, Right, [&](ThreadValue A, ThreadValue B) {
      return apply(Known, A, B);
    });
  ThreadValues Test = evaluate(Known.Test), Result;
  for (unsigned Thread = 0;
       Thread < std::max({Test.size(), Left.size(), Right.size()}); ++Thread) {
    ThreadValue Chosen = (Test.of(Thread).Number ? Left : Right).of(Thread);
    Certainty From = Test.of(Thread).From;
    Result.push_back(
        {Chosen.Number,
         std::max(Chosen.From,
                  From == Certainty::ThreadData ? Certainty::Opaque : From)});
  }
  return Result;
}

const ThreadValues &BlockSample::valuesOf(Atom Unknown) {
  if (auto Index = Indices.find(Unknown); Index != Indices.end())
    return Index->second;
  auto Known = Computed.find(Unknown);
  if (Known == Computed.end())
    Known = Computed.emplace(Unknown, compute(Unknown)).first;
  return Known->second;
}

ThreadValues BlockSample::evaluate(const Poly &Number) {
  if (Number.isBroken())
    return {Lost};
  ThreadValues Sum{ThreadValue()};
  for (const Poly::Term &Each : Number.terms()) {
    ThreadValues Product{{Each.Factor}};
    for (Atom Part : Each.Atoms)
      Product =
          combine(Product, valuesOf(Part), [](ThreadValue A, ThreadValue B) {
            return llvm::MulOverflow(A.Number, B.Number, A.Number)
                       ? Lost
                       : ThreadValue{A.Number, std::max(A.From, B.From)};
          });
    Sum = combine(Sum, Product, [](ThreadValue A, ThreadValue B) {
      return llvm::AddOverflow(A.Number, B.Number, A.Number)
                 ? Lost
                 : ThreadValue{A.Number, std::max(A.From, B.From)};
    });
    Effort += Sum.size();
  }
  return Sum;
}

bool BlockSample::isCostly(const Poly &Number) const {
  return Atoms.lacksAlgebra(Number) || Atoms.anyLeaf(Number, [&](Atom Each) {
    return Atoms[Each].IsInCommonMemory &&
           Atoms.lacksAlgebra(Atoms[Each].Left.value_or(0));
  });
}

std::string BlockSample::nameOf(unsigned Thread) const {
  int64_t X = Thread % Shape[0], Y = Thread / Shape[0] % Shape[1],
          Z = Thread / Shape[0] / Shape[1];
  return Shape[2] > 1   ? llvm::formatv("({0}, {1}, {2})", X, Y, Z).str()
         : Shape[1] > 1 ? llvm::formatv("({0}, {1})", X, Y).str()
                        : std::to_string(X);
}

Witness BlockSample::witness() {
  std::vector<Poly> Sizes;
  for (const Value *Count :
       llvm::concat<const Value *const>(Started.Blocks, Started.Threads))
    Sizes.push_back(Count->Number);
  return Prover.describe(Inputs, {}, Sizes);
}

} // namespace cudafix
