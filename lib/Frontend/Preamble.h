// Chooses the largest precompiled start for a file that the cache has, or that
// is worth building: the dialect, then macros and leading system includes.
#ifndef CUDAFIX_FRONTEND_PREAMBLE_H
#define CUDAFIX_FRONTEND_PREAMBLE_H

#include "Core/Cache.h"
#include "Frontend/Compiler.h"
#include "Frontend/Parse.h"

namespace cudafix {

struct Preamble {
  /// What was compiled.
  std::string Text;
  /// False if it holds only the dialect, without the command's macros.
  bool HasIncludes = false;
  CacheEntry Compiled;
  /// The headers in it, as they were opened.
  std::vector<std::string> Files;
};

std::optional<Preamble>
findPreamble(const CompileCommand &Command,
             const clang::CompilerInvocation &Invocation, Snapshots &Files,
             const ParseOptions &Options);

} // namespace cudafix

#endif
