// Follows the runtime's last-error slot through a file. Every failed call and
// launch writes it, and cudaGetLastError reads and clears it, so a new check
// can steal an error that the program wanted, or be blamed for an old one.
// Functions are read in source order, with loops and calls allowed for.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_ERRORSLOT_H
#define CUDAFIX_SYNTAXRULES_CHECKS_ERRORSLOT_H

#include "Core/Conventions.h"
#include "SyntaxRules/Checks/StatusUse.h"

namespace cudafix::syntax {

/// Something in a function that bears on the slot or returns a status.
struct Event : Handling {
  enum EventKind {
    /// A call that returns a status.
    Call,
    Launch,
    /// A read of the slot, direct or through a helper.
    Read,
    /// A call of another function of this file.
    Enter,
    /// A catch block, or an unseen function that may have survived a failure.
    Unknown,
  };
  EventKind Kind;
  const clang::Stmt *Node;

  const StatusKind *Status = nullptr;
  const FunctionOutline *Callee = nullptr;

  /// It launches, or makes a call other than a wait, itself or in its callee.
  bool Launches = false, Works = false;

  /// The next read in the function, and what lies before it.
  const Event *Reader = nullptr;
  bool LaunchFollows = false;
  bool WorkFollows = false;
  /// The next event in the function.
  const Event *Next = nullptr;
};

class ErrorSlot {
public:
  ErrorSlot(const Outline &Code, const StatusUses &Uses,
            const Conventions &ProjectStyle);

  /// Empty for device functions and instantiations.
  llvm::ArrayRef<Event> events(const FunctionOutline &In) const;
  /// The read that would see this event's failure, in its function or a
  /// caller. Of several it is the most forgiving.
  const Event *readerOf(const Event &Writer, const FunctionOutline &In) const;

  /// Null if Node is no event.
  const Event *eventAt(const clang::Stmt *Node) const {
    return ByNode.lookup(Node);
  }

private:
  struct Summary {
    bool Launches = false, Works = false;
  };

  const std::vector<Event> &timeline(const FunctionOutline &In);
  std::optional<Event> eventOf(const clang::Stmt *Node);
  const Event *readerAfterReturn(const FunctionOutline &In) const;

  const Outline &Code;
  const StatusUses &Uses;
  const Conventions &ProjectStyle;
  std::map<const FunctionOutline *, std::vector<Event>> Timelines;
  llvm::DenseMap<const FunctionOutline *, Summary> Summaries;
  llvm::DenseMap<const clang::Stmt *, const Event *> ByNode;
  /// By outermost loop, a read in it that handles failures.
  llvm::DenseMap<const clang::Stmt *, const Event *> LoopReaders;
  mutable llvm::DenseMap<const FunctionOutline *, const Event *> CallerReaders;
};

/// Whether Node makes a lambda, or an object with a destructor, that acts on
/// the last error; or calls a function that returns such a scope guard.
bool makesErrorReader(const Outline &Code, const ErrorSlot &Slot,
                      const clang::Stmt *Node);

/// The innermost part of the function that runs whenever Node does.
Extent branchAround(const Outline &Code, const clang::Stmt *Node);

} // namespace cudafix::syntax

#endif
