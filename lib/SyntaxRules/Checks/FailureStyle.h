// How a function fails: by a status, an exception or an exit. A check that the
// project does not supply follows that.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_FAILURESTYLE_H
#define CUDAFIX_SYNTAXRULES_CHECKS_FAILURESTYLE_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

/// What a function does after a CUDA call of its own has failed.
struct Handler {
  /// As "return -1", "goto done" or a throw.
  std::string Jump;
  /// Takes the status first, where the function returns it from there.
  std::string Variable;
  bool HasBraces = false;
  /// If set, the test itself declares Variable, with this type.
  std::string Type;
};

class FailureStyles {
public:
  FailureStyles(const Outline &Code, const ErrorSlot &Slot,
                const Conventions &ProjectStyle);

  /// What the function's type, or its own tests of CUDA calls, show.
  std::optional<OnError> shownBy(const FunctionOutline &In) const;
  /// For a function that shows nothing: what suits its file and its program.
  OnError usualFor(const FunctionOutline &In) const;
  bool isInProgram(const FunctionOutline &In) const;
  /// A caller reports failures by its result, and may expect to see this one.
  bool servesStatusFunction(const FunctionOutline &In) const {
    return BelowStatusFunctions.contains(&In);
  }

  /// A handler of the function that is also right for a failure at Node.
  std::optional<Handler> handlerFor(const clang::Stmt *Node,
                                    const StatusKind &Status) const;
  /// A throw of the type that the function throws for its other CUDA calls, if
  /// that takes a message. IsCall is false for a launch.
  std::optional<Handler> throwFor(const clang::Stmt *Node,
                                  const StatusKind &Status, bool IsCall) const;
  /// The statement that a return at Node would skip, if one is needed.
  const clang::Stmt *skippedCleanUp(const clang::Stmt *Node) const;
  /// Whether the status variable of that name may hold a failure at Node.
  bool holdsVerdict(llvm::StringRef Variable, const clang::Stmt *Node) const;
  /// Why an exception may not leave Node; empty if it may.
  llvm::StringRef whyNoThrow(const clang::Stmt *Node) const;
  /// Neither a return nor an exception may leave an OpenMP region.
  bool isInParallelRegion(const clang::Stmt *Node) const;

private:
  llvm::StringMap<unsigned> findVerdicts(const FunctionOutline &In) const;

  const Outline &Code;
  const ErrorSlot &Slot;
  const Conventions &ProjectStyle;
  llvm::DenseSet<const FunctionOutline *> BelowStatusFunctions, MayNotThrow;
  /// The files in which a failed CUDA call throws, and those that throw at all.
  std::set<clang::FileID> ThrowOnFailure, Throw;
  mutable llvm::DenseMap<const FunctionOutline *, std::optional<OnError>> Shown;
  /// For each status variable, the position from which it may hold a failure.
  mutable llvm::DenseMap<const FunctionOutline *, llvm::StringMap<unsigned>>
      Verdicts;
};

} // namespace cudafix::syntax

#endif
