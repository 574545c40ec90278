// Finds the system headers that a file reads before anything of its own.
#ifndef CUDAFIX_FRONTEND_LEADINGINCLUDES_H
#define CUDAFIX_FRONTEND_LEADINGINCLUDES_H

#include "Frontend/Compiler.h"

namespace cudafix {

/// Their names, in order. It looks into the project's headers too, and stops at
/// the first code, macro or condition, so reading these first changes nothing.
std::vector<std::string> leadingIncludes(const CompileCommand &Command,
                                         const SearchPath &Folders,
                                         llvm::vfs::FileSystem &Files);

} // namespace cudafix

#endif
