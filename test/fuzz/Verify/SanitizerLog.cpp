// Any bytes give a log that claims no more than they say. The seeds are logs of
// compute-sanitizer 2025.3.
#include "Verify/SanitizerLog.h"
#include "llvm/ADT/STLExtras.h"
#include <cstdlib>

using namespace cudafix::verifier;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Text(reinterpret_cast<const char *>(Data), Size);
  const SanitizerLog Log = parseSanitizerLog(Text);
  if (Log.Summary && !Text.contains(" SUMMARY: "))
    std::abort();
  if (Log.Errors.size() + Log.Leaks.size() > Text.count("========="))
    std::abort();
  for (const SanitizerRecord &Error : Log.Errors) {
    if (Error.describe().find('\n') != std::string::npos)
      std::abort();
    for (const StackFrame &At :
         llvm::concat<const StackFrame>(Error.Device, Error.Host, Error.Rivals))
      if (At.File.empty() != (At.Line == 0) || !Text.contains(At.File))
        std::abort();
  }
  // What a program prints between the lines changes nothing.
  const SanitizerLog Noisy =
      parseSanitizerLog("ERROR SUMMARY: 0 errors\n" + Text.str());
  if (Noisy.Summary != Log.Summary || Noisy.Errors.size() != Log.Errors.size())
    std::abort();
  return 0;
}
