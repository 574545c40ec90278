// What a project wants for each file: its settings, and which findings count.
#ifndef CUDAFIX_CONFIG_POLICY_H
#define CUDAFIX_CONFIG_POLICY_H

#include "Config/Baseline.h"
#include "Config/ChangedLines.h"
#include "Config/Keys.h"
#include <mutex>

namespace cudafix {

/// Paths are real and absolute. Thread-safe.
class Policy {
public:
  /// Options, given in Folder, are laid over every configuration file.
  Policy(KeyValues Options, std::string Folder, std::vector<std::string> Rules,
         Snapshots &Files)
      : Options(std::move(Options)), Folder(std::move(Folder)),
        Rules(std::move(Rules)), Files(Files) {}

  /// From the nearest .cudafix.yaml in or above Directory, if there is one.
  llvm::Expected<const Configuration &>
  configurationIn(llvm::StringRef Directory);
  /// Nothing for a file that is excluded.
  llvm::Expected<std::optional<Settings>> settingsFor(llvm::StringRef File);

  void restrictTo(ChangedLines Lines) { Changed = std::move(Lines); }
  /// Drops what a comment, the baseline or the restriction silences.
  void filter(std::vector<Finding> &Found);

private:
  llvm::Expected<Configuration> load(llvm::StringRef Path);
  llvm::Error applyOptions(Configuration &Into) const;
  void filterFile(const std::string &File, std::vector<Finding> &Found);

  KeyValues Options;
  std::string Folder;
  std::vector<std::string> Rules;
  Snapshots &Files;
  std::optional<ChangedLines> Changed;

  std::recursive_mutex Lock;
  /// By the path of the file; the empty path stands for having none.
  std::map<std::string, Configuration> Configurations;
  std::map<std::string, Baseline> Baselines;
};

} // namespace cudafix

#endif
