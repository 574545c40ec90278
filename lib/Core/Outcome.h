// What a run found and did, in terms of the original text.
#ifndef CUDAFIX_CORE_OUTCOME_H
#define CUDAFIX_CORE_OUTCOME_H

#include "Core/Coverage.h"
#include "Core/Finding.h"
#include "Core/Verification.h"
#include <set>

namespace cudafix {

struct ReportedFinding {
  Finding Found;
  /// The repair is part of the final text, whether written or only diffed.
  /// Under --check, it would be tried.
  bool Applied = false;
};

enum class FileStatus { Analysed, Changed, Failed };

struct FileOutcome {
  std::string File;
  FileStatus Status = FileStatus::Analysed;
  /// Why the file failed.
  std::string Error;
};

/// All that a run changes in one file, includes and helper code too.
struct Rewrite {
  std::string File;
  /// The file does not exist yet.
  bool IsNew = false;
  /// Ascending and disjoint, with the file's own line endings.
  std::vector<Edit> Edits;
};

struct Outcome {
  /// Sorted by file and offset.
  std::vector<ReportedFinding> Findings;
  std::vector<FileOutcome> Files;
  /// Of the original text, in the files that the run reports on.
  Coverage Covered;
  std::optional<Verification> Verified;
  /// Sentences that say how the project was seen to handle errors.
  std::vector<std::string> Learned;
  /// Failures that belong to no one file.
  std::vector<std::string> Errors;
  /// What went wrong without harm to the result.
  std::set<std::string> Warnings;
  /// What was written or diffed.
  std::vector<Rewrite> Rewrites;
  /// Under --diff, the unified diff.
  std::string Diff;
};

} // namespace cudafix

#endif
