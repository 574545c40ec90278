// How two points of the run relate: which can follow which, and where they
// meet.
#ifndef CUDAFIX_ANALYSIS_ORDER_H
#define CUDAFIX_ANALYSIS_ORDER_H

#include "Analysis/Value.h"
#include "Solver/Symbols.h"

namespace cudafix {

/// Whether one execution can pass First and later Second.
bool mayFollow(const Moment &First, const Moment &Second);
/// Whether Inner is Outer or lies inside it. Null is the path around all.
bool isWithin(const Path *Inner, const Path *Outer);
/// The innermost path that holds both.
const Path *commonPath(const Path *A, const Path *B);
/// What holds on Inner, beyond what holds on Outer, which it lies in.
Poly conditionBelow(const Path *Inner, const Path *Outer, Symbols &Atoms);
/// The loops around At that do not also hold Other, innermost first.
std::vector<const Path *> loopsAround(const Moment &At,
                                      const Path *Other = nullptr);
/// The start of a pass of the loop.
inline Moment startOf(const Path &Loop) {
  return {Loop.Began, Loop.Origin, Loop.In, &Loop};
}
/// Adds what the counter of the loop is on its first pass, or on the next one.
void atFirstPass(const Path &Loop, const Symbols &Atoms, Substitution &Into);
Substitution atNextPass(const Path &Loop, const Symbols &Atoms);

/// The innermost call that holds both; null if they have different roots.
const Frame *commonFrame(const Frame *A, const Frame *B);
/// The node of Outer's function that is running at At: At's own, or the call
/// that leads to it.
const Node *siteIn(const Frame *Outer, const Moment &At);
/// What a variable holds at At, if one assignment settles it.
const Value *valueAt(const Object &Variable, const Moment &At);
/// Whether nothing is assigned to Variable from First up to Second.
bool isUnchanged(const Object &Variable, unsigned First, unsigned Second);

} // namespace cudafix

#endif
