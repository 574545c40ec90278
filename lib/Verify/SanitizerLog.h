// Reads what compute-sanitizer writes.
#ifndef CUDAFIX_VERIFY_SANITIZERLOG_H
#define CUDAFIX_VERIFY_SANITIZERLOG_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudafix::verifier {

struct StackFrame {
  std::string Function;
  /// Empty, and Line 0, without line information.
  std::string File;
  unsigned Line = 0;
};

/// One report: an error, or a leak.
struct SanitizerRecord {
  /// As "Invalid __global__ write of size 4 bytes".
  std::string What;
  /// As "thread (231,0,0) in block (3,0,0)".
  std::string Thread;
  /// As "out of bounds" and "1 bytes after the nearest allocation of 40 bytes".
  std::string Problem;
  std::string Distance;
  std::optional<std::uint64_t> Address;
  /// The start of the allocation that was missed, or that leaked.
  std::optional<std::uint64_t> Allocation;
  bool InDeviceHeap = false;
  /// Innermost first. For a leak, Host leads to the allocation.
  std::vector<StackFrame> Device;
  std::vector<StackFrame> Host;
  /// The other side of a race.
  std::vector<StackFrame> Rivals;

  /// One sentence, with the kernel, the thread and the distance.
  std::string describe() const;
};

struct SanitizerLog {
  std::vector<SanitizerRecord> Errors;
  std::vector<SanitizerRecord> Leaks;
  /// The sanitizer's own count, leaks included. Without one, nothing is known.
  std::optional<std::uint64_t> Summary;
  /// What it said where it could not check the program.
  std::string Refusal;
  bool NeverReachedCuda = false;
};

SanitizerLog parseSanitizerLog(llvm::StringRef Text);

} // namespace cudafix::verifier

#endif
