// The cache's precompiled headers for one command's flags and macros.
#ifndef CUDAFIX_FRONTEND_PREAMBLESTORE_H
#define CUDAFIX_FRONTEND_PREAMBLESTORE_H

#include "Frontend/LeadingIncludes.h"
#include "Frontend/Preamble.h"

namespace cudafix {

class PreambleStore {
public:
  PreambleStore(const CompileCommand &Command,
                const clang::CompilerInvocation &Invocation, bool ProvesFix,
                const Cache &Store);

  /// Nothing if there is none, or a project's header would take the place of
  /// one in it. With no Includes, it is the dialect alone.
  std::optional<Preamble> load(llvm::ArrayRef<LeadingInclude> Includes) const;
  /// Loads it, compiling it first unless that has been tried.
  std::optional<Preamble> obtain(llvm::ArrayRef<LeadingInclude> Includes) const;
  /// For other entries about the preamble of Includes.
  std::string keyOf(llvm::ArrayRef<LeadingInclude> Includes) const;

  const SearchPath Folders;

private:
  std::string textOf(llvm::ArrayRef<LeadingInclude> Includes) const;
  void build(llvm::ArrayRef<LeadingInclude> Includes) const;

  const CompileCommand &Command;
  const clang::CompilerInvocation &Invocation;
  bool ProvesFix;
  const Cache &Store;
  std::string Flags;
};

} // namespace cudafix

#endif
