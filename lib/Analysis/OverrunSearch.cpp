#include "Analysis/OverrunSearch.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix {
namespace {

/// One size, for a count that need not fill a block and for any other.
struct Size {
  int64_t Uneven, Round;
};
constexpr Size Usual{1000, 1024}, Odd{1001, 2048}, Small{37, 64}, One{1, 1},
    Zero{0, 0}, WholeWarps{1056, 32}, Huge{(1 << 22) + 3, 1 << 22};

constexpr size_t MaxInputs = 10;

using AtomSet = llvm::SmallSetVector<Atom, 8>;

/// The unknowns of some numbers, by how they enter.
struct Leaves {
  AtomSet Quantities, Selectors, Ranged, Divisors;

  void add(const Poly &Number, const Symbols &Atoms, bool Selects = false) {
    Number.anyAtom([&](Atom Each) {
      const Symbol &Known = Atoms[Each];
      if (!Seen.insert({Each, Selects}).second)
        return false;
      if (Known.Is == SymbolKind::Opaque)
        (Selects || Atoms.isCondition(Poly::of(Each)) ? Selectors : Quantities)
            .insert(Each);
      if (Known.Is == SymbolKind::Ranged)
        Ranged.insert(Each);
      if (Known.Is != SymbolKind::Opaque)
        for (const Poly &Part :
             {Known.Left.value_or(0), Known.Right.value_or(0), Known.Step})
          add(Part, Atoms, Selects);
      add(Known.Test, Atoms, true);
      if (Known.Op == Operator::Remainder)
        Atoms.anyLeaf(*Known.Right, [&](Atom Leaf) {
          // A block that is clamped to the count does not make that a block.
          if (!Atoms.anyLeaf(*Known.Left - *Known.Right,
                             [&](Atom Own) { return Own == Leaf; }) ||
              Known.Right->mentions(Leaf))
            Divisors.insert(Leaf);
          return false;
        });
      return false;
    });
  }
  bool has(Atom Each) const {
    return Quantities.contains(Each) || Selectors.contains(Each);
  }
  auto opaque() const {
    return llvm::concat<const Atom>(Quantities, Selectors);
  }

private:
  llvm::SmallDenseSet<std::pair<Atom, unsigned>, 16> Seen;
};

class Sampler {
public:
  Sampler(const BoundClaim &Claim, WitnessFinder &Prover)
      : Claim(Claim), Prover(Prover), Atoms(Prover.Run.Atoms),
        Grid(Claim.At.In->Grid) {}

  std::optional<Witness> run() {
    if (!gather() || !chooseInputs())
      return std::nullopt;
    std::vector<Model> Samples;
    for (Size Each : {Usual, Odd, Small, One, WholeWarps})
      Samples.push_back(sample(Each));
    // An input that has no part in Available may be as small as the code
    // allows.
    for (int64_t Low = 1; Low < Usual.Round && !Unrelated.empty(); Low *= 2)
      for (const AtomSet *Shrunk : {&Unrelated, &Own}) {
        Model &Values = Samples.emplace_back(sample(Odd));
        for (Atom Each : *Shrunk)
          Values[Each] = valueOf(Each, {Low, Low});
      }
    for (Atom Varied : Inputs)
      for (auto [Alone, Others] :
           {std::pair(One, Odd), {Zero, Odd}, {WholeWarps, Odd}, {Huge, Small}})
        (Samples.emplace_back(sample(Others)))[Varied] = valueOf(Varied, Alone);
    if (Prover.Decide.solve(Uniform, Samples[0]).Is == Answer::Unsatisfiable &&
        Prover.Decide.solve(Uniform, Samples[1]).Is == Answer::Unsatisfiable)
      for (Model &Each : llvm::MutableArrayRef(Samples).take_front(2))
        Each = nearest(Each);
    std::optional<Model> First;
    for (const Model &Each : Samples) {
      // A path that only a degenerate input takes shows nothing.
      if (!First && &Each == &Samples[3])
        return std::nullopt;
      Answer Fault = Prover.Decide.solve(Faulty, Each);
      if (Fault && !First)
        First = std::move(Fault.Values);
      if (Fault.Is == Answer::Undecided ||
          (!Fault &&
           Prover.Decide.solve(Reached, Each).Is != Answer::Unsatisfiable))
        return std::nullopt;
    }

    if (!Prover.find(&Claim.At))
      return std::nullopt;
    std::vector<Poly> Sizes{Claim.Available};
    llvm::append_range(Sizes, Claim.Expected);
    return Prover.describe(*First, Claim.Shown, Sizes);
  }

private:
  /// Whether the atom may differ from one thread, or one pass, to the next.
  bool isData(Atom Each) const {
    return Atoms[Each].Varies && (Atoms[Each].Real || Atoms[Each].Left ||
                                  (Grid && Each >= Grid->FirstAtom));
  }

