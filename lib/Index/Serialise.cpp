#include "Index/Summary.h"

namespace cudafix {

std::string serialise(const UnitSummary &Summary) {
  return Summary.File + '\0' + Summary.Target;
}

std::optional<UnitSummary> deserialise(llvm::StringRef Bytes) {
  auto [File, Target] = Bytes.split('\0');
  return UnitSummary{File.str(), Target.str()};
}

} // namespace cudafix
