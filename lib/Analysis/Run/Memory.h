// The contents of every object, with a trail of changes so that a branch can
// be run, recorded and taken back.
#ifndef CUDAFIX_ANALYSIS_RUN_MEMORY_H
#define CUDAFIX_ANALYSIS_RUN_MEMORY_H

#include "Analysis/Trace.h"
#include "llvm/ADT/MapVector.h"

namespace cudafix {

struct Cell {
  const Value *Address;
  const Type *Ty;
  const Value *Held;
};

/// Bytes that are zero, or unknown but equal whenever they are read.
struct Region {
  int64_t Low, High;
  /// 0 for zeros.
  unsigned Generation;

  bool operator==(const Region &) const = default;
};

/// Cells lie over regions, and later regions over earlier ones. The rest is
/// uninitialised.
struct Contents {
  llvm::SmallVector<Cell, 1> Cells;
  llvm::SmallVector<Region, 1> Regions;
};

class Memory {
public:
  using Changes = llvm::MapVector<Object *, const Contents *>;
  enum class Blend {
    /// Keeps what all the paths agree on.
    Branches,
    /// Forgets all that was written, as a later pass may write otherwise.
    Passes,
  };

  explicit Memory(Trace &Run);

  Object *create(Birth Born, bool Initialised);
  const Value *keep(Value Fresh);
  const Value *pointerTo(Object *Target);
  const Value *null() const { return Null; }
  /// A value of which nothing is known.
  const Value *unknown(const Type *Ty, bool Varies);
  const Value *join(const Value *A, const Value *B, const Type *Ty,
                    bool Varies);

  const Value *read(const Value &Address, const Type *Ty);
  void write(const Value *Address, const Type *Ty, const Value *Held);
  /// Makes unknown all that Address may reach by arithmetic.
  void forget(const Value &Address);
  void forget(const Value &Address, int64_t Size);
  void zero(Object &Target);
  /// Forgets the numbers in Target, and keeps its pointers.
  void forgetNumbers(Object &Target);
  llvm::ArrayRef<Cell> cells(const Object &Target) const {
    return Target.State->Cells;
  }

  size_t mark() const { return Trail.size(); }
  Changes changesSince(size_t Mark) const;
  void undo(size_t Mark);
  /// Sets memory to the blend of paths that all began at Mark.
  void merge(size_t Mark, llvm::ArrayRef<Changes> Paths, Blend How,
             bool Varies);

private:
  const Value *background(Object &Target, const Contents &State,
                          const Poly &Offset, const Type *Ty);
  Contents blend(Object &Target, const Contents &A, const Contents &B,
                 Blend How, bool Varies);
  void cover(Contents &State, int64_t Low, int64_t High);
  void commit(Object &Target, Contents State);
  void commit(Object &Target, const Contents *State);

  Trace &Run;
  std::deque<Contents> States;
  std::vector<std::pair<Object *, const Contents *>> Trail;
  std::map<std::tuple<const Object *, unsigned, TypeKind, int64_t, Poly>,
           const Value *>
      Recalled;
  const Contents *Blank, *Unknown;
  const Value *Null, *Unset;
  unsigned Generations = 1;
};

} // namespace cudafix

#endif
