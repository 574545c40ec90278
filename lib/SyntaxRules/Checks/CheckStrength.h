// Decides how hard a new check may be. A discarded status is sometimes meant:
// the call may fail in a correct run, or run where stopping does harm.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_CHECKSTRENGTH_H
#define CUDAFIX_SYNTAXRULES_CHECKS_CHECKSTRENGTH_H

#include "SyntaxRules/Checks/Doubts.h"

namespace cudafix::syntax {

struct CheckStrength {
  enum Level {
    Stop,
    /// Nothing shows that the failure is expected, nor that it is a fault.
    Doubt,
    Warn,
    /// The code is right as it is, and is no finding.
    Leave,
  };
  Level Check = Stop;
  /// Why the check may not stop the program.
  std::string Reason;
  /// The code that shows it, if any.
  const clang::Stmt *Evidence = nullptr;

  bool mayStop() const { return Check <= Doubt; }
  llvm::StringRef doubt() const {
    return Check == Doubt ? Reason : llvm::StringRef();
  }
};

class CheckStrengths {
public:
  CheckStrengths(const Outline &Code, const StatusUses &Uses,
                 const ErrorSlot &Slot);

  /// For a call whose status is discarded.
  CheckStrength ofCall(const Event &Call) const;
  /// What the code around a call or launch allows of any check there.
  CheckStrength ofPlace(const Event &Step) const;
  /// Whether a correct run may go on after the call has failed.
  bool isSurvived(const Event &Call) const;
  /// Whether the call's failure is an answer, whatever the code around it does.
  bool mayFailRightly(const Event &Call) const;
  /// True for a fixed later device that the program may do without, in a file
  /// whose launches get their first checks: those must not see that failure.
  bool needsClearing(const Event &Call) const;

  const Doubts Doubted;

private:
  bool selectsLaterDevice(const Event &Call) const;
  bool isOnWayOut(const Event &Call) const;
  CheckStrength byPurpose(const Event &Call) const;
  bool onlyReleases(const FunctionOutline &In) const;
  bool startsTeardown(const FunctionOutline &In) const;
  void findCleanUps(const FunctionOutline &In);
  void findExpectations(const FunctionOutline &In);
  std::optional<CheckStrength> byContext(const Event &Call) const;
  std::optional<CheckStrength> byHandle(const Event &Call) const;
  std::optional<CheckStrength> byProbe(const Event &Call) const;
  void findTrials(const FunctionOutline &In);
  void noteUnseenRead(const clang::Stmt *Node);
  bool mayTimeTooEarly(const Event &Call) const;
  std::optional<CheckStrength> byOutput(const Event &Call) const;
  bool endsIfUnanswered(const Event &Call) const;
  std::optional<CheckStrength> byReader(const Event &Call) const;
  bool isResultTested(const FunctionOutline &Callee) const;

  const Outline &Code;
  const ErrorSlot &Slot;
  /// The events that a program which carries on without a GPU may still reach.
  llvm::DenseMap<const Event *, const clang::Stmt *> WithoutGpu;
  bool Resets = false;
  /// A function calls what it is given, and then acts on the last error.
  bool HasRunner = false;
  /// The last error may be read through a pointer to the function.
  bool ReadsUnseen = false;
  /// The position from which a scope guard will act on the last error.
  llvm::DenseMap<const FunctionOutline *, unsigned> GuardedFrom;
  /// The events in a capture that the program can do without, and its end.
  llvm::DenseMap<const Event *, const clang::Stmt *> InTrialCapture;
  /// The events that may be made without timing, and where.
  llvm::DenseMap<const clang::ValueDecl *, const clang::Stmt *> UntimedEvents;
  /// A mention of a pseudorandom kind of generator, and of a quasirandom one.
  const clang::Stmt *PseudoKind = nullptr, *QuasiKind = nullptr;
  /// For each library handle, the calls that create it.
  llvm::DenseMap<const clang::ValueDecl *, std::vector<const clang::Stmt *>>
      Creations;
  /// For each pointer that the file tests for null, one such test.
  llvm::DenseMap<const clang::ValueDecl *, const clang::Stmt *> NullTests;
  llvm::DenseSet<const FunctionOutline *> Teardown;
  /// Releases that come after a reset, or after a failure that was survived.
  llvm::DenseMap<const Event *, const Event *> CleanUps;
  /// Calls in an unbroken run that ends with the slot being cleared.
  llvm::DenseSet<const Event *> Cleared;
  mutable llvm::DenseMap<const FunctionOutline *, bool> TestedResults;
};

} // namespace cudafix::syntax

#endif
