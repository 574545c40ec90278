// What a symbolic run of a program did to memory. The rules read nothing else.
//
// The run follows every call whose body is known and takes both sides of a
// branch that it cannot decide. A loop's body and a kernel run once, with the
// counter or thread index as a symbol that ranges. It starts at main, and then
// at each function that main does not reach, with unknown arguments.
#ifndef CUDAFIX_ANALYSIS_TRACE_H
#define CUDAFIX_ANALYSIS_TRACE_H

#include "Solver/Symbols.h"
#include "Analysis/Value.h"
#include "Index/Program.h"
#include <deque>

namespace cudafix {

struct Access : Moment {
  const Value *Address = nullptr;
  const Type *Ty = nullptr;
  bool Writes = false;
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
  const Value *DestinationPitch = nullptr;
  const Value *SourcePitch = nullptr;
  const Value *Offset = nullptr;
  const Value *Kind = nullptr;
  const Value *Stream = nullptr;
  Object *Allocated = nullptr;
  /// Allocated, seen through the type of pointer that first held it.
  const Value *Typed = nullptr;

  /// Bytes times Count.
  Poly total() const { return Bytes->Number * (Count ? Count->Number : 1); }
};

struct Release : Moment {
  const Value *Pointer = nullptr;
  Family Allocator = Family::None;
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
  bool Cooperates = false;
  /// The kernel runs code that the analysis cannot see.
  bool PartlyHidden = false;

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

/// Events are in the order of the run.
struct Trace {
  Symbols Atoms;
  std::deque<Object> Objects;
  std::deque<Access> Accesses;
  std::deque<ApiCall> Calls;
  std::deque<Release> Releases;
  std::deque<Launch> Launches;
  /// Host calls into code that is not seen and that may use the GPU.
  std::deque<Moment> HiddenCalls;
  /// All that a member or a global is ever made to point at.
  llvm::DenseMap<const Variable *, std::vector<const Object *>> Stored;

  std::deque<Value> Values;
  std::deque<Frame> Frames;
  std::deque<Path> Paths;
  /// Reads that the program does not have, of what it passes by address.
  std::deque<Node> Reads;
};

std::unique_ptr<Trace> interpret(const Program &Code);

} // namespace cudafix

#endif
