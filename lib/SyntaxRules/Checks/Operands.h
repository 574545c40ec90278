// What a call is given, and where it stands, as far as its text shows.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_OPERANDS_H
#define CUDAFIX_SYNTAXRULES_CHECKS_OPERANDS_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

/// The variable or member that Node names; null if it is no name.
const clang::ValueDecl *holderOf(const clang::Stmt *Node);
/// The variable or member that a call with Verb in its name sets first.
const clang::ValueDecl *setBy(const Outline &Code, const clang::Stmt *Node,
                              llvm::StringRef Verb);
/// The variable whose address the argument takes.
const clang::VarDecl *outputOf(const clang::Expr *Argument);
/// Whether Node is under a branch, itself or in each call of its function.
bool isOptional(const Outline &Code, const clang::Stmt *Node);
/// Whether Node calls through a pointer, or a library's function object.
bool callsIndirectly(const Outline &Code, const clang::Stmt *Node);

} // namespace cudafix::syntax

#endif
