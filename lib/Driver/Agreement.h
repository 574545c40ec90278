// A header, a library or a file with several commands is judged many times.
// This makes one finding of those, with a fix only if it suits them all.
#ifndef CUDAFIX_DRIVER_AGREEMENT_H
#define CUDAFIX_DRIVER_AGREEMENT_H

#include "Core/Finding.h"

namespace cudafix {

struct Occurrence {
  const Finding *Found;
  /// If not, it comes from a file that was only read, and merely has a say.
  bool IsFromNamed;
};

/// Empty, unless the fix leaves the finding's own file alone: then the file it
/// edits. Each program that uses a library may need such a fix of its own.
std::string repairedElsewhere(const Finding &Found);

/// Sorted by place.
std::vector<Finding> reconcile(const std::vector<Occurrence> &Occurrences);

} // namespace cudafix

#endif
