// Names a member that a kernel reads by the host's own copy of its struct.
#ifndef CUDAFIX_FLOWRULES_HEAP_MEMBER_H
#define CUDAFIX_FLOWRULES_HEAP_MEMBER_H

#include "Analysis/Trace.h"

namespace cudafix::heap {

/// As `config.size.x`: an expression that gives, at At, the whole number that
/// lay Offset bytes past Address at Known.
std::optional<std::string> memberAt(const Value &Address, int64_t Offset,
                                    const Moment &Known, const Moment &At);

} // namespace cudafix::heap

#endif
