#include "Verify/Sanitizer.h"
#include "Core/Text.h"
#include "Verify/Scratch.h"

using namespace llvm;

namespace cudafix::verifier {
namespace {

constexpr unsigned Slowdown = 10;

/// Memcheck takes the constructors that a correct device `new T[n]` runs for an
/// overrun of the heap. A true overrun has no such `new` among its callers.
bool mayComeFromArrayNew(const SanitizerRecord &Error,
                         Sanitizer::LineText Source) {
  auto IsUnknown = [&](const StackFrame &At) { return Source(At).empty(); };
  auto HoldsNew = [&](const StackFrame &At) {
    return containsIdentifier(Source(At), "new");
  };
  return Error.InDeviceHeap &&
         (any_of(Error.Device, HoldsNew) || all_of(Error.Device, IsUnknown));
}

std::string whyNoConclusion(const ProcessResult &Ended,
                            const SanitizerLog &Log) {
  if (!Log.Refusal.empty())
    return "it could not check this device (" + Log.Refusal + ")";
  if (!Log.Errors.empty())
    return "";
  if (Log.NeverReachedCuda && !Log.Summary)
    return "the program never reached CUDA";
  if (!Log.Summary)
    return "it gave no summary and ended with " + Ended.describeEnding();
  if (*Log.Summary == 0 && !Ended.succeeded())
    return "it found no error before the run ended with " +
           Ended.describeEnding();
  return "";
}

} // namespace

Expected<Sanitizer::Session> Sanitizer::run(const VerifiedProgram &What,
                                            StringRef Tool,
                                            ArrayRef<std::string> Flags) {
  // A log of its own keeps the program's output from passing for a summary.
  std::string LogFile = Runs.freshPath(".log");
  std::vector<std::string> Wrapper = {
      Machine.Sanitizer,        "--tool=" + Tool.str(),
      "--log-file=" + LogFile,  "--target-processes=all",
      "--require-cuda-init=no", "--strip-paths=no",
      "--demangle=simple"};
  if (Tool == "memcheck")
    append_values(Wrapper, "--report-api-errors=no", "--padding=256");
  append_range(Wrapper, Flags);
  Expected<ProcessResult> Ended = Runs.run(What, Wrapper, Slowdown);
  if (!Ended)
    return Ended.takeError();
  return Session{std::move(*Ended),
                 parseSanitizerLog(readScratchFile(LogFile).value_or(""))};
}

Expected<SanitizerResult> Sanitizer::check(const VerifiedProgram &What,
                                           StringRef Tool, LineText Source) {
  SanitizerResult Result{.Tool = Tool.str()};
  if (Machine.Sanitizer.empty()) {
    Result.Unchecked = "compute-sanitizer is not installed";
    return Result;
  }
  Expected<Session> Seen = run(What, Tool, {});
  if (Seen && !Seen->Log.Errors.empty() &&
      all_of(Seen->Log.Errors, [&](const SanitizerRecord &Error) {
        return mayComeFromArrayNew(Error, Source);
      })) {
    Result.Unchecked = "the device heap, because memcheck reports an overrun "
                       "in a correct device `new T[n]`";
    Seen = run(What, Tool, {"--check-device-heap=no"});
  }
  if (!Seen)
    return Seen.takeError();
  if (std::string Why = whyNoConclusion(Seen->Ended, Seen->Log); !Why.empty()) {
    Result.Unchecked = std::move(Why);
    return Result;
  }
  Result.Concluded = true;
  Result.ErrorCount = std::max<std::uint64_t>(Seen->Log.Summary.value_or(0),
                                              Seen->Log.Errors.size());
  Result.Errors = std::move(Seen->Log.Errors);
  return Result;
}

Expected<SanitizerLog>
Sanitizer::traceAllocations(const VerifiedProgram &What) {
  Expected<Session> Seen =
      run(What, "memcheck", {"--leak-check=full", "--print-limit=0"});
  if (!Seen)
    return Seen.takeError();
  return std::move(Seen->Log);
}

} // namespace cudafix::verifier
