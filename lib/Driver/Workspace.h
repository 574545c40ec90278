// The files that a run has read, each with its analysis of the current text.
#ifndef CUDAFIX_DRIVER_WORKSPACE_H
#define CUDAFIX_DRIVER_WORKSPACE_H

#include "Driver/Agreement.h"
#include "Driver/Analyser.h"
#include "Driver/Neighbours.h"
#include "Driver/Remit.h"
#include <deque>

namespace cudafix {

/// One compile command.
struct Unit {
  FileJob Job;
  bool IsNamed = false;
  /// Of the latest text that parsed.
  FileResult Latest;
  /// Why it takes no further part.
  std::string Failure;
};

class Workspace {
public:
  /// Analyses the named files, and those that complete their programs.
  Workspace(const RunRequest &Request, const Plan &Project, Remit &Limits,
            Snapshots &Files);

  /// Analyses the unnamed files that include these. False if there are none.
  bool readIncluders(std::set<std::string> Paths);
  /// Proves and analyses what changed. Gives the units that no longer parse.
  std::vector<Unit *> refresh();
  /// The proof of the current text for one unit, which stays as it was.
  FileResult tryParsing(const Unit &Subject);
  void fail(Unit &Subject, std::string Why);

  /// Every rule's findings in the current text.
  std::vector<Finding> findings();
  /// What the last call of findings() followed in the named programs.
  Coverage coverage() const;
  /// The named files, each once.
  std::map<std::string, FileOutcome> outcomes() const;

private:
  void read(llvm::ArrayRef<const CompileCommand *> Commands, bool AreNamed);
  void completePrograms();
  std::vector<std::vector<Unit *>> programs();
  void analysePrograms(std::vector<Sighting> &Sightings);
  std::string describe(const std::vector<Note> &Errors);

  Remit &Limits;
  Snapshots &Files;
  Analyser Rules;
  Neighbours Unread;
  std::deque<Unit> Units;
  std::map<std::string, FileOutcome> Misconfigured;
  /// Files whose includers have all been read.
  std::set<std::string> Surveyed;
  /// By ProgramJob::key, so that a round skips the programs it did not change.
  std::map<std::string, ProgramResult> ProgramResults;
  /// Points into ProgramResults.
  std::vector<const Coverage *> NamedCoverage;
};

} // namespace cudafix

#endif
