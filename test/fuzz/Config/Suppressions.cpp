// Any bytes give suppressions of whole lines, and none from inside a literal.
#include "Config/Suppressions.h"
#include "Core/Text.h"
#include <cstdlib>

using namespace cudafix;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Source(reinterpret_cast<const char *>(Data), Size);
  for (const Suppression &Each : findSuppressions(Source)) {
    if (Each.Begin > Each.End || Each.End > Size)
      std::abort();
    if (Each.Begin < Size && lineStart(Source, Each.Begin) != Each.Begin)
      std::abort();
    if (Each.End < Size && lineStart(Source, Each.End) != Each.End)
      std::abort();
  }
  if (!Source.contains(")fuzz") &&
      !findSuppressions("R\"fuzz(" + Source.str() + ")fuzz\"").empty())
    std::abort();
  return 0;
}
