// From what one program did before and after, to its verdict and the evidence.
#ifndef CUDAFIX_VERIFY_JUDGE_H
#define CUDAFIX_VERIFY_JUDGE_H

#include "Verify/ProgramTrials.h"

namespace cudafix::verifier {

/// Compares the version with Fixes, which builds, with the original.
ProgramVerdict judge(ProgramTrials Program, const FixSet &Fixes);

} // namespace cudafix::verifier

#endif
