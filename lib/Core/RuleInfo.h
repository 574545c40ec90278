// A rule's description, from which --explain and the rule pages are made.
#ifndef CUDAFIX_CORE_RULEINFO_H
#define CUDAFIX_CORE_RULEINFO_H

#include "llvm/ADT/StringRef.h"

namespace cudafix {

struct RuleInfo {
  llvm::StringRef Name;
  /// One line, without a full stop.
  llvm::StringRef Summary;
  /// Markdown: what is found, why it matters, and what is left alone.
  llvm::StringRef Description;
  /// Markdown: which repairs are safe, which unsafe, and when there is none.
  llvm::StringRef FixSafety;
  llvm::StringRef Before;
  llvm::StringRef After;
  /// Missing error checks are listed after real faults.
  bool IsErrorCheck = false;
};

} // namespace cudafix

#endif
