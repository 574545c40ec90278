// Finds where the device is given a pointer that points nowhere.
#ifndef CUDAFIX_FLOWRULES_UNALLOCATED_USES_H
#define CUDAFIX_FLOWRULES_UNALLOCATED_USES_H

#include "Analysis/Trace.h"

namespace cudafix {

/// A use on the device side of a pointer that points nowhere.
struct EmptyUse {
  /// The launch or the call.
  const Moment *At = nullptr;
  /// The read of the variable or member that should hold the buffer.
  const Value *Read = nullptr;
  const ApiCall *Transfer = nullptr;
  const Access *Dereference = nullptr;
  bool Releases = false;
  /// The value is unknown, but no code sets the member that it was read from.
  bool IsNeverSet = false;
  /// When it points nowhere, if one arm of an `if` allocates it.
  Poly When = 1;
};

/// In the order of the run.
std::vector<EmptyUse> usesOfNothing(const Trace &Run, const Program &Code);

/// The argument of Started that is read from the same place as Read, if any.
const Value *argumentFrom(const Launch &Started, const Value &Read);

} // namespace cudafix

#endif
