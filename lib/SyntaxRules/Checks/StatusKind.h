// The status types of CUDA and its libraries, and what certain calls are for.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_STATUSKIND_H
#define CUDAFIX_SYNTAXRULES_CHECKS_STATUSKIND_H

#include "clang/AST/Type.h"

namespace cudafix::syntax {

struct StatusKind {
  /// Part of the check's name, as "CUBLAS".
  llvm::StringRef Library;
  llvm::StringRef Type;
  /// The enumeration's own name, where it has one.
  llvm::StringRef Tag;
  llvm::StringRef Success;
  /// Another value that is no failure, if there is one.
  llvm::StringRef Harmless;
  /// Functions from a status to text, where the library has them.
  llvm::StringRef NameOf;
  llvm::StringRef DescriptionOf;
};

const StatusKind &runtimeStatus();
const StatusKind &driverStatus();
/// Null if Type is no status.
const StatusKind *statusKindOf(clang::QualType Type);

/// cudaGetLastError and cudaPeekAtLastError.
bool readsErrorSlot(llvm::StringRef Call);
/// Its status says whether work has finished.
bool isPoll(llvm::StringRef Call);
/// It waits for or times earlier work, and starts none.
bool isWait(llvm::StringRef Call);
bool isRelease(llvm::StringRef Call);
bool isReset(llvm::StringRef Call);
/// Why a correct program may see this call fail; empty if it may not.
llvm::StringRef whyFailureIsNormal(llvm::StringRef Call);

} // namespace cudafix::syntax

#endif
