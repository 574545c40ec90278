// Before CUDA 5, a string could name a device variable.
#ifndef CUDAFIX_SYNTAXRULES_SYMBOLSTRINGS_H
#define CUDAFIX_SYNTAXRULES_SYMBOLSTRINGS_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

/// The string, if Node is a call that is given one in place of its symbol.
inline const clang::StringLiteral *
symbolNamedByString(const Outline &Code, const clang::Stmt *Node) {
  llvm::StringRef Name = Code.calleeName(Node);
  const auto *Call = llvm::dyn_cast<clang::CallExpr>(Node);
  if (!Call || Call->getNumArgs() < 2 || !Name.starts_with("cuda") ||
      !Name.contains("Symbol") || Name.contains("Graph"))
    return nullptr;
  return llvm::dyn_cast<clang::StringLiteral>(
      Call->getArg(Name.contains("ToSymbol") ? 0 : 1)->IgnoreParenCasts());
}

} // namespace cudafix::syntax

#endif
