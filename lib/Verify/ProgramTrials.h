// The questions about one program that verdicts and blame are decided by.
// Each builds and runs whatever it needs to answer.
#ifndef CUDAFIX_VERIFY_PROGRAMTRIALS_H
#define CUDAFIX_VERIFY_PROGRAMTRIALS_H

#include "Verify/Comparison.h"
#include "Verify/TrialRunner.h"

namespace cudafix::verifier {

/// The version with no fixes.
inline const FixSet Original;

/// Two runs can agree by chance; this many are taken to settle a question.
constexpr unsigned RunsToBeSure = 5;

struct ProgramTrials {
  TrialRunner &Trials;
  /// Into TrialRunner::programs.
  size_t Index;

  const Observation &observe(const FixSet &Fixes, unsigned Times = 1) const {
    return Trials.observe(Fixes, Index, Times);
  }
  /// What an added check printed about a failed call; nothing if none did.
  std::optional<std::string> checkReport(const FixSet &Fixes) const;
  /// It builds, succeeds, passes the sanitizers, and no added check objects.
  /// A busy machine can fail any run, so a failure counts only if seen twice.
  bool isClean(const FixSet &Fixes, unsigned Times = 1) const;
  /// Whether a version that has failed does so again, in fresh runs. If not, it
  /// counts as clean from now on.
  bool failsAgain(const FixSet &Fixes) const;
  /// As "ends with exit status 1", for a version that is not clean.
  std::string describeFailure(const FixSet &Fixes) const;
  /// Whether its input may have changed, because a program before it failed in
  /// the original and no longer does.
  bool followsRepair(const FixSet &Fixes) const;
  /// Of stdout and the output files. Both versions must be clean.
  Comparison compare(const FixSet &Reference, const FixSet &Fixes) const;
};

FixSet errorChecksIn(const FixSet &Fixes, const VerifyRequest &Request);
/// The fixes that may rightly change what a clean run prints.
FixSet repairsIn(const FixSet &Fixes, const VerifyRequest &Request);

} // namespace cudafix::verifier

#endif
