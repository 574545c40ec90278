// Compiles system headers once, and says what the result depends on.
#ifndef CUDAFIX_FRONTEND_PRECOMPILE_H
#define CUDAFIX_FRONTEND_PRECOMPILE_H

#include "Frontend/Compiler.h"
#include <set>

namespace cudafix {

struct PreambleText {
  /// What the file reads first in any case.
  std::string Given;
  /// Includes that the file has further down, or not at all.
  std::string Early;

  std::string whole() const { return Given + Early; }
};

struct PrecompiledHeader {
  /// Empty if the headers have errors.
  std::string Bytes;
  /// A HeaderIndex of the early headers.
  std::string Index;
  /// The headers that were read, as they were opened.
  std::set<std::string> Files;
  /// The names that were sought along the search path, as "bits/stl_vector.h".
  std::set<std::string> Sought;
};

/// Compiles Text with the system folders alone, so that it serves any project.
PrecompiledHeader precompile(const CompileCommand &Command,
                             clang::CompilerInvocation Invocation,
                             const PreambleText &Text, bool ProvesFix);

/// Makes Compiler start from Bytes, which were compiled from Text and are known
/// to be up to date.
void usePrecompiled(clang::CompilerInstance &Compiler, SourceFileSystem &Files,
                    llvm::StringRef Text, llvm::StringRef Bytes);

} // namespace cudafix

#endif
