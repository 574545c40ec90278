// Reads the project's own check macros and functions, to learn which are sound
// and where each may be used.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_PROJECTCHECK_H
#define CUDAFIX_SYNTAXRULES_CHECKS_PROJECTCHECK_H

#include "SyntaxRules/Checks/StatusUse.h"

namespace cudafix::syntax {

/// Where "CHECK(call)" can stand, from the most places to the fewest.
enum class CheckShape {
  Expression,
  Statement,
  /// Breaks an "else" that follows it, so it needs a block around it.
  Block,
};

struct ProjectCheck {
  llvm::StringRef Name;
  /// Null for a function that is called directly.
  const clang::MacroInfo *Macro = nullptr;
  /// The function that does the checking, if there is one.
  const clang::FunctionDecl *Checker = nullptr;
  CheckShape Shape = CheckShape::Expression;
  OnError Reaction = OnError::Exit;
  /// It returns, jumps or uses its caller's variables, so it suits only a
  /// function that already uses it.
  bool DependsOnCaller = false;
  /// Names that it declares, which would hide the call's own.
  llvm::StringSet<> Locals;
};

/// The checks of one kind of status that take one argument, evaluate it once
/// and act on a failure in every configuration, in the order of definition.
std::vector<ProjectCheck> findProjectChecks(const Outline &Code,
                                            const StatusUses &Uses,
                                            const StatusKind &Status);

/// The shape and locals of any macro, sound or not.
ProjectCheck describeMacro(const Outline &Code, llvm::StringRef Name,
                           const clang::MacroInfo &Macro);

} // namespace cudafix::syntax

#endif
