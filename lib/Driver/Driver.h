// One run of cudafix: analyse, repair, verify, then write or diff.
#ifndef CUDAFIX_DRIVER_DRIVER_H
#define CUDAFIX_DRIVER_DRIVER_H

#include "Core/Outcome.h"
#include "Core/RuleInfo.h"
#include "Core/Settings.h"
#include "Core/Snapshots.h"
#include "Project/Plan.h"
#include "llvm/ADT/ArrayRef.h"
#include <functional>

namespace cudafix {

enum class Mode { InPlace, Diff, Check };

struct RunRequest {
  ProjectRequest Project;
  Mode Action = Mode::InPlace;
  /// 0 for one job a core.
  unsigned Jobs = 0;
  /// For one analysis of one file or program.
  unsigned FileTimeoutSeconds = 300;
  /// Say what was learned of the project.
  bool Verbose = false;
  /// Put helper code into each file that needs it, never into a new header.
  bool InlineHelpers = false;
  /// A fix may reach into the project's files that were not named.
  bool EditsUnnamed = false;
  std::optional<VerifyOptions> Verify;
  /// Nothing for a file that the configuration excludes.
  std::function<llvm::Expected<std::optional<Settings>>(llvm::StringRef File)>
      SettingsFor;
  /// Drops the findings to neither report nor repair. Sees the original text,
  /// and each finding once: a later round of fixes may bring new ones.
  /// It may add notes to those that it keeps.
  std::function<void(std::vector<Finding> &)> Filter;
  /// If set, asked once before each repair. Sees the original text.
  std::function<bool(const Finding &)> Confirm;
  /// Starts over for each round of parsing.
  std::function<void(size_t Done, size_t Total)> Progress;
  /// If set, runs beside the built-in rules on each file that parses, given the
  /// paths of that file and its headers. Its results are cached like theirs.
  std::function<std::vector<Finding>(
      const CompileCommand &, llvm::ArrayRef<std::string> Read, Snapshots &)>
      ExtraRule;
};

/// Every rule, sorted by name.
std::vector<const RuleInfo *> allRules();

/// Leaves in Files the original text that the outcome refers to. Forks, so no
/// other thread may be running.
Outcome run(const RunRequest &Request, Snapshots &Files);

/// Restores what the last in-place run in the project wrote.
Outcome undo(const ProjectRequest &Project);

} // namespace cudafix

#endif
