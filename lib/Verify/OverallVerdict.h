// Joins the results of all recipes into one verdict.
#ifndef CUDAFIX_VERIFY_OVERALLVERDICT_H
#define CUDAFIX_VERIFY_OVERALLVERDICT_H

#include "Verify/RecipeVerifier.h"

namespace cudafix::verifier {

/// Final is the text with every fix that was not backed out.
VerifyResult summarise(const VerifySession &Session,
                       llvm::ArrayRef<RecipeResult> Examined,
                       const Version &Final);

} // namespace cudafix::verifier

#endif
