// The comments that silence findings: "cudafix: ignore", "off" and "on".
#ifndef CUDAFIX_CONFIG_SUPPRESSIONS_H
#define CUDAFIX_CONFIG_SUPPRESSIONS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

struct Suppression {
  /// The bytes that are silenced: whole lines.
  unsigned Begin = 0;
  unsigned End = 0;
  /// Empty for every rule.
  std::string Rule;

  bool operator==(const Suppression &) const = default;
};

/// Takes any bytes. What a string or character literal holds is no comment.
std::vector<Suppression> findSuppressions(llvm::StringRef Source);

} // namespace cudafix

#endif
