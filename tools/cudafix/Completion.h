// Completion scripts for bash, zsh and fish, made from the option table.
#ifndef CUDAFIX_TOOL_COMPLETION_H
#define CUDAFIX_TOOL_COMPLETION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

/// Rules names every rule.
void printBashCompletion(llvm::ArrayRef<std::string> Rules,
                         llvm::raw_ostream &OS);
void printZshCompletion(llvm::ArrayRef<std::string> Rules,
                        llvm::raw_ostream &OS);
void printFishCompletion(llvm::ArrayRef<std::string> Rules,
                         llvm::raw_ostream &OS);

} // namespace cudafix

#endif
