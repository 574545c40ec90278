// Who is to blame for a size: the function that uses it, or its caller.
#ifndef CUDAFIX_FLOWRULES_SIZES_WRAPPERS_H
#define CUDAFIX_FLOWRULES_SIZES_WRAPPERS_H

#include "Analysis/Value.h"
#include "Index/Program.h"

namespace cudafix {

/// The functions that can name Var, which Owner does.
std::vector<const Function *>
scopeOf(const Variable &Var, const Function &Owner, const Program &Code);

enum class SizeUses {
  OfApi,
  /// Also those that wantsBytes knows.
  AllInBytes,
};

/// Whether the program does nothing with Var but pass it on as a size, or print
/// it.
bool isOnlyASize(const Variable &Var, const Function &Owner,
                 const Program &Code, SizeUses Allowed = SizeUses::OfApi);
/// Follows an argument up through the wrappers that only hand it on as a size.
const Value *writtenArgument(const Value *Size, const Program &Code);

} // namespace cudafix

#endif
