// What .cudafix.yaml can say. The command line is laid over the same values.
#ifndef CUDAFIX_CONFIG_CONFIGURATION_H
#define CUDAFIX_CONFIG_CONFIGURATION_H

#include "Config/PathPattern.h"
#include "Core/Settings.h"
#include "Core/Verification.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

struct Configuration {
  Settings Chosen;
  VerifyOptions Verify;
  std::vector<PathPattern> Include;
  std::vector<PathPattern> Exclude;
  /// Absolute; empty for none.
  std::string Baseline;

  /// File is real and absolute.
  bool covers(llvm::StringRef File) const {
    auto Matches = [&](const PathPattern &Each) { return Each.matches(File); };
    return (Include.empty() || llvm::any_of(Include, Matches)) &&
           llvm::none_of(Exclude, Matches);
  }
};

} // namespace cudafix

#endif
