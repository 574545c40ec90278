// Decides which files make up a program. One database may hold many.
#ifndef CUDAFIX_INDEX_LINKAGE_H
#define CUDAFIX_INDEX_LINKAGE_H

#include "Index/Summary.h"
#include "llvm/ADT/ArrayRef.h"

namespace cudafix {

bool hasMain(const UnitSummary *Unit);

/// Indices into Units. A library's file may be in several groups.
std::vector<std::vector<size_t>>
groupIntoPrograms(llvm::ArrayRef<const UnitSummary *> Units);

/// Identifiers to look for in other files: the functions that Units call and
/// lack and, while they have no main, those that they offer to callers.
std::vector<std::string> openNames(llvm::ArrayRef<const UnitSummary *> Units);

} // namespace cudafix

#endif
