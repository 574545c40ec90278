// Finds the system headers that a file reads before anything of its own.
#ifndef CUDAFIX_FRONTEND_LEADINGINCLUDES_H
#define CUDAFIX_FRONTEND_LEADINGINCLUDES_H

#include "Frontend/Compiler.h"

namespace cudafix {

struct LeadingInclude {
  std::string Name;
  /// What follows each "#define" since the include before, as "N 4".
  std::vector<std::string> Definitions;
};

/// It looks into the project's headers too, and stops at the first code or open
/// question, so that reading these headers before the file changes nothing.
std::vector<LeadingInclude> leadingIncludes(const CompileCommand &Command,
                                            const SearchPath &Folders,
                                            llvm::vfs::FileSystem &Files);

/// Includes them under their macros, which the file itself then defines anew.
std::string includeText(llvm::ArrayRef<LeadingInclude> Includes);

} // namespace cudafix

#endif
