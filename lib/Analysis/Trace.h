// What the engine's run of a program did to memory. Flow rules decide from this
// trace, and read the Program and the source text for context and repairs.
//
// A loop's body and a kernel appear once, with the counter or the thread index
// as a symbol that ranges. The run starts at main, and then at each function
// that was not followed from there, with inputs for its arguments.

#ifndef CUDAFIX_ANALYSIS_TRACE_H
#define CUDAFIX_ANALYSIS_TRACE_H

#include "Analysis/Value.h"
#include "Index/Program.h"
#include "Solver/Symbols.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <deque>
#include <set>

namespace cudafix {

struct Access : Moment {
  const Value *Address = nullptr;
  const Type *Ty = nullptr;
  bool Writes = false;
  /// What a write stores, or an atomic is given.
  const Value *Held = nullptr;

  bool isAtomic() const {
    return Writes && Expr->is(NodeKind::Call) && Expr->Callee &&
           Expr->Callee->Name.starts_with("atomic");
  }
  /// Whether it reads too, as `+=` and most atomics do.
  bool updates() const {
    if (isAtomic())
      return !Expr->Callee->Name.starts_with("atomicExch");
    return Expr->is(NodeKind::Step) ||
           (Expr->is(NodeKind::Assign) && Expr->Op != Operator::None);
  }
  bool reads() const { return !Writes || updates(); }
  /// The byte just past it; in a pitched buffer, counted from its row's start.
  Poly endInRow() const {
    Poly End = Address->Number + Ty->Size;
    std::optional<Atom> Pitch = Address->Target->Pitch;
    return Pitch ? End.substitute(*Pitch, 0) : End;
  }
  /// The text that names the memory.
  const Node &place() const {
    const Value *Named = Address;
    while (Named->is(NodeKind::Conditional) && !Named->From[1])
      Named = Named->From[0];
    return Named->Expr && !isAtomic() ? *Named->Expr : *Expr;
  }
};

/// A point where threads wait for each other.
struct Barrier : Moment {
  enum Kind {
    Block,
    Warp,
    /// Code that is not followed, and may hold a barrier of any kind.
    Unknown,
    /// Likewise, and threads may wait here for others that arrive elsewhere.
    Split,
  } Is = Block;
};

/// A buffer, a stream or an event that a CUDA library is given.
struct LibraryUse : Moment {
  const Value *Pointer = nullptr;
  /// The call is known to read the buffer before it writes any of it.
  bool Reads = false;
  /// The call fails without a buffer.
  bool Needs = false;
};

/// A call of a function in the API table, with its arguments by role.
struct ApiCall : Moment {
  const Api *Entry = nullptr;
  std::vector<const Value *> Arguments;
  const Value *Result = nullptr;
  const Value *Destination = nullptr;
  const Value *Source = nullptr;
  const Value *Buffer = nullptr;
  const Value *Bytes = nullptr;
  const Value *Count = nullptr;
  const Value *Height = nullptr;
  const Value *Depth = nullptr;
  const Value *DestinationPitch = nullptr;
  const Value *SourcePitch = nullptr;
  const Value *Offset = nullptr;
  const Value *Kind = nullptr;
  const Value *Stream = nullptr;
  const Value *Event = nullptr;
  /// The CUDA array at the end of a copy that has no pointer.
  const Value *Array = nullptr;
  Object *Allocated = nullptr;
  /// What an allocator of CUDA's returns.
  const Value *Status = nullptr;
  /// Allocated, seen through the type of pointer that first held it.
  const Value *Typed = nullptr;

