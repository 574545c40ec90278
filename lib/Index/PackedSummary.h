// A summary as a run keeps it for each of its many files: compressed, but for
// the little that tells which files belong together.
#ifndef CUDAFIX_INDEX_PACKEDSUMMARY_H
#define CUDAFIX_INDEX_PACKEDSUMMARY_H

#include "Index/Summary.h"

namespace cudafix {

class PackedSummary {
public:
  static std::string pack(const UnitSummary &Whole);
  /// Nothing if Bytes did not come from pack.
  static std::optional<PackedSummary> read(llvm::StringRef Bytes);

  /// The functions that other files can see, with no types and empty bodies.
  /// It serves groupIntoPrograms and openNames.
  const UnitSummary &interface() const { return Interface; }
  std::optional<UnitSummary> unpack() const;
  size_t compressedSize() const { return Compressed.size(); }

private:
  UnitSummary Interface;
  size_t WholeSize = 0;
  std::string Compressed;
};

} // namespace cudafix

#endif
