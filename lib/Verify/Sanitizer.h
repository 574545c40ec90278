// Runs a program under compute-sanitizer, and keeps the sanitizer's own
// failings apart from the program's.
#ifndef CUDAFIX_VERIFY_SANITIZER_H
#define CUDAFIX_VERIFY_SANITIZER_H

#include "Verify/Platform.h"
#include "Verify/SanitizerLog.h"

namespace cudafix::verifier {

struct SanitizerResult {
  std::string Tool;
  /// False where the tool could not say whether the program is clean.
  bool Concluded = false;
  std::uint64_t ErrorCount = 0;
  /// The first of the errors.
  std::vector<SanitizerRecord> Errors;
  /// What went unchecked, and why.
  std::string Unchecked;
};

/// A tool that can show the fault of one rule, where plain memcheck cannot.
struct RuleTool {
  llvm::StringRef Rule, Name, Tool, Flag;
  /// Its reports stand at a host call, and not in a kernel.
  bool OnHost = false;
};

/// Null if memcheck or the program's output is all that can judge the rule.
const RuleTool *toolFor(llvm::StringRef Rule);

class Sanitizer {
public:
  using LineText = llvm::function_ref<llvm::StringRef(const StackFrame &)>;

  Sanitizer(const Platform &Machine, Runner &Runs)
      : Machine(Machine), Runs(Runs) {}

  /// Source gives the text that was compiled at a frame.
  llvm::Expected<SanitizerResult> check(const VerifiedProgram &What,
                                        llvm::StringRef Tool, LineText Source);

  /// Counts only the reports with a frame at which IsAtFault holds, as what the
  /// tool says of other code neither blames nor credits a repair.
  llvm::Expected<SanitizerResult>
  checkPlaces(const VerifiedProgram &What, const RuleTool &Judge,
              llvm::function_ref<bool(const StackFrame &)> IsAtFault);

  /// A memcheck log with leaks too. After a fault nothing can be freed, so they
  /// tell where the allocation that an access missed was made.
  llvm::Expected<SanitizerLog> traceAllocations(const VerifiedProgram &What);

private:
  struct ToolRun {
    ProcessResult Ended;
    SanitizerLog Log;
  };

  llvm::Expected<ToolRun> run(const VerifiedProgram &What, llvm::StringRef Tool,
                              llvm::ArrayRef<std::string> Flags);

  const Platform &Machine;
  Runner &Runs;
};

} // namespace cudafix::verifier

#endif
