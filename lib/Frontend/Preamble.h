// Chooses a file's precompiled start: the dialect, and then either its own
// leading system includes or the headers that its batch shares.
#ifndef CUDAFIX_FRONTEND_PREAMBLE_H
#define CUDAFIX_FRONTEND_PREAMBLE_H

#include "Core/Cache.h"
#include "Frontend/Compiler.h"
#include "Frontend/Parse.h"

namespace cudafix {

struct Preamble {
  /// What was compiled.
  std::string Text;
  /// True if the command's macros need not be defined again.
  bool HasMacros = false;
  CacheEntry Compiled;
  /// A HeaderIndex, if some of its headers are read early.
  std::optional<CacheEntry> Index;
  /// The headers in it, as they were opened.
  std::vector<std::string> Files;
};

std::optional<Preamble>
findPreamble(const CompileCommand &Command,
             const clang::CompilerInvocation &Invocation, Snapshots &Files,
             const ParseOptions &Options);

} // namespace cudafix

#endif
