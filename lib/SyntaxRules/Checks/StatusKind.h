// The status types of CUDA and its libraries.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_STATUSKIND_H
#define CUDAFIX_SYNTAXRULES_CHECKS_STATUSKIND_H

#include "Cuda/CallKinds.h"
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

} // namespace cudafix::syntax

#endif
