// Finds where a macro may use a variable in another configuration. The AST of
// this one shows nothing there, so such a use cannot be adapted.
#ifndef CUDAFIX_SYNTAXRULES_STACK_HIDDENUSES_H
#define CUDAFIX_SYNTAXRULES_STACK_HIDDENUSES_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

class HiddenUses {
public:
  HiddenUses(const Outline &Code, const FunctionOutline &In);

  /// Live runs from the variable's declaration to the end of its block.
  bool mayName(const clang::VarDecl &Variable, clang::SourceRange Live) const;

private:
  bool mayName(const clang::VarDecl &Variable, clang::SourceRange Live,
               size_t Use) const;
  clang::SourceLocation placeOf(const RawToken &Next) const;

  const Outline &Code;
  clang::SourceLocation Start;
  std::vector<RawToken> Tokens;
  /// The indices of the tokens that name a macro.
  std::vector<size_t> MacroUses;
};

} // namespace cudafix::syntax

#endif
