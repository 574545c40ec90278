// Where the engine has lost a member's or a global's value, the whole program's
// syntax can still show that nothing ever sets it.
#ifndef CUDAFIX_FLOWRULES_UNALLOCATED_NEVERSET_H
#define CUDAFIX_FLOWRULES_UNALLOCATED_NEVERSET_H

#include "Index/Program.h"

namespace cudafix {

/// Whether the program gives the pointer that Member names to cudaFree, never
/// tests it, and has no way to store anything but null in it.
bool isReleasedButNeverSet(const Node &Member, const Program &Code);

} // namespace cudafix

#endif
