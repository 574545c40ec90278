// Puts the blocks of a graph in weak topological order: each comes after its
// predecessors but for back edges, and a loop's blocks stay together.
#ifndef CUDAFIX_IR_SCHEDULE_H
#define CUDAFIX_IR_SCHEDULE_H

#include <cstdint>
#include <optional>
#include <vector>

namespace cudafix::ir {

struct Schedule {
  /// The blocks that the entry reaches.
  std::vector<uint32_t> Order;
  /// Ranges of Order, by their first element, which is the header.
  std::vector<std::pair<uint32_t, uint32_t>> Loops;
};

/// Where the edges leave a choice, the block with the higher number is first.
/// Nothing if a loop can be entered in more than one place.
std::optional<Schedule>
schedule(const std::vector<std::vector<uint32_t>> &Successors, uint32_t Entry);

} // namespace cudafix::ir

#endif
