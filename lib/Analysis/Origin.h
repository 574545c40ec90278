// Where a value comes from: back through variables, casts, calls and wrappers.
#ifndef CUDAFIX_ANALYSIS_ORIGIN_H
#define CUDAFIX_ANALYSIS_ORIGIN_H

#include "Analysis/Value.h"

namespace cudafix {

/// The value that Given merely passes on; null if Given computes something.
const Value *passedOn(const Value *Given);
/// Follows passedOn as far as it goes.
const Value *sourceOf(const Value *Given);
/// Given without the casts written around it.
const Value *uncast(const Value *Given);

/// What the caller passed, if Given is a parameter that still holds it.
const Value *argumentFor(const Value *Given);

/// The pointer behind casts and void * wrappers whose type says what it points
/// at; null if there is none.
const Value *typedPointer(const Value *Pointer);
/// What a typed pointer or array holds, with arrays of arrays flattened.
const Type *elementOf(const Value *Typed);
/// The place x, if Pointer is an `&x` that the program writes.
const Value *addressTaken(const Value *Pointer);
/// The `&x` that Pointer is, if x is a pointer, a vector or a smart pointer.
const Value *addressOfHandle(const Value *Pointer);
/// The read of the pointer that an allocator is given in place of its address.
const Value *missingAddressOf(const ApiCall &Call);
/// The first read of a variable or a member on the way back from Pointer for
/// which Wanted holds.
const Value *findRead(const Value *Pointer,
                      llvm::function_ref<bool(const Value &)> Wanted);

/// One object stands for all that a loop allocates. This tells them apart, by
/// the offset in the table that Pointer was read from. It is 0 for an object
/// that is one of a kind at At, and nothing if that cannot be told.
std::optional<Poly> slotOf(const Value &Pointer, const Moment &At);

/// The values that are multiplied to give Size.
std::vector<const Value *> factorsOf(const Value *Size);
/// Whether Test holds for Given or anything that it was computed from.
bool derivesFrom(const Value *Given,
                 llvm::function_ref<bool(const Value &)> Test);

} // namespace cudafix

#endif
