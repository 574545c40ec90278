// Finds the functions in which a heap owner may not work as it should: longjmp
// skips its destructor, and some functions may not allocate at all.
#ifndef CUDAFIX_SYNTAXRULES_STACK_OWNERHAZARDS_H
#define CUDAFIX_SYNTAXRULES_STACK_OWNERHAZARDS_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

class OwnerHazards {
public:
  explicit OwnerHazards(const Outline &Code);

  /// Why the function can have no owner; empty if it can.
  llvm::StringRef obstacleIn(const FunctionOutline &In) const;
  /// Why an owner there is not proved harmless; empty if it is.
  llvm::StringRef doubtIn(const FunctionOutline &In) const;

private:
  using Functions = llvm::DenseSet<const FunctionOutline *>;
  /// They call setjmp, or reach a longjmp through calls that the file shows.
  Functions Jumping;
  /// They may be running between a setjmp and a longjmp that is out of sight.
  Functions MayBeLeft;
  Functions InAllocator, InSignalHandler;
  /// They reach code that asks where the stack is, or how full the heap.
  Functions Inspecting;
};

} // namespace cudafix::syntax

#endif
