#include "Core/Verification.h"
#include "llvm/Support/ErrorHandling.h"

namespace cudafix {

llvm::StringRef verdictName(Verdict Result) {
  switch (Result) {
  case Verdict::Preserved:
    return "preserved";
  case Verdict::Repaired:
    return "repaired";
  case Verdict::Inconclusive:
    return "inconclusive";
  case Verdict::CompiledOnly:
    return "compiled-only";
  case Verdict::Exposed:
    return "exposed";
  case Verdict::StillFailing:
    return "still-failing";
  case Verdict::Regressed:
    return "regressed";
  }
  llvm_unreachable("unknown verdict");
}

} // namespace cudafix
