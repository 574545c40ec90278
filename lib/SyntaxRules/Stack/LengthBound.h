// An upper bound for the length of a run-time array, where the file shows one.
// It reads the AST, since the symbolic run sees no template that is not
// instantiated, and no branch that it takes to be dead.
#ifndef CUDAFIX_SYNTAXRULES_STACK_LENGTHBOUND_H
#define CUDAFIX_SYNTAXRULES_STACK_LENGTHBOUND_H

#include "Core/Finding.h"
#include "Index/UpperBound.h"
#include "SyntaxRules/Outline.h"
#include "SyntaxRules/Stack/SmallCounts.h"

namespace cudafix::syntax {

class LengthBounds {
public:
  explicit LengthBounds(const Outline &Code) : Code(Code) {}

  /// The most bytes that an object of this complete type can take.
  UpperBound bytesOf(clang::QualType Type);

  /// What the first length of Type that has no bound comes from, as a phrase,
  /// and where.
  Note sourceOfLength(clang::QualType Type);

private:
  /// A test that holds a variable to Bound at the positions in Where.
  struct Guard {
    Extent Where;
    UpperBound Bound;
  };
  struct Variable {
    UpperBound Written;
    std::vector<Guard> Guards;
  };

  UpperBound of(const clang::Expr *Value);
  UpperBound ofCall(const clang::CallExpr &Call);
  const Variable &facts(const clang::VarDecl &Declared);
  UpperBound initially(const clang::VarDecl &Declared);
  UpperBound writtenAt(const clang::DeclRefExpr &Mention);
  std::optional<Guard> guardAt(const clang::DeclRefExpr &Mention);

  std::pair<const clang::Expr *, std::string> sourceOf(const clang::Expr *Value,
                                                       unsigned Steps);

  const Outline &Code;
  /// Made when the first run-time length is met.
  std::optional<SmallCounts> Counts;
  std::map<const clang::VarDecl *, Variable> Variables;
  llvm::DenseMap<const FunctionOutline *, UpperBound> Results;
};

} // namespace cudafix::syntax

#endif
