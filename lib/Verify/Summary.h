// Joins the examinations of all recipes into one verdict.
#ifndef CUDAFIX_VERIFY_SUMMARY_H
#define CUDAFIX_VERIFY_SUMMARY_H

#include "Verify/Examination.h"

namespace cudafix::verifier {

/// Final is the text with every fix that was not backed out.
VerifyResult summarise(const Setting &World,
                       llvm::ArrayRef<Examination> Examined,
                       const Version &Final);

} // namespace cudafix::verifier

#endif