  /// A pass of a loop is sure to come only if the loop's test alone decides it.
  void limitLoops() {
    auto Iterates = [&](const Poly &Number, Atom Counter) {
      return Number.anyAtom([&](Atom Each) {
        return Atoms[Each].Iterates &&
               Atoms.anyLeaf(Poly::of(Each),
                             [&](Atom Leaf) { return Leaf == Counter; });
      });
    };
    for (const Path *Loop = Claim.At.Along; Loop; Loop = Loop->Outer)
      for (Atom Counter : Loop->Counters) {
        const Symbol &Range = Atoms[Counter];
        const Poly &Start = Range.start();
        Substitution AtStart{{Counter, Start}};
        bool Counted =
            !Loop->MayBreak && !Iterates(Loop->Holds, Counter) &&
            !Iterates(Claim.Used, Counter) &&
            Atoms.anyLeaf(Loop->Holds,
                          [&](Atom Each) { return Each == Counter; }) &&
            llvm::all_of(Loop->Guards, [&](const Guard &Each) {
              return Each.Linear && !Atoms.anyLeaf(Each.Slack, [&](Atom Leaf) {
                return Leaf > Counter && Atoms[Leaf].Varies;
              });
            });
        Atoms.splitConjunction(Counted
                                   ? Atoms.substitute(Loop->Holds, AtStart)
                                   : Atoms.isZero(Poly::of(Counter) - Start),
                               Reached);
      }
  }

  /// False if data, or a value that was lost, may be what keeps Used in bounds.
  bool gather() {
    std::vector<Poly> Related = Claim.Shown;
    llvm::append_range(Related,
                       llvm::ArrayRef<Poly>{Claim.Used, Claim.Available});
    Reached = Prover.conditionsAt(Claim.At, Related);
    limitLoops();

    Index.add(Claim.Used, Atoms);
    Room.add(Claim.Available, Atoms);
    auto IsData = [&](Atom Each) { return isData(Each); };
    if (llvm::any_of(Index.opaque(), IsData) ||
        llvm::any_of(Room.opaque(), IsData))
      return false;
    bool IsIndexed = !Index.Ranged.empty() || !Room.Ranged.empty();
    std::vector<Poly> Kept;
    for (const Poly &Each : Reached) {
      Leaves Tested;
      Tested.add(Each, Atoms);
      if (llvm::none_of(Tested.opaque(), IsData)) {
        Kept.push_back(Each);
        if (IsIndexed && !Tested.Ranged.empty())
          Index.add(Each, Atoms);
        continue;
      }
      // Atoms grow with time, so data can only depend on the indices before it.
      if (llvm::any_of(Index.Ranged, [&](Atom Counter) {
            return Tested.Ranged.contains(Counter) ||
                   llvm::any_of(Tested.opaque(), [&](Atom Leaf) {
                     return isData(Leaf) && Leaf > Counter;
                   });
          }))
        return false;
    }
    Reached = std::move(Kept);
    llvm::append_range(Reached, Claim.Expected);
    llvm::append_range(Reached, Claim.Assumed);
    for (int Axis = 0; Grid && Axis < 3; ++Axis)
      for (const Value *Count : {Grid->Blocks[Axis], Grid->Threads[Axis]}) {
        Reached.push_back(Atoms.isAtLeastZero(Count->Number - 1));
        Shape.add(Count->Number, Atoms);
      }
    Reached.push_back(Atoms.isAtLeastZero(Claim.Available));
    dropUnrelated();
    llvm::copy_if(Reached, std::back_inserter(Uniform), [&](const Poly &Each) {
      return !Atoms.anyLeaf(Each,
                            [&](Atom Leaf) { return Atoms.isRanged(Leaf); });
    });
    Faulty = Reached;
    Faulty.push_back(Atoms.isAtLeastZero(Claim.Used - Claim.Available - 1));
    return true;
  }

