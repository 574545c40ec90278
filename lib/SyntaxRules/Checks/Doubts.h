// A check that stops the program is safe only if no right run has that failure.
// This finds the calls and launches for which that is not evident.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_DOUBTS_H
#define CUDAFIX_SYNTAXRULES_CHECKS_DOUBTS_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

class Doubts {
public:
  Doubts(const Outline &Code, const ErrorSlot &Slot);

  /// Why a right run may go on after a failure of the call or launch; empty if
  /// none would.
  llvm::StringRef about(const Event &Step) const;

private:
  /// What a value may be traced back to.
  enum Source {
    /// One of a list, or a number that a loop changes.
    Candidate,
    /// The same, unless every device takes all of the list as block sizes.
    LargeCandidate,
    LaterDevice,
    Borrowed,
  };

  void noteValues(const clang::Stmt *Node);
  bool comesFrom(Source Wanted, const clang::Stmt *Value) const;
  std::optional<bool> decides(Source Wanted, const clang::Stmt *Value) const;
  bool triesShapes(const clang::Expr *Block, const clang::Expr *SharedBytes,
                   const clang::FunctionDecl *Kernel) const;
  llvm::StringRef aboutLaunch(const Event &Launch) const;
  llvm::StringRef aboutWrapper(const FunctionOutline &Callee) const;
  llvm::StringRef aboutOperands(const clang::CallExpr &Call) const;
  bool isNeeded(const Event &Call) const;

  const Outline &Code;
  const ErrorSlot &Slot;
  using ByHolder = llvm::DenseMap<const clang::ValueDecl *,
                                  std::vector<const clang::Stmt *>>;
  /// What is assigned or passed to each variable or member, and the calls that
  /// create a handle in it.
  ByHolder Values, Creations;
  mutable std::map<std::pair<Source, const clang::ValueDecl *>, bool> Traced;
  mutable llvm::DenseMap<const FunctionOutline *, llvm::StringRef> Wrappers;
};

} // namespace cudafix::syntax

#endif
