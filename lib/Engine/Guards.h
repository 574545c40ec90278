// Turns a tested value back into the comparisons that the program made.

#ifndef CUDAFIX_ENGINE_GUARDS_H
#define CUDAFIX_ENGINE_GUARDS_H

#include "Engine/Memory.h"

namespace cudafix {

void addGuards(Path &Into, const Value &Condition, bool Truth, Memory &Store,
               const Symbols &Atoms);

/// The bound that an ordering of two whole numbers gives; nothing for any other
/// condition.
std::optional<Guard> boundOf(const Value &Condition, bool Truth);

} // namespace cudafix

#endif
