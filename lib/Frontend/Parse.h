// Parses one command over the snapshots. Includes none of Clang's headers.
#ifndef CUDAFIX_FRONTEND_PARSE_H
#define CUDAFIX_FRONTEND_PARSE_H

#include "Core/CompileCommand.h"
#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudafix {

class ParsedUnit;

/// Library headers that several files of a batch start from, wherever they
/// include them.
struct SharedHeaders {
  std::vector<std::string> Names;
  /// The part of CompileCommand::Macros that all those files have.
  std::vector<std::string> Macros;
  /// It holds Thrust, CUB or libcu++.
  bool IsLarge = false;
};

/// Equal for commands that could start from the same precompiled headers.
std::string dialectKey(const CompileCommand &Command);

struct ParseOptions {
  /// Keep the library bodies in which an edit could cause an error.
  bool ProvesFix = false;
  /// Empty under --no-cache.
  std::string CacheFolder;
  /// Precompile the file's leading system includes, as pays in a run on a
  /// few files.
  bool ExpectsReuse = false;
  /// The process is about to exit, so the syntax tree need not be freed.
  bool LeaksTree = false;
  const SharedHeaders *Shared = nullptr;
};

struct ParseResult {
  /// Empty if the file parsed. Where.File is empty for a command-line error.
  std::vector<Note> Errors;
  /// Real paths of the main file and every non-system header that it read.
  std::vector<std::string> UserFiles;
  /// The system headers that it read, with their links unresolved.
  std::vector<std::string> SystemFiles;
};

/// Leaves in the cache the headers that a parse would start from.
void precompileFor(const CompileCommand &Command, Snapshots &Files,
                   const ParseOptions &Options);

/// Calls Use if the file parses. Thread-safe.
ParseResult parse(const CompileCommand &Command, Snapshots &Files,
                  const ParseOptions &Options,
                  llvm::function_ref<void(const ParsedUnit &)> Use);

} // namespace cudafix

#endif