  /// Tests that share no unknown with the claim are checked once, at the end.
  void dropUnrelated() {
    Leaves Joined;
    Joined.add(Claim.Used, Atoms);
    Joined.add(Claim.Available, Atoms);
    std::vector<Poly> Rest = std::exchange(Reached, {});
    while (std::erase_if(Rest, [&](const Poly &Each) {
      bool Related = Each.constant() || Atoms.anyLeaf(Each, [&](Atom Leaf) {
        return Joined.has(Leaf) || Joined.Ranged.contains(Leaf) ||
               (Grid && Leaf >= Grid->FirstAtom && Atoms.isRanged(Leaf));
      });
      if (Related) {
        Joined.add(Each, Atoms);
        Reached.push_back(Each);
      }
      return Related;
    }))
      ;
  }

  /// A flag that both sides follow is the solver's to choose.
  bool chooseInputs() {
    for (const Poly &Each : Claim.Expected)
      Uneven.add(Each, Atoms);
    // A fault that needs two independent inputs to disagree is not reported.
    if (llvm::any_of(Room.Quantities,
                     [&](Atom Each) { return !Index.has(Each); }))
      return false;
    for (const Leaves *Side : {&Index, &Room})
      for (Atom Each : Side->opaque()) {
        bool Shared = Index.has(Each) && Room.has(Each);
        // A lost value may be anything, so the fault must not need a special
        // one.
        if (Atoms[Each].Cause && Side->Quantities.contains(Each) &&
            (Shared ? Uneven.has(Each) : isUsedBy(Each)))
          return false;
        if (!Shared || Side->Quantities.contains(Each))
          Inputs.insert(Each);
        if (!Shared)
          Unrelated.insert(Each);
        if (!Shared && !Shape.has(Each))
          Own.insert(Each);
      }
    return Inputs.size() <= MaxInputs;
  }

  bool isUsedBy(Atom Input) const {
    Leaves Direct;
    Direct.add(Claim.Used, Atoms);
    return Direct.has(Input);
  }

  int64_t valueOf(Atom Input, Size Wanted) const {
    const Interval &Range = Atoms[Input].Range;
    // What a count is divided by is the size of a block.
    int64_t Number = Uneven.Divisors.contains(Input)
                         ? std::clamp<int64_t>(Wanted.Round / 4, 2, 1024)
                     : Uneven.has(Input) ? Wanted.Uneven
                                         : Wanted.Round;
    return std::max(Range.Low, std::min(Number, Range.High));
  }

  Model sample(Size Wanted) const {
    Model Values;
    for (Atom Each : Inputs)
      Values[Each] = valueOf(Each, Wanted);
    return Values;
  }

  /// Inputs that pass the program's tests, with as much of Wanted as they
  /// allow.
  Model nearest(const Model &Wanted) {
    Model Kept;
    Answer Found = Prover.Decide.solve(Uniform);
    for (auto [Input, Number] : Wanted) {
      Model Trial = Kept;
      Trial[Input] = Number;
      if (Answer Closer =
              Found ? Prover.Decide.solve(Uniform, Trial) : Answer())
        Found = std::move(Closer);
      Kept[Input] = Found.Values.try_emplace(Input, Number).first->second;
    }
    return Kept;
  }

  const BoundClaim &Claim;
  WitnessFinder &Prover;
  Symbols &Atoms;
  const Launch *Grid;
  /// Uniform is the part of Reached that all threads share.
  std::vector<Poly> Reached, Uniform, Faulty;
  /// Index also has the unknowns of the guards and of the launch's shape.
  Leaves Index, Room, Shape, Uneven;
  /// Unrelated are on one side alone, and Own do not shape the launch either.
  AtomSet Inputs, Unrelated, Own;
};

} // namespace

std::vector<Poly> unevenCounts(const Poly &Number, Symbols &Atoms) {
  std::vector<Poly> Found;
  Number.anyAtom([&](Atom Each) {
    const Symbol &Known = Atoms[Each];
    if (Known.Is >= SymbolKind::Minimum)
      for (const Poly &Part : {*Known.Left, *Known.Right})
        llvm::append_range(Found, unevenCounts(Part, Atoms));
    if (Known.Op != Operator::Divide)
      return false;
    const Poly &Count = *Known.Left, &Divisor = *Known.Right;
    bool Padded = Divisor.constant()
                      ? Count.constantTerm() > 0
                      : (Count - Divisor).terms().size() < Count.terms().size();
    if (Padded || Number.constantTerm() > 0)
      Found.push_back(1 - Atoms.isZero(Atoms.apply(Operator::Remainder,
                                                   Count + 1, Divisor)));
    return false;
  });
  return Found;
}

std::optional<Witness> findOverrun(const BoundClaim &Claim,
                                   WitnessFinder &Prover) {
  return Sampler(Claim, Prover).run();
}

} // namespace cudafix
