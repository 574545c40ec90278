// The rules' own descriptions, for a terminal and as pages of the manual.
#ifndef CUDAFIX_REPORT_RULEPAGES_H
#define CUDAFIX_REPORT_RULEPAGES_H

#include "Core/RuleInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

/// Markdown that also reads well as it is.
void printRulePage(const RuleInfo &Rule, llvm::raw_ostream &OS);
/// A Markdown table that links to the pages.
void printRuleIndex(llvm::ArrayRef<const RuleInfo *> Rules,
                    llvm::raw_ostream &OS);
/// A line for each rule: its name, then its summary.
void printRuleList(llvm::ArrayRef<const RuleInfo *> Rules,
                   llvm::raw_ostream &OS);

} // namespace cudafix

#endif
