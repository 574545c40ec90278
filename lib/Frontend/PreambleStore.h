// The cache's precompiled headers for one command's flags and macros.
#ifndef CUDAFIX_FRONTEND_PREAMBLESTORE_H
#define CUDAFIX_FRONTEND_PREAMBLESTORE_H

#include "Frontend/Preamble.h"
#include "Frontend/Precompile.h"

namespace cudafix {

class PreambleStore {
public:
  PreambleStore(const CompileCommand &Command,
                const clang::CompilerInvocation &Invocation, bool ProvesFix,
                const Cache &Store);

  /// Nothing if there is none, or a project's header would take the place of
  /// one in it.
  std::optional<Preamble> load(const PreambleText &Text) const;
  /// Loads it, compiling it first unless that has been tried.
  std::optional<Preamble> obtain(const PreambleText &Text) const;

  const SearchPath Folders;

private:
  void build(const PreambleText &Text) const;

  const CompileCommand &Command;
  const clang::CompilerInvocation &Invocation;
  bool ProvesFix;
  const Cache &Store;
  std::string Flags;
};

} // namespace cudafix

#endif
