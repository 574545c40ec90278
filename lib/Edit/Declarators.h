// Takes "float *a, b[N] = {1};" apart, so that one variable can be rewritten
// and its neighbours kept as they were written.
#ifndef CUDAFIX_EDIT_DECLARATORS_H
#define CUDAFIX_EDIT_DECLARATORS_H

#include "Edit/StatementSpans.h"
#include "clang/AST/Decl.h"

namespace cudafix {

/// For "*b[N] = {p}": Prefix "*", Suffix "[N]", Initialiser "{p}".
struct Declarator {
  const clang::VarDecl *Variable;
  /// Up to its last token.
  Span Bytes;
  llvm::StringRef Prefix;
  llvm::StringRef Suffix;
  /// Without the "=", with its braces or parentheses.
  llvm::StringRef Initialiser;
  bool HasEquals = false;
};

struct Declaration {
  StatementText Text;
  /// What the variables share, as "const float".
  std::string Specifiers;
  std::vector<Declarator> Variables;
};

/// Nothing if a macro writes the declaration, or it declares more than
/// variables.
std::optional<Declaration> splitDeclaration(const ParsedUnit &Unit,
                                            const clang::DeclStmt &Statement);

} // namespace cudafix

#endif
