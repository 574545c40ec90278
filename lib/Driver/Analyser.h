// Runs the rules, on one file or on one program, in workers or from the cache.
#ifndef CUDAFIX_DRIVER_ANALYSER_H
#define CUDAFIX_DRIVER_ANALYSER_H

#include "Core/Conventions.h"
#include "Driver/Driver.h"
#include "Driver/HeaderSharing.h"
#include "Driver/ResultCache.h"
#include "Driver/Workers.h"
#include "Index/PackedSummary.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix {

/// A file that an analysis read, and a hash of its text then.
struct Input {
  std::string File;
  std::uint64_t Digest = 0;
};

struct FileJob {
  const CompileCommand *Command = nullptr;
  Settings Chosen;
  Conventions ProjectStyle;
  bool ProvesFix = false;
  /// Errors that the proof parse gives for the original text too.
  std::set<std::string> KnownErrors;
};

struct FileResult {
  /// If there are any, the rules did not run.
  std::vector<Note> Errors;
  /// The worker itself failed, and Errors says how.
  bool Crashed = false;
  /// The file and its non-system headers.
  std::vector<Input> Inputs;
  std::vector<Finding> Findings;
  std::optional<PackedSummary> Summary;
  /// Stands for Summary and Inputs.
  std::uint64_t Digest = 0;
};

struct ProgramJob {
  std::vector<const FileResult *> Files;
  Settings Chosen;

  /// Equal for jobs that must give the same result.
  std::string key() const;
};

struct ProgramResult {
  std::vector<Finding> Findings;
  Coverage Covered;
  bool HasEmptyLaunch = false;
  WarpMasks Masks;
  /// How the worker failed.
  std::string Error;
};

/// A program that will be asked for next, once some of its files are read anew.
struct ExpectedProgram {
  ProgramJob Job;
  /// The place in Job.Files of each such file, and the index of its job.
  std::vector<std::pair<size_t, size_t>> Replaced;
};

/// Reads the snapshots' current text. Results are in the order of the jobs.
class Analyser {
public:
  Analyser(const RunRequest &Request, const Plan &Project, Snapshots &Files);

  /// The results of Next are left in the cache, so that a slow program need not
  /// wait for other programs' files.
  std::vector<FileResult>
  analyseFiles(llvm::ArrayRef<FileJob> Jobs,
               llvm::ArrayRef<ExpectedProgram> Next = {});
  std::vector<ProgramResult> analysePrograms(llvm::ArrayRef<ProgramJob> Jobs);
  /// Whether a result that is computed early is of use later.
  bool worksAhead() const {
    return Store.isEnabled() && Workers.Limits.workers() > 1;
  }
  /// Whether the file still has the text that was read.
  bool isCurrent(const Input &Read);

private:
  std::uint64_t digestOf(llvm::StringRef File);
  std::string keyOf(const FileJob &Job);
  Duration costOf(const CompileCommand &Command);
  Duration costOf(const ProgramJob &Job) const;
  ParseOptions optionsFor(const CompileCommand &Command, bool ProvesFix) const;
  Task precompilation(const CompileCommand &Command, bool ProvesFix) const;
  std::string parseAndJudge(const FileJob &Job);
  std::string judgeProgram(const ProgramJob &Job);
  std::string judgeAhead(const ExpectedProgram &Program,
                         llvm::ArrayRef<FileResult> Results);
  FileResult receive(llvm::Expected<std::string> Bytes);
  std::optional<FileResult> accept(llvm::StringRef Bytes);

  const RunRequest &Request;
  Snapshots &Files;
  WorkerPool Workers;
  bool ExpectsReuse;
  Cache Store;
  ResultCache Earlier{Store};
  HeaderSharing Sharing;
  /// By the address of a snapshot's text, which is never reused.
  llvm::DenseMap<const char *, std::uint64_t> Digests;
  llvm::DenseMap<const CompileCommand *, Duration> ParseTimes;
  /// By the program's first file.
  llvm::StringMap<Duration> ProgramTimes;
  /// The sets whose headers for a proof have been asked for.
  llvm::DenseSet<const SharedHeaders *> Foreseen;
};

} // namespace cudafix

#endif
