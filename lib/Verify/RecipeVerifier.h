// Verifies one recipe from start to end: before, after, backing out, diagnosis.
#ifndef CUDAFIX_VERIFY_RECIPEVERIFIER_H
#define CUDAFIX_VERIFY_RECIPEVERIFIER_H

#include "Verify/Recipe.h"

namespace cudafix::verifier {

struct RecipeResult {
  /// One for the recipe itself if it has no programs.
  std::vector<ProgramVerdict> Verdicts;
  std::vector<Culprit> Culprits;
  std::vector<Finding> Diagnoses;
  std::vector<std::string> Notes;
  bool Built = false;
  /// The sources that are proved to be built, and those of them that also ran.
  std::set<std::string> Compiled;
  std::set<std::string> Ran;
  /// The output files that some program wrote.
  std::set<std::string> Outputs;
};

llvm::Expected<RecipeResult> verifyRecipe(const VerifySession &Session,
                                          Recipe &How, const FixSet &Fixes);

} // namespace cudafix::verifier

#endif
