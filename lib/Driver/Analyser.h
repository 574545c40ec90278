// Runs the rules, on one file or on one program, in workers or from the cache.
#ifndef CUDAFIX_DRIVER_ANALYSER_H
#define CUDAFIX_DRIVER_ANALYSER_H

#include "Core/Conventions.h"
#include "Driver/Driver.h"
#include "Driver/HeaderSharing.h"
#include "Driver/ResultCache.h"
#include "Driver/Workers.h"
#include "Index/PackedSummary.h"
#include "llvm/ADT/DenseMap.h"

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

/// Reads the snapshots' current text. Results are in the order of the jobs.
class Analyser {
public:
  Analyser(const RunRequest &Request, const Plan &Project, Snapshots &Files);

  std::vector<FileResult> analyseFiles(llvm::ArrayRef<FileJob> Jobs);
  std::vector<ProgramResult> analysePrograms(llvm::ArrayRef<ProgramJob> Jobs);
  /// Whether the file still has the text that was read.
  bool isCurrent(const Input &Read);

private:
  std::uint64_t digestOf(llvm::StringRef File);
  std::string keyOf(const FileJob &Job);
  std::uint64_t costOf(const CompileCommand &Command);
  void schedule(std::vector<size_t> &Due, llvm::ArrayRef<FileJob> Jobs);
  std::string parseAndJudge(const FileJob &Job);
  std::string judgeProgram(const ProgramJob &Job);
  std::optional<FileResult> accept(llvm::StringRef Bytes);

  const RunRequest &Request;
  Snapshots &Files;
  WorkerLimits Limits;
  bool ExpectsReuse;
  Cache Store;
  ResultCache Earlier{Store};
  HeaderSharing Sharing;
  /// By the address of a snapshot's text, which is never reused.
  llvm::DenseMap<const char *, std::uint64_t> Digests;
  /// How long the last parse of each command took, in microseconds.
  llvm::DenseMap<const CompileCommand *, std::uint64_t> ParseTimes;
};

} // namespace cudafix

#endif
