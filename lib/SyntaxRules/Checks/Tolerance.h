// Decides how hard a new check may be. A discarded status is sometimes meant:
// the call may fail in a correct run, or run where stopping does harm.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_TOLERANCE_H
#define CUDAFIX_SYNTAXRULES_CHECKS_TOLERANCE_H

#include "SyntaxRules/Checks/ErrorSlot.h"

namespace cudafix::syntax {

struct Tolerance {
  enum Level { Stop, Warn, Leave };
  Level Check = Stop;
  /// Why the check may not stop the program.
  std::string Reason;
  /// The code that shows it, if any.
  const clang::Stmt *Evidence = nullptr;
};

class Tolerances {
public:
  Tolerances(const Outline &Code, const ErrorSlot &Slot, OnError Failure);

  /// For a call whose status is discarded.
  Tolerance ofCall(const Event &Call) const;
  /// What the function around Node allows of any check there.
  Tolerance ofPlace(const clang::Stmt *Node) const;

private:
  bool onlyReleases(const FunctionOutline &In) const;
  bool startsTeardown(const FunctionOutline &In) const;
  void findCleanUps(const FunctionOutline &In);
  std::optional<Tolerance> byOutput(const Event &Call) const;
  std::optional<Tolerance> byReader(const Event &Call) const;
  bool isResultTested(const FunctionOutline &Callee) const;

  const Outline &Code;
  const ErrorSlot &Slot;
  OnError Failure;
  llvm::DenseSet<const FunctionOutline *> Teardown;
  /// Releases that come after a reset, or after a failure that was survived.
  llvm::DenseMap<const Event *, const Event *> CleanUps;
  /// Calls in an unbroken run that ends with the slot being cleared.
  llvm::DenseSet<const Event *> Cleared;
  mutable llvm::DenseMap<const FunctionOutline *, bool> TestedResults;
};

} // namespace cudafix::syntax

#endif
