// Changes that a parse makes, in memory, to Clang's and the toolkit's headers.
#ifndef CUDAFIX_FRONTEND_HEADERPATCHES_H
#define CUDAFIX_FRONTEND_HEADERPATCHES_H

#include "Core/CompileCommand.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// Name is that of a system header, without its folder.
bool isPatchedHeader(llvm::StringRef Name);

std::string patchHeader(llvm::StringRef Name, llvm::StringRef Text,
                        const CompileCommand &Command);

} // namespace cudafix

#endif
