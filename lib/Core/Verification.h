// What --verify is asked to do, and what it concludes.
#ifndef CUDAFIX_CORE_VERIFICATION_H
#define CUDAFIX_CORE_VERIFICATION_H

#include "Core/Finding.h"
#include <string>
#include <vector>

namespace cudafix {

struct VerifyOptions {
  std::string Build;
  std::vector<std::string> Runs;
  std::string Launcher;
  bool RequireGpu = false;
  unsigned TimeoutSeconds = 60;
  /// compute-sanitizer tools; empty for none.
  std::vector<std::string> Sanitizers = {"memcheck"};
  /// Files that a run writes, compared like its stdout.
  std::vector<std::string> OutputFiles;
  /// Regular expressions for output that is not compared.
  std::vector<std::string> IgnorePatterns;
  /// Relative difference allowed between numbers in the output.
  double Tolerance = 0;
};

enum class Verdict {
  Preserved,
  Repaired,
  Inconclusive,
  CompiledOnly,
  Exposed,
  StillFailing,
  Regressed,
};

struct Verification {
  Verdict Result = Verdict::CompiledOnly;
  /// The GPU's name; empty when there was none.
  std::string Gpu;
  /// What the verdict rests on, and what went unchecked.
  std::vector<std::string> Evidence;
};

} // namespace cudafix

#endif
