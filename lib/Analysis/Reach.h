// How far an index goes: its extreme over all threads and loop passes, within
// the guards around it.
#ifndef CUDAFIX_ANALYSIS_REACH_H
#define CUDAFIX_ANALYSIS_REACH_H

#include "Analysis/Trace.h"

namespace cudafix {

enum class Confidence {
  /// A condition that is not understood may keep the index from the extreme.
  Possible,
  /// Reached unless a loop ends early, or the grid is smaller than its guard.
  Likely,
  /// Reached for some input.
  Certain,
};

struct Reach {
  Poly Extreme;
  Confidence Sure = Confidence::Certain;
  /// The conditions that set the extreme.
  std::vector<const Guard *> Limits;
  /// The axes on which nothing but the grid's size limits the index.
  std::vector<int> UnguardedAxes;
};

/// Nothing if a guard on the index is not understood.
std::optional<Reach> highest(const Poly &Index, const Moment &At,
                             const Symbols &Atoms);
std::optional<Reach> lowest(const Poly &Index, const Moment &At,
                            const Symbols &Atoms);
/// The byte just past the last that the access touches.
std::optional<Reach> endOf(const Access &Made, const Symbols &Atoms);

/// Number with BlockIdx * Threads + ThreadIdx on Axis as the one atom Global.
std::optional<Poly> inGlobalIndex(const Poly &Number, const Launch &Grid,
                                  int Axis);

} // namespace cudafix

#endif
