// The files that a run has read, each with its analysis of the current text.
#ifndef CUDAFIX_DRIVER_WORKSPACE_H
#define CUDAFIX_DRIVER_WORKSPACE_H

#include "Conventions/Survey.h"
#include "Driver/Agreement.h"
#include "Driver/Analyser.h"
#include "Driver/RelatedFiles.h"
#include "Driver/RunScope.h"
#include <deque>
#include <list>

namespace cudafix {

/// One compile command.
struct Unit {
  FileJob Job;
  bool IsNamed = false;
  /// Of the latest text that parsed.
  FileResult Latest;
  /// Stands for that text, but for the error checks that were added to it.
  std::uint64_t UncheckedDigest = Latest.Digest;
  /// Why it takes no further part.
  std::string Failure;
  /// Of a device pass: the unit that is the same file's host pass.
  Unit *Host = nullptr;
  std::vector<Unit *> DevicePasses;
};

/// Null if there is none.
const Unit *firstNamed(llvm::ArrayRef<Unit *> Program);
bool isOnDevice(llvm::ArrayRef<Unit *> Program);
std::vector<const UnitSummary *> summariesOf(llvm::ArrayRef<Unit *> Units);

class Workspace {
public:
  /// Analyses the named files, and those that complete their programs.
  Workspace(const RunRequest &Request, const Plan &Project, RunScope &Scope,
            Survey &ProjectStyle, Snapshots &Files);

  /// Analyses the unnamed files that include these. False if there are none.
  bool readIncluders(std::set<std::string> Paths);
  /// Proves and analyses what changed. Gives the units that no longer parse.
  /// Repaired holds the files in which a fix other than an error check has come
  /// or gone, and WithNewHelpers those that have gained nothing but helpers.
  std::vector<Unit *> refresh(const std::set<std::string> &Repaired,
                              const std::set<std::string> &WithNewHelpers);
  /// The proof of the current text for one unit, which stays as it was.
  FileResult tryParsing(const Unit &Subject);
  void fail(Unit &Subject, std::string Why);

  /// Every rule's findings in the current text.
  std::vector<Finding> findings();
  /// What the first call of findings() followed in the named programs. Ask
  /// before the second.
  Coverage coverage() const;
  /// The named files, each once.
  std::map<std::string, FileOutcome> outcomes() const;

private:
  /// Spare workers leave the results of Ahead in the cache.
  void read(llvm::ArrayRef<const CompileCommand *> Commands, bool AreNamed,
            llvm::ArrayRef<FileJob> Ahead = {});
  void expectDevicePasses(std::vector<FileJob> &Jobs);
  const CompileCommand &keep(CompileCommand Derived);
  std::vector<ExpectedProgram>
  expectPrograms(llvm::ArrayRef<Unit *> Stale,
                 const std::set<std::string> &Repaired);
  /// The passes that the files which Host reads call for.
  std::vector<FileJob> devicePassJobs(const FileJob &Host,
                                      const std::set<std::string> &Read);
  void readDevicePasses(llvm::ArrayRef<Unit *> Hosts);
  void completePrograms(llvm::ArrayRef<FileJob> Ahead);
  std::vector<FileJob> loadedKernelJobs(const Plan &Project);
  void readLoadedKernels(llvm::ArrayRef<FileJob> Jobs);
  std::vector<std::vector<Unit *>> programs();
  void analysePrograms(std::vector<Occurrence> &Occurrences);
  bool isSettled(llvm::ArrayRef<Finding> Findings);
  void judgeAgain(llvm::ArrayRef<Unit *> Due);
  std::string describe(const std::vector<Note> &Errors);

  RunScope &Scope;
  Survey &ProjectStyle;
  Snapshots &Files;
  Analyser Rules;
  bool Verifies;
  RelatedFiles Unread;
  std::deque<Unit> Units;
  /// Device passes and the sources of loaded kernels, by file.
  std::map<std::string, std::list<CompileCommand>> DerivedCommands;
  std::map<std::string, FileOutcome> Misconfigured;
  /// Files whose includers have all been read.
  std::set<std::string> Surveyed;
  /// By ProgramJob::key, so that a round skips the programs it did not change.
  std::map<std::string, ProgramResult> ProgramResults;
  /// The programs in which the flow rules have nothing left to fix. Error
  /// checks only end paths early, so they give those rules nothing new.
  std::set<std::string> Settled;
  std::set<std::string> FirstMessages;
  bool IsFirstAnalysis = true;
  /// Points into ProgramResults.
  std::vector<const Coverage *> NamedCoverage;
};

} // namespace cudafix

#endif
