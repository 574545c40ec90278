// Which members of a struct a function may change through a pointer to it.
#ifndef CUDAFIX_INDEX_WRITTENMEMBERS_H
#define CUDAFIX_INDEX_WRITTENMEMBERS_H

#include "IR/Code.h"
#include <optional>
#include <set>

namespace cudafix {

struct WrittenMember {
  int64_t Offset, Size;
  /// Its address is passed on, so it may also change after the call.
  bool Escapes;

  auto operator<=>(const WrittenMember &) const = default;
};

/// Nothing if any byte may change, or the pointer may be kept.
using WrittenMembers = std::optional<std::set<WrittenMember>>;

/// What a call does through its argument of this index, the object counting
/// first.
using WritesOfCall =
    llvm::function_ref<WrittenMembers(const Node &Call, size_t Index)>;

/// Whether the named place, or a part of it, is read and nothing more.
bool isOnlyRead(const Node &Place);

/// What the expression around Pointer does through it.
WrittenMembers writtenThrough(const Node &Pointer, WritesOfCall OfCall);

/// One entry for each argument of a function with a body.
std::vector<WrittenMembers> writtenThroughArguments(const Function &Defined,
                                                    WritesOfCall OfCall);

} // namespace cudafix

#endif
