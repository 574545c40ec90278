#include "Verify/Verify.h"

namespace cudafix {

llvm::Expected<VerifyResult> verify(const VerifyRequest &, Snapshots &) {
  return llvm::createStringError("--verify is not implemented yet");
}

} // namespace cudafix
