// The options as --help, as a man page, and as the tables of docs/usage.md.
#ifndef CUDAFIX_TOOL_MANUAL_H
#define CUDAFIX_TOOL_MANUAL_H

#include "Core/RuleInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

void printHelp(llvm::raw_ostream &OS);
void printManPage(llvm::ArrayRef<const RuleInfo *> Rules,
                  llvm::raw_ostream &OS);
void printOptionTables(llvm::raw_ostream &OS);

} // namespace cudafix

#endif
