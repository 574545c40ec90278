// Any command line gives flags of the promised form, or an error.
#include "Project/Flags.h"
#include "Project/Words.h"
#include <cstdlib>

using namespace cudafix;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Line(reinterpret_cast<const char *>(Data), Size);
  llvm::Expected<Flags> Read = readFlags(splitShellWords(Line), "/project");
  if (!Read) {
    if (toString(Read.takeError()).empty())
      std::abort();
    return 0;
  }
  for (llvm::StringRef Macro : Read->Macros)
    if (Macro.size() < 3 ||
        !(Macro.starts_with("-D") || Macro.starts_with("-U")))
      std::abort();
  for (const PathFlag &Folder : Read->Paths)
    if (Folder.Option != "-include" && !Folder.Path.starts_with("/"))
      std::abort();
  return 0;
}
