// Whether an array gains from page-locked memory, and the class that owns it.
#ifndef CUDAFIX_SYNTAXRULES_STACK_PINNING_H
#define CUDAFIX_SYNTAXRULES_STACK_PINNING_H

#include "Core/Settings.h"
#include "SyntaxRules/Stack/AsyncCopies.h"

namespace cudafix::syntax {

constexpr llvm::StringRef PinnedClass = "PinnedHostBuffer";

class Pinning {
public:
  Pinning(const Outline &Code, OnError Failure);

  /// Why the array stays in pageable memory; empty if it can be pinned.
  std::string whyNot(const clang::VarDecl &Array,
                     const FunctionOutline &In) const;
  /// Nothing if the class is already defined at that place.
  std::optional<Need> definition(const clang::VarDecl &Array,
                                 std::string File) const;

private:
  enum class Copy { None, Blocking, Asynchronous };
  Copy copyBy(const clang::Stmt *Call) const;
  Copy copyWithin(const FunctionOutline &In) const;
  Copy copyOf(const clang::DeclRefExpr &Mention) const;
  Copy copyOf(const clang::VarDecl &Variable) const;
  Copy copyOfArgument(const clang::CallExpr &Call,
                      const clang::Stmt *Argument) const;

  const Outline &Code;
  OnError Failure;
  /// A call anywhere in the file that pinned memory would not get on with.
  std::string Conflict;
  llvm::DenseSet<const clang::Stmt *> InFlight;
  mutable llvm::DenseMap<const FunctionOutline *, Copy> Copies;
  mutable llvm::DenseMap<const clang::VarDecl *, Copy> VariableCopies;
};

} // namespace cudafix::syntax

#endif
