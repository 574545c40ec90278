// What the type of an array asks of the storage that holds it.
#ifndef CUDAFIX_SYNTAXRULES_STACK_ELEMENTTYPE_H
#define CUDAFIX_SYNTAXRULES_STACK_ELEMENTTYPE_H

#include "clang/AST/ASTContext.h"

namespace cudafix::syntax {

bool isStdArray(clang::QualType Type);
/// The element of an array or a std::array; otherwise the type itself.
clang::QualType elementOf(const clang::ASTContext &Context,
                          clang::QualType Type);

/// Why "new" cannot make the variable as it is; empty if it can.
llvm::StringRef whyNewCannotMake(const clang::VarDecl &Variable);

/// True if the variable, or a typedef in its type, has an attribute such as an
/// alignment. A template argument would drop it.
bool hasAttributes(const clang::VarDecl &Variable);

/// True if a vector can make the elements, and nothing can tell that it
/// destroys them first to last, where an array goes last to first.
bool canLiveInVector(const clang::ASTContext &Context, clang::QualType Element);

/// Whether a default argument depends on where the constructor is called, which
/// a container or make_unique would change.
bool asksForCaller(const clang::CXXConstructorDecl &Constructor);

} // namespace cudafix::syntax

#endif
