// The choices that steer the rules for one file.
#ifndef CUDAFIX_CORE_SETTINGS_H
#define CUDAFIX_CORE_SETTINGS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <set>
#include <string>

namespace cudafix {

enum class HostBuffer { Vector, Pinned };
enum class DeviceNew { Limit, Hoist };
enum class OnError { Exit, Abort, Throw, Log, Return, Auto };

struct Settings {
  /// At first, the rules that run only when they are asked for.
  std::set<std::string, std::less<>> DisabledRules{"may-overflow"};
  bool UnsafeFixes = false;
  /// Bytes of arrays that one host frame may hold.
  std::uint64_t StackLimit = 1 << 20;
  HostBuffer Buffer = HostBuffer::Vector;
  DeviceNew Heap = DeviceNew::Limit;
  OnError Failure = OnError::Auto;
  /// The project's own check macro and the header that defines it, if named.
  std::string CheckMacro;
  std::string CheckHeader;

  bool enables(llvm::StringRef Rule) const {
    return !DisabledRules.contains(std::string_view(Rule));
  }
  bool operator==(const Settings &) const = default;
};

} // namespace cudafix

#endif
