// How a local array is used, which decides what can stand in for it.
#ifndef CUDAFIX_SYNTAXRULES_STACK_ARRAYUSES_H
#define CUDAFIX_SYNTAXRULES_STACK_ARRAYUSES_H

#include "SyntaxRules/Stack/ElementType.h"
#include "SyntaxRules/Stack/Scope.h"

namespace cudafix::syntax {

struct ArrayUses {
  /// Where the name decays to a pointer, "&name" is cast to another pointer,
  /// and the whole is measured with sizeof. Nothing for a place in a macro.
  using Places = std::vector<std::optional<Span>>;
  Places Decays, Addresses, Sizes;
  /// Those of Sizes that would bind differently as a product.
  std::set<Span> TightSizes;
  /// Each "sizeof a / sizeof a[0]" that need not be a constant, by its first
  /// sizeof.
  std::map<Span, Span> Counts;
  /// The OpenMP "private" clauses that list it.
  std::vector<PrivateClause> PrivateClauses;

  /// A use needs the original type, as binding a reference does.
  bool NeedsType = false;
  /// A use that only a container or the original type can serve.
  bool IsRange = false;
  /// A lambda, a thread or a task takes a copy of its own.
  bool IsCopied = false;
  /// Another configuration mentions it, and may measure it.
  bool InInactiveCode = false, MayBeMeasuredUnseen = false;
  /// Why no change of declaration is safe; empty if one is.
  llvm::StringRef Obstacle;

  bool suitsVector() const;
  bool suitsPointer() const;
};

ArrayUses usesOf(const Scope &Around, const clang::DeclStmt &Statement,
                 const Declaration &Whole, const clang::VarDecl &Array);

} // namespace cudafix::syntax

#endif
