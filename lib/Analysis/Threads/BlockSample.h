// The values of the trace's terms for each thread of one block, with sample
// values for the inputs.
#ifndef CUDAFIX_ANALYSIS_THREADS_BLOCKSAMPLE_H
#define CUDAFIX_ANALYSIS_THREADS_BLOCKSAMPLE_H

#include "Analysis/Witness.h"

namespace cudafix {

/// What a value rests on, from the most certain to the least.
enum class Certainty : uint8_t {
  /// The launch's shape, and the inputs that set its grid.
  Exact,
  /// A sample of some other input.
  Input,
  /// A sample of data that all threads read in the same place.
  BlockData,
  /// Data that each thread reads in a place of its own; taken to be zero.
  ThreadData,
  /// Any other result that follows from data.
  Opaque,
  Lost,
};

struct ThreadValue {
  int64_t Number = 0;
  Certainty From = Certainty::Exact;

  /// Of a condition: whether it can be told for this thread.
  bool isDecided() const { return From <= Certainty::BlockData; }
  bool isFalse() const { return isDecided() && !Number; }
  bool isTrue() const { return isDecided() && Number; }
};

/// One value for each thread, or one for all.
struct ThreadValues : llvm::SmallVector<ThreadValue, 1> {
  using SmallVector::SmallVector;
  const ThreadValue &of(unsigned Thread) const {
    return (*this)[size() == 1 ? 0 : Thread];
  }
};

/// Where both conditions hold.
ThreadValues both(const ThreadValues &A, const ThreadValues &B);

struct SampleKind {
  /// The inputs are in the opposite order of size.
  bool Reversed = false;
  /// The grid's counts fill their blocks.
  bool Round = false;
};

class BlockSample {
public:
  /// Nothing if the block's shape was lost, or no inputs reach the launch.
  static std::optional<BlockSample>
  choose(const Launch &Started, SampleKind Kind, WitnessFinder &Prover);

  unsigned threads() const { return Shape[0] * Shape[1] * Shape[2]; }
  /// Moves to the grid's last block, or to the one halfway there. False if that
  /// is the first.
  bool takeLaterBlock(bool Halfway);
  /// Gives a loop's counter a value. What was computed from it is dropped.
  void set(Atom Counter, ThreadValues Values);
  ThreadValues evaluate(const Poly &Number);
  /// Whether it takes a recurrence, for the number or for where it was read.
  bool isCostly(const Poly &Number) const;

  /// "5", or "(5, 2)".
  std::string nameOf(unsigned Thread) const;
  Witness witness();

  bool UsedInputs = false;
  /// The values that were computed, which bounds the work on a launch.
  uint64_t Effort = 0;

private:
  BlockSample(const Launch &Started, SampleKind Kind, WitnessFinder &Prover)
      : Started(Started), Prover(Prover), Atoms(Prover.Run.Atoms), Kind(Kind) {}
  int64_t preferred(Atom Input) const;
  bool solveForHost();
  const ThreadValues &valuesOf(Atom Unknown);
  ThreadValues leaf(Atom Unknown);
  ThreadValues iterate(const Symbol &Iteration);
  ThreadValues compute(Atom Unknown);

  const Launch &Started;
  WitnessFinder &Prover;
  Symbols &Atoms;
  SampleKind Kind;
  Model Inputs;
  llvm::DenseSet<Atom> OfGrid, OfBlock;
  std::array<int64_t, 3> Shape = {};
  /// The thread and block indices, and the counters of the loops that run.
  std::map<Atom, ThreadValues> Indices;
  std::map<Atom, ThreadValues> Computed;
};

} // namespace cudafix

#endif
