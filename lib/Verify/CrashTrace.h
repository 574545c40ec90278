// Finds the source line at which a program crashes on the host, with no
// debugger: a preloaded handler writes the stack, and addr2line reads it.
#ifndef CUDAFIX_VERIFY_CRASHTRACE_H
#define CUDAFIX_VERIFY_CRASHTRACE_H

#include "Verify/Platform.h"
#include "Verify/SanitizerLog.h"

namespace cudafix::verifier {

struct Crash {
  /// 0 if no process crashed.
  int Signal = 0;
  /// Innermost first.
  std::vector<StackFrame> Frames;
};

/// Runs What once more.
llvm::Expected<Crash> traceCrash(const VerifiedProgram &What,
                                 const Platform &Machine, Runner &Runs);

} // namespace cudafix::verifier

#endif
