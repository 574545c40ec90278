// Turns the paths on the command line into files and their compile commands.
#ifndef CUDAFIX_PROJECT_PLAN_H
#define CUDAFIX_PROJECT_PLAN_H

#include "Core/CompileCommand.h"
#include "Core/Outcome.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace cudafix {

struct ProjectRequest {
  std::vector<std::string> Paths;
  /// From -p.
  std::optional<std::string> BuildFolder;
  /// From after "--".
  std::optional<std::vector<std::string>> Flags;
  std::optional<std::string> CudaPath;
  /// Empty under --no-cache.
  std::string CacheFolder;
  /// From --build-log.
  std::optional<std::string> BuildLog;

  bool namesBuild() const { return BuildFolder || BuildLog; }
};

struct Plan {
  std::string Root;
  /// Where the database was found; empty without one.
  std::string BuildFolder;
  /// No database covers the files, and no flags were given.
  bool GuessesFlags = false;
  /// What to analyse. A file has one command for each distinct entry.
  std::vector<CompileCommand> Named;
  /// The rest of the database, which may be read but not edited.
  std::vector<CompileCommand> Others;
  /// The files and folders asked for; Root when the whole database was.
  std::vector<std::string> Scope;
  /// Paths that were asked for and cannot be analysed.
  std::vector<FileOutcome> Failed;

  /// Why File may not be edited; nothing if it may.
  std::optional<std::string> whyReadOnly(llvm::StringRef File) const;
};

/// The Unsaved files need not be on disk.
llvm::Expected<Plan> makePlan(const ProjectRequest &Request,
                              llvm::ArrayRef<std::string> Unsaved = {});

} // namespace cudafix

#endif
