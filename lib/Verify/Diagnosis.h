// Turns what still fails into findings at lines of the original text.
#ifndef CUDAFIX_VERIFY_DIAGNOSIS_H
#define CUDAFIX_VERIFY_DIAGNOSIS_H

#include "Verify/ProgramTrials.h"

namespace cudafix::verifier {

/// The version with Fixes must build. May run the program again, to find a
/// crash's stack or an allocation's place.
std::vector<Finding> diagnose(ProgramTrials Program, const FixSet &Fixes);

} // namespace cudafix::verifier

#endif
