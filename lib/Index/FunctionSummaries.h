// What each function may do, found once from the call graph. The engine applies
// a summary where it does not follow a call.

#ifndef CUDAFIX_INDEX_FUNCTIONSUMMARIES_H
#define CUDAFIX_INDEX_FUNCTIONSUMMARIES_H

#include "Index/Program.h"
#include "Index/WrittenMembers.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix {

using VariableSet = llvm::SetVector<const Variable *>;

struct FunctionSummary {
  /// The instructions that one call runs, with those of the calls it follows.
  /// The engine passes through a loop about twice, so what is in one counts
  /// twice.
  int64_t Cost = 0;
  /// How many places name the function, counted in the same way.
  int64_t Sites = 0;
  /// Its address is kept or passed on, so any code may call it.
  bool Escapes = false;
  /// The rest is also true of all that it calls. This has an entry for each
  /// argument, the object first.
  std::vector<WrittenMembers> ThroughArguments;
  VariableSet WrittenGlobals;
  /// The global pointers to structs that it may write through.
  VariableSet WrittenThrough;
  bool CallsUnseenCode = false;
  bool MayUseGpu = false;
  /// It is device code, or names a kernel or a function of CUDA.
  bool NamesGpu = false;

  /// Following every call would take time exponential in the call graph's
  /// depth. The answer depends on the callee alone, not on what ran before.
  bool isWorthFollowing() const;
};

/// A library that keeps no pointer to its arguments and calls nothing back.
bool isStandard(const Function *Callee);
/// Whether a call of this library function may wait for the GPU or give it
/// work.
bool mayUseGpu(const Function &Callee);

class FunctionSummaries {
public:
  explicit FunctionSummaries(const Program &Code);

  /// Defined has a body.
  const FunctionSummary &of(const Function &Defined) const {
    return Summaries.find(&Defined)->second;
  }
  /// The functions that have a body, each before those that it calls.
  llvm::ArrayRef<const Function *> callersFirst() const { return Order; }
  /// Whether anything, seen or not, may change the global.
  bool mayChange(const Variable &Global) const {
    return Changed.contains(&Global);
  }
  /// The globals that unseen code can name, or change by calling back.
  const VariableSet &writtenByUnseenCode() const { return Exposed; }

  /// The one body that a virtual call can run in a whole program; else null.
  const Function *onlyOverrider(const Function &Method) const {
    return Overriders.lookup(&Method);
  }

private:
  void findOverriders();
  void scan(const Function &Defined);
  void visit(const Function &Defined, llvm::DenseSet<const Function *> &Seen);
  void findWrites(const Function &Defined);
  bool inherit(const Function &Caller);

  const Program &Code;
  llvm::DenseMap<const Function *, FunctionSummary> Summaries;
  /// One entry for each place that names a function with a body, and its
  /// weight.
  llvm::DenseMap<const Function *,
                 std::vector<std::pair<const Function *, int64_t>>>
      Callees;
  std::vector<const Function *> Order;
  VariableSet Changed, Exposed;
  llvm::DenseMap<const Function *, const Function *> Overriders;
};

} // namespace cudafix

#endif
