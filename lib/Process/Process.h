// Runs a command to its end, and leaves nothing of it running.
#ifndef CUDAFIX_PROCESS_PROCESS_H
#define CUDAFIX_PROCESS_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudafix {

struct ProcessRequest {
  /// The program, found on PATH unless it has a slash, then its arguments.
  std::vector<std::string> Arguments;
  /// Empty for the current folder.
  std::string Folder;
  /// Laid over this process's own environment.
  std::map<std::string, std::string> Environment;
  std::optional<std::chrono::milliseconds> Timeout;
  /// Also turns core files off.
  std::optional<unsigned> StackKiB;
  /// Bytes kept of each stream: half from its start and half from its end.
  size_t OutputLimit = size_t{256} << 20;
};

enum class Ending { Exited, Signalled, TimedOut };

struct ProcessResult {
  Ending How = Ending::Exited;
  /// The exit status or the signal's number.
  int Code = 0;
  std::string Out;
  std::string Err;
  /// The middle of Out is missing.
  bool OutTruncated = false;

  bool succeeded() const { return How == Ending::Exited && Code == 0; }
  /// As "exit status 1", "signal 11 (Segmentation fault)" or "timeout".
  std::string describeEnding() const;
};

/// Fails only if the command cannot be started. Its input is empty. It has its
/// own process group, which ends with it, or with cudafix. Thread-safe.
llvm::Expected<ProcessResult> runProcess(const ProcessRequest &Request);

/// One word of a POSIX shell that stands for exactly Text.
std::string shellQuote(llvm::StringRef Text);
std::string shellJoin(llvm::ArrayRef<std::string> Words);

} // namespace cudafix

#endif
