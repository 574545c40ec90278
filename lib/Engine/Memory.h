// The memory domain: the contents of every object on one path, and how those of
// two paths are joined.

#ifndef CUDAFIX_ENGINE_MEMORY_H
#define CUDAFIX_ENGINE_MEMORY_H

#include "Analysis/Trace.h"
#include "Engine/Contents.h"
#include "Engine/ObjectMap.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix {

/// All of memory at one point of one path.
struct Snapshot {
  /// Objects that the path made, and those that have Initial contents.
  ObjectMap Made, Given;
};

class Memory {
public:
  explicit Memory(Trace &Run);

  // Memory.cpp
  /// An object of the current path, with no value in it yet.
  Object *create(ObjectKind Kind);
  /// An object that is there on every path, with unknown contents.
  Object *createGiven(ObjectKind Kind, const Loss *Cause = nullptr);
  /// Makes what Target holds now its initial contents on every path.
  void makeInitial(Object &Target, const Snapshot &Before);
  void erase(Object &Target);
  void clear(Object &Target) { set(Target, &Blank); }
  /// Whether the number is floating-point data, about which nothing is known.
  bool isData(const Poly &Number) const {
    return Number.mentions(*Data->Number.atom());
  }

  const Value *keep(Value Fresh);
  const Value *pointerTo(Object *Target) { return keep({.Target = Target}); }
  const Value *null() const { return Null; }
  const Value *unset() const { return Unset; }
  const Value *unknown(const Type *Ty, Uncertainty Known);
  /// The condition that the number is not zero, or the pointer not null.
  Poly truth(const Value &Tested);
  /// Where Pointer points if its target is the alternative.
  const Value *resolve(const Value &Pointer, const Alternative &Chosen);

  const Value *read(const Value &Address, const Type *Ty);
  void write(const Value *Address, const Type *Ty, const Value *Held);
  /// Makes unknown all that Address may reach by arithmetic.
  void forget(const Value &Address, Uncertainty Known = {});
  void forgetBytes(const Value &Address, int64_t Size, Uncertainty Known = {});
  /// Copies what is known. What is not stays equal only between whole objects.
  void copy(const Value &To, const Value &From, int64_t Size);
  void zero(Object &Target, ByteRange Bytes = AllBytes);
  /// Forgets the numbers in Target, and keeps its pointers.
  void forgetNumbers(Object &Target);
  /// Null if the object does not exist on this path.
  const Contents *contents(const Object &Target) const;
  std::vector<Cell> cells(const Object &Target) const;

  Snapshot save();
  void restore(const Snapshot &Saved);
  struct Change {
    Object *Target;
    /// Null where the object does not exist.
    const Contents *Mine, *Theirs;
  };
  /// The objects that differ from Other's, without those that it never made.
  std::vector<Change> changesFrom(const Snapshot &Other) const;
  void set(Object &Target, const Contents *State);
  Contents &edit(Object &Target);
  Region freshRegion(ByteRange Bytes, Uncertainty Known) {
    return {Bytes, ++Generations, Known};
  }
  unsigned lastGeneration() const { return Generations; }

  // Escapes.cpp
  /// Unseen code may write through the pointer now, but does not keep it.
  void allowUnseenWrites(const Value &Pointer);
  /// Unseen code, or a pointer that is not followed, has it from now on.
  void escape(const Value &Pointer);
  /// The same, for the pointers that were stored where Address may reach.
  void escapeContents(const Value &Address);
  /// The same, for those in globals and in the caller's objects.
  void escapeGlobalPointers();
  llvm::ArrayRef<Object *> escapedVariables() const {
    return EscapedVariables.getArrayRef();
  }
  /// The interpreter's path, by which stored pointers are dated.
  const Path *const *Along = nullptr;
  /// A pointer that is read after this time may differ between threads.
  unsigned LaunchBegan = 0;

  // Join.cpp
  /// The value that is Then if Test holds, and otherwise Else.
  const Value *join(const Poly &Test, const Value *Then, const Value *Else,
                    const Type *Ty);
  /// Makes memory what Other has if Test holds. Returns the objects that
  /// differ.
  std::vector<Object *> join(const Poly &Test, const Snapshot &Other);
  /// The pointer with only the alternatives that have a bit in Possible, if
  /// those agree on more than all do.
  const Value *narrow(const Value &Pointer, unsigned Possible);
  /// The kernels that joins have made the pointer a choice of, and when it is
  /// each. Empty if it is no such choice.
  std::vector<std::pair<Poly, const Function *>>
  functionsIn(const Value &Pointer) const {
    return KernelChoices.lookup(Pointer.Target);
  }

private:
  void noteStore(const Value &Address, int64_t Size, Object &Target);
  void noteRead(const Value &Address, const Type &Ty, const Value &Result);
  const Value *readObject(const Value &Address, const Type *Ty);
  const Value *readFrom(Object &Target, const Contents &State,
                        const Value &Address, const Type *Ty);
  const Value *readTable(const Contents &State, const Value &Address,
                         const Type *Ty);
  const Value *unwrittenValue(Object &Target, const Contents &State,
                              const Value &Address, const Type *Ty);
  void displace(Contents &State, const Value &Address, int64_t Size);
  const Value *joinFunctions(const Poly &Test, const Value *Then,
                             const Value *Else, const Type *Ty);
  const Value *joinTargets(const Poly &Test, const Value *Then,
                           const Value *Else, const Type *Ty);
  Object *oneOf(std::vector<Alternative> All);
  Contents join(Object &Target, const Poly &Test, const Contents &Then,
                const Contents &Else);

  Trace &Run;
  Symbols &Atoms;
  Snapshot Now;
  ObjectMap::Arena Shared;
  std::vector<Object *> MadeObjects, GivenObjects;
  /// The given objects that pointers were stored in.
  std::vector<Object *> GlobalHolders;
  llvm::SetVector<Object *> EscapedVariables;
  llvm::DenseMap<const Object *, std::vector<std::pair<Poly, const Function *>>>
      KernelChoices;
  llvm::DenseMap<std::pair<const Object *, unsigned>, Object *> Narrowed;
  std::deque<Contents> States;
  /// What was read from each unknown region, so that it reads the same again.
  std::map<std::tuple<const Object *, unsigned, TypeKind, int64_t, Poly>,
           const Value *>
      Recalled;
  const Contents Blank, Unknown{{}, {{AllBytes, 1}}};
  const Value *Null, *Unset;
  /// Stands for all floating-point data, which never decides a finding.
  const Value *Data;
  unsigned Generations = 1;
};

/// The values of an integer type.
Interval rangeOf(const Type &Integer);

} // namespace cudafix

#endif
