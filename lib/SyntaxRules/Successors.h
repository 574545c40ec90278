// What replaces each API that CUDA 12 and 13 dropped.
#ifndef CUDAFIX_SYNTAXRULES_SUCCESSORS_H
#define CUDAFIX_SYNTAXRULES_SUCCESSORS_H

#include "llvm/ADT/StringRef.h"

namespace cudafix::syntax {

struct Successor {
  enum ChangeKind {
    Manual,
    Rename,
    /// A null pointer goes before Parameter.
    InsertNull,
    /// The device number at Parameter becomes a cudaMemLocation.
    Location,
    LocationAndFlags,
  };
  /// A final "*" stands for any ending.
  llvm::StringRef Name;
  unsigned RemovedIn;
  llvm::StringRef Replacement;
  ChangeKind Change = Manual;
  unsigned Parameter = 0;
};

/// Null for a name that is not in the table.
const Successor *successorOf(llvm::StringRef Name);

/// cudaDeviceSynchronize is gone only from device code.
const Successor &deviceSideSynchronise();

} // namespace cudafix::syntax

#endif
