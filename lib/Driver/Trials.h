// Hands a run's fixes to Verify, which builds and runs subsets of them.
#ifndef CUDAFIX_DRIVER_TRIALS_H
#define CUDAFIX_DRIVER_TRIALS_H

#include "Driver/Blame.h"
#include "Driver/FindingTracker.h"

namespace cudafix {

struct TrialResult {
  Verification Summary;
  std::vector<Blamed> Culprits;
  std::vector<Finding> Diagnoses;
};

/// Leaves the current text as it is.
llvm::Expected<TrialResult> verifyFixes(const RunRequest &Request,
                                        const Plan &Project, RunScope &Scope,
                                        FindingTracker &Findings,
                                        PatchSet &Patches, Snapshots &Files);

} // namespace cudafix

#endif
