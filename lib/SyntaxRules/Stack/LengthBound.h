// An upper bound for the length of a run-time array, where the file shows one.
#ifndef CUDAFIX_SYNTAXRULES_STACK_LENGTHBOUND_H
#define CUDAFIX_SYNTAXRULES_STACK_LENGTHBOUND_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

constexpr uint64_t Unbounded = UINT64_MAX;

class LengthBounds {
public:
  explicit LengthBounds(const Outline &Code) : Code(Code) {}

  /// The most bytes that an object of this complete type can take.
  uint64_t bytesOf(clang::QualType Type);

private:
  /// A test that holds a variable to Bound at the positions in Where.
  struct Guard {
    Extent Where;
    uint64_t Bound;
  };
  struct Variable {
    uint64_t Written = Unbounded;
    std::vector<Guard> Guards;
  };

  uint64_t of(const clang::Expr *Value);
  uint64_t ofOperator(const clang::BinaryOperator &Operator);
  uint64_t ofCall(const clang::CallExpr &Call);
  const Variable &facts(const clang::VarDecl &Declared);
  uint64_t initially(const clang::VarDecl &Declared);
  uint64_t writtenAt(const clang::DeclRefExpr &Mention);
  std::optional<Guard> guardAt(const clang::DeclRefExpr &Mention);

  const Outline &Code;
  std::map<const clang::VarDecl *, Variable> Variables;
  llvm::DenseMap<const FunctionOutline *, uint64_t> Results;
};

} // namespace cudafix::syntax

#endif
