// What one function declares, and where its jumps and directives are: all that
// decides whether a declaration in it may change its nature or its place.
#ifndef CUDAFIX_SYNTAXRULES_STACK_SCOPE_H
#define CUDAFIX_SYNTAXRULES_STACK_SCOPE_H

#include "Edit/Declarators.h"
#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

/// The parenthesised list of an OpenMP or OpenACC clause.
struct Clause {
  llvm::StringRef Name;
  /// From the name to the closing parenthesis.
  Span Bytes;
  llvm::StringRef List;
};

class Scope {
public:
  Scope(const Outline &Code, const FunctionOutline &In);

  const Outline &Code;
  const FunctionOutline &In;

  bool callsSetjmp() const { return CallsSetjmp; }
  /// True if a goto or a case label enters the declaration's scope below it.
  bool isJumpedOver(const clang::DeclStmt &Statement) const;
  /// The statement, outside every loop and above every jump, before which the
  /// variable can be declared instead with the same meaning.
  std::optional<StatementText> hoistPoint(const clang::DeclStmt &Statement,
                                          const Declaration &Whole,
                                          const Declarator &Part) const;
  /// True if a name in Text may mean something else below Statement.
  bool isShadowedBelow(const clang::DeclStmt &Statement,
                       llvm::StringRef Text) const;
  /// The clauses that mention Name below Statement and in its block.
  std::vector<Clause> clausesNaming(const clang::DeclStmt &Statement,
                                    llvm::StringRef Name) const;
  /// From Statement to the end of its block.
  clang::SourceRange lifetime(const clang::DeclStmt &Statement) const;

private:
  const clang::Stmt *blockOf(const clang::Stmt *Node) const;
  const clang::Stmt *hoistTarget(const clang::DeclStmt &Statement) const;
  bool isDeclaredFrom(unsigned Position, llvm::StringRef Text) const;
  void readDirectives();

  /// Each jump's source and target.
  std::vector<std::pair<const clang::Stmt *, const clang::Stmt *>> Jumps;
  const clang::Stmt *FirstGoto = nullptr;
  bool CallsSetjmp = false;
  bool IsParallel = false;
  /// Everything that a name stands for in the function.
  llvm::StringMap<llvm::SmallPtrSet<const clang::Decl *, 2>> Meanings;
  llvm::StringMap<unsigned> LastDeclared;
  llvm::StringMap<std::vector<Clause>> Clauses;
};

} // namespace cudafix::syntax

#endif
