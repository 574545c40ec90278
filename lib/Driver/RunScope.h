// What a run may report and what it may edit, file by file.
#ifndef CUDAFIX_DRIVER_RUNSCOPE_H
#define CUDAFIX_DRIVER_RUNSCOPE_H

#include "Driver/Driver.h"

namespace cudafix {

class RunScope {
public:
  struct FileScope {
    /// Nothing if the configuration excludes the file, or cannot be read.
    std::optional<Settings> Chosen;
    std::string ConfigurationError;
    /// It was named, or lies in a folder that was.
    bool IsNamed = false;
    /// Why it is not the project's to edit, as for a vendored file.
    std::optional<std::string> Foreign;
    /// It is a named file, or one of their headers that is the project's own.
    bool IsWatched = false;
    /// Why no edit of it could be proved to parse.
    std::string Unprovable;
  };

  RunScope(const RunRequest &Request, const Plan &Project);

  const FileScope &of(const std::string &File) { return lookUp(File); }
  /// The parse of Main, one of the plan's named commands, read File.
  void noteRead(const std::string &File, const std::string &Main);
  void noteUnprovable(const std::string &File, const std::string &Why);

  /// Whether its rule is on, and it lies in or involves the files asked for.
  bool covers(const Finding &Found);
  /// Drops what lies outside the files asked for.
  Coverage reportedPart(Coverage Covered);
  /// A macro under a guard of its own needs no proof in every includer.
  std::optional<std::string> whyUneditable(const std::string &File,
                                           bool NeedsProof);
  /// Why Repair may not be applied; nothing if it may.
  std::optional<std::string> whyForbidden(const Fix &Repair);
  /// Whether the settings ask for fixes as safe as Found's.
  bool wantsRepair(const Finding &Found);

private:
  FileScope &lookUp(const std::string &File);

  const Settings *settingsOf(const Finding &Found);

  const RunRequest &Request;
  const Plan &Project;
  std::set<llvm::StringRef> NamedPaths;
  std::map<std::string, FileScope> Known;
};

} // namespace cudafix

#endif