  /// What a fill sets each byte to.
  const Value *fillValue() const { return Arguments[Height && !Depth ? 2 : 1]; }
  /// Bytes times Count.
  Poly total() const { return Bytes->Number * (Count ? Count->Number : 1); }
};

struct Release : Moment {
  const Value *Pointer = nullptr;
  Family Allocator = Family::None;
};

/// A kernel's test of an index that all of a launch's threads pass.
struct PassedTest : Moment {
  Guard Holds;
};

struct Launch : Moment {
  const Function *Kernel = nullptr;
  /// Null if the kernel's body is not known.
  const Frame *Body = nullptr;
  /// As they are written, between <<< and >>> or in cudaLaunchKernel.
  const Node *GridText = nullptr, *BlockText = nullptr, *SharedText = nullptr,
             *StreamText = nullptr;
  /// The whole arguments, and then their x, y and z.
  const Value *GridArgument = nullptr, *BlockArgument = nullptr;
  std::array<const Value *, 3> Blocks = {}, Threads = {};
  const Value *SharedBytes = nullptr;
  const Value *Stream = nullptr;
  std::vector<const Value *> Arguments;
  /// 0 on an axis of one. Global stands for BlockIdx * Threads + ThreadIdx.
  std::array<Poly, 3> ThreadIdx, BlockIdx, Global;
  Object *DynamicShared = nullptr;
  /// Threads meet at a barrier or a warp-wide operation.
  bool SynchronisesThreads = false;
  /// The kernel runs code that the analysis cannot see.
  bool PartlyHidden = false;
  /// The kernel may wait for the host through an atomic object.
  bool MayWaitForHost = false;
  /// A node of a graph, which runs when the graph is launched.
  bool Deferred = false;
  /// The axes on which the kernel reads gridDim.
  std::array<bool, 3> ReadsGridSize = {};
  /// Earlier atoms are the same for all of the launch's threads.
  Atom FirstAtom = 0;
  /// Why the kernel, or a call in it, was not followed.
  const Loss *Unfollowed = nullptr;
  std::vector<const Access *> Accesses;
  std::vector<const Barrier *> Barriers;
  /// Tests that the kernel always passes. They make no branch, so no Path
  /// records them.
  std::vector<PassedTest> Passed;

  /// blockIdx * blockDim + threadIdx.
  Poly indexInGrid(int Axis) const {
    return BlockIdx[Axis] * Threads[Axis]->Number + ThreadIdx[Axis];
  }
  Poly threadsPerBlock() const {
    return Threads[0]->Number * Threads[1]->Number * Threads[2]->Number;
  }
  Poly threadCount() const {
    return threadsPerBlock() * Blocks[0]->Number * Blocks[1]->Number *
           Blocks[2]->Number;
  }
};

/// A path that ended the program, or left a function on the host. What comes
/// later is not nested in the opposite branch, but may assume it.
struct EarlyExit : Moment {
  /// The call that was left; null if it was the program.
  const Frame *Left = nullptr;
  /// The sub-paths of Along that had already left it, and so do not take this
  /// exit.
  std::vector<const Path *> Unless;
};

/// Events are in the order of the run.
struct Trace {
  /// Asking about terms adds terms, and changes none.
  mutable Symbols Atoms;
  std::deque<Object> Objects;
  std::deque<Access> Accesses;
  std::deque<ApiCall> Calls;
  std::deque<Release> Releases;
  std::deque<Launch> Launches;
  std::deque<Barrier> Barriers;
  std::deque<LibraryUse> LibraryUses;
  /// Where kernels return, and the host functions that come after a CUDA
  /// allocation. Expr is the return statement, or a throw that a caller
  /// catches; null at the end of a body.
  std::deque<Moment> Returns;
  /// Host calls into code that is not seen and that may use the GPU.
  std::deque<Moment> HiddenCalls;
  /// The program puts work into a stream that may wait for the host.
  bool MayBlockStreams = false;
  std::deque<EarlyExit> EarlyExits;
  /// The functions, calls and loops that were not followed.
  std::vector<const Loss *> GiveUps;
  /// The lengths that a library asks its workspaces to have, in elements, and
  /// the calls that gave them.
  std::map<Poly, const Node *> WorkspaceLengths;
  /// The divisions whose remainder the program computes: dividend and divisor.
  std::set<std::pair<Poly, Poly>> Remainders;
  /// All that a member or a global is ever made to point at.
  llvm::DenseMap<const Variable *, std::vector<const Object *>> Stored;

  std::deque<Value> Values;
  std::deque<Frame> Frames;
  std::deque<Path> Paths;
  std::deque<Fork> Forks;
  std::deque<StoredPointer> StoredPointers;
  /// Synthetic nodes for the reads of values that the program passes by
  /// address.
  std::deque<Node> Reads;
  /// The Order of the latest event.
  unsigned Clock = 0;
};

} // namespace cudafix

#endif
