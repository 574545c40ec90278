// Compiles system headers once, and says what the result depends on.
#ifndef CUDAFIX_FRONTEND_PRECOMPILE_H
#define CUDAFIX_FRONTEND_PRECOMPILE_H

#include "Frontend/Compiler.h"
#include <set>

namespace cudafix {

struct PrecompiledHeader {
  /// Empty if the headers have errors.
  std::string Bytes;
  /// The headers that were read, as they were opened.
  std::set<std::string> Files;
  /// The names that were sought along the search path, as "bits/stl_vector.h".
  std::set<std::string> Sought;
};

/// Compiles Text with the system folders alone, so that it serves any project.
PrecompiledHeader precompile(const CompileCommand &Command,
                             clang::CompilerInvocation Invocation,
                             llvm::StringRef Text, bool ProvesFix);

/// Makes Compiler start from Bytes, which were compiled from Text and are known
/// to be up to date.
void usePrecompiled(clang::CompilerInstance &Compiler, SourceFileSystem &Files,
                    llvm::StringRef Text, llvm::StringRef Bytes);

} // namespace cudafix

#endif
