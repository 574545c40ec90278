// A file's functions as plain data: all that outlives its parse.
#ifndef CUDAFIX_INDEX_SUMMARY_H
#define CUDAFIX_INDEX_SUMMARY_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudafix {

struct UnitSummary {
  std::string File;
  std::string Target;
};

std::string serialise(const UnitSummary &Summary);
/// Nothing if Bytes is not a whole summary.
std::optional<UnitSummary> deserialise(llvm::StringRef Bytes);

} // namespace cudafix

#endif
