// What one function declares, and where its jumps and directives are: all that
// decides whether a declaration in it may change its nature or its place.
#ifndef CUDAFIX_SYNTAXRULES_STACK_SCOPE_H
#define CUDAFIX_SYNTAXRULES_STACK_SCOPE_H

#include "Edit/Declarators.h"
#include "SyntaxRules/Stack/HiddenUses.h"
#include "SyntaxRules/Stack/ParallelRegions.h"

namespace cudafix::syntax {

/// A statement that new ones can go before.
struct InsertionPoint {
  StatementText Text;
  /// Where its pragmas begin.
  unsigned Lead;
};

class Scope {
public:
  Scope(const Outline &Code, const FunctionOutline &In);

  const Outline &Code;
  const FunctionOutline &In;
  const ParallelRegions Parallel{Code, In};
  const HiddenUses Hidden{Code, In};

  bool hasComputedGoto() const { return HasComputedGoto; }
  /// True if a goto or a case label enters the declaration's scope below it.
  bool isJumpedOver(const clang::DeclStmt &Statement) const;
  /// The statement, outside every loop and above every jump, before which the
  /// variable can be declared instead with the same meaning.
  std::optional<InsertionPoint> hoistPoint(const clang::DeclStmt &Statement,
                                           const Declaration &Whole,
                                           const Declarator &Part) const;
  /// True if a name in Text may mean something else below Statement.
  bool isShadowedBelow(const clang::DeclStmt &Statement,
                       llvm::StringRef Text) const;
  /// From Statement to the end of its block.
  clang::SourceRange lifetime(const clang::DeclStmt &Statement) const;

private:
  const clang::Stmt *blockOf(const clang::Stmt *Node) const;
  const clang::Stmt *hoistTarget(const clang::DeclStmt &Statement) const;
  bool isDeclaredFrom(unsigned Position, llvm::StringRef Text) const;

  /// Each jump's source and target.
  std::vector<std::pair<const clang::Stmt *, const clang::Stmt *>> Jumps;
  const clang::Stmt *FirstGoto = nullptr;
  bool HasComputedGoto = false;
  /// Everything that a name stands for in the function.
  llvm::StringMap<llvm::SmallPtrSet<const clang::Decl *, 2>> Meanings;
  llvm::StringMap<unsigned> LastDeclared;
};

} // namespace cudafix::syntax

#endif
