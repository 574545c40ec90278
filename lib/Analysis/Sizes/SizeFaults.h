// Judges every size that a program passes against the use of its buffer.
//
// The form of a size suggests a mistake and the size that was meant: a count
// with no sizeof, the sizeof of another type, two sizeofs. It is a fault only
// if the program's use of the buffer bears that out.
#ifndef CUDAFIX_ANALYSIS_SIZES_SIZEFAULTS_H
#define CUDAFIX_ANALYSIS_SIZES_SIZEFAULTS_H

#include "Analysis/Reach.h"
#include "Analysis/Witness.h"

namespace cudafix {

enum class Mistake {
  Count,
  WrongType,
  /// The sizeof of a pointer stands for the whole of its buffer.
  PointerForBuffer,
  ScaledTwice,
  /// A transfer passes the end of its buffer, for no evident reason.
  TooLarge,
};

/// A fact behind a fault.
struct Evidence {
  enum Kind { Indexed, Transferred, Sized } Is;
  const Node *Where;
  /// The use that shows the fault, if one does.
  const Moment *Use = nullptr;
};

struct SizeFault {
  Mistake Is = Mistake::Count;
  /// The call or launch, and its argument.
  const Moment *At = nullptr;
  const Value *Size = nullptr;
  /// The pointer that gives the type of element.
  const Value *Typed = nullptr;
  /// The sizeofs at fault.
  std::vector<const Value *> SizeOfs;
  Poly Given, Meant;
  /// The buffer that is allocated; null in a transfer.
  const Object *Allocated = nullptr;
  /// The buffer whose size was meant, or that is overrun.
  const Object *Measure = nullptr;
  /// Empty where only the types speak for the fault.
  std::vector<Evidence> Prover;

  /// The program may be right all the same, so no repair is safe.
  bool Doubtful = false;
  /// Set where only some inputs show the fault.
  std::optional<Witness> Seen;

  bool grows() const { return !fits(Meant, Given); }
};

class SizeFaults {
public:
  explicit SizeFaults(WitnessFinder &Prover);

  const std::deque<SizeFault> &all() const { return Faults; }
  const SizeFault *ofAllocation(const Object &Buffer) const {
    return ByBuffer.lookup(&Buffer);
  }
  const SizeFault *ofArgument(const Moment &Call, const Value *Size) const {
    return ByArgument.lookup({&Call, Size});
  }
  /// The size in bytes, or a pitched buffer's width, once it is repaired.
  std::optional<Poly> sizeMeant(const Object &Buffer) const;

private:
  struct Use {
    Poly End;
    Confidence Sure;
    const Access *Made;
  };

  const std::vector<Use> &usesOf(const Object &Buffer);
  const Use *useEndingAt(const Object &Buffer, const Poly &End,
                         int64_t Element);
  void add(SizeFault Fault);

  // AllocationFaults.cpp
  void judgeAllocation(const Object &Buffer, bool NeedsProof);
  bool proveAllocation(const Object &Buffer, SizeFault &Fault);
  bool typesSuffice(const Object &Buffer, const SizeFault &Fault);
  bool isCountElsewhere(const Object &Buffer, SizeFault &Fault);

  // TransferFaults.cpp
  void judgeTransfer(const ApiCall &Call, bool NeedsProof);
  void judgePitch(const ApiCall &Call, const Value *Pitch,
                  const Value *Pointer);
  bool proveTransfer(const ApiCall &Call, SizeFault &Fault);
  bool proveByTwin(const ApiCall &Call, SizeFault &Fault);
  std::optional<SizeFault> recordsUnderCast(const ApiCall &Call);
  void judgeOverrun(const ApiCall &Call);
  const Object *overrun(const ApiCall &Call, const Poly &Bytes) const;
  std::optional<Poly> room(const ApiCall &Call, const Value *Pointer) const;

  WitnessFinder &Prover;
  const Trace &Run;
  std::deque<SizeFault> Faults;
  llvm::DenseMap<const Object *, const SizeFault *> ByBuffer;
  llvm::DenseMap<std::pair<const Moment *, const Value *>, const SizeFault *>
      ByArgument;
  std::map<const Object *, std::vector<Use>> Uses;
};

/// The mistake that the form of Size suggests, with no proof yet. Count is a
/// second factor, as calloc has, or null.
std::optional<SizeFault> guessSizeFault(const Moment &At, const Value *Size,
                                        const Value *Count, const Value *Typed);
/// Whether the number is a file's size, or a sizeof goes into it. `sizeof a /
/// sizeof a[0]` and `bytes / sizeof(T)` are counts again.
bool isInBytes(const Value *Factor);
/// Whether a literal factor may already turn the size into bytes, as in 4 * n.
bool hasLiteralScale(const SizeFault &Fault);
/// Whether the two types are such that only a slip would mix them.
bool isObviousTypeMixup(const SizeFault &Fault);
/// The pointers that a call is given, in the order destination, source.
llvm::SmallVector<const Value *, 2> pointersOf(const ApiCall &Call);

} // namespace cudafix

#endif
