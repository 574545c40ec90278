// What --verify is asked to do, and what it concludes.
#ifndef CUDAFIX_CORE_VERIFICATION_H
#define CUDAFIX_CORE_VERIFICATION_H

#include "Core/Finding.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

struct VerifyOptions {
  /// Shell commands. They start in a copy of Folder.
  std::string Build;
  std::vector<std::string> Runs;
  /// Empty for the current folder.
  std::string Folder;
  std::string Launcher;
  /// Builds the original program, if the installed nvcc no longer does.
  std::string OriginalNvcc;
  bool RequireGpu = false;
  unsigned TimeoutSeconds = 60;
  /// compute-sanitizer tools; empty for none.
  std::vector<std::string> Sanitizers = {"memcheck"};
  /// Files that a run writes, compared like its stdout.
  std::vector<std::string> OutputFiles;
  /// Regular expressions for output that is not compared.
  std::vector<std::string> IgnorePatterns;
  /// Relative difference allowed between numbers in the output.
  double Tolerance = 0;
};

/// Of several programs' verdicts, the one latest in this list is the whole's.
enum class Verdict {
  Preserved,
  Repaired,
  Inconclusive,
  CompiledOnly,
  Exposed,
  StillFailing,
  Regressed,
};

/// As reports spell it: "still-failing".
llvm::StringRef verdictName(Verdict Result);

struct ProgramVerdict {
  /// A --run command, a build target or a source file.
  std::string Name;
  Verdict Result = Verdict::CompiledOnly;
  std::vector<std::string> Evidence;
};

struct Verification {
  Verdict Result = Verdict::CompiledOnly;
  /// The GPU's name; empty when there was none.
  std::string Gpu;
  /// What holds for all programs: how they were built, what went unchecked.
  /// An entry may have several lines.
  std::vector<std::string> Evidence;
  std::vector<ProgramVerdict> Programs;
};

} // namespace cudafix

#endif
