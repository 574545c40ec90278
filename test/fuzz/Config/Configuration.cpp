// Any bytes give a configuration, or an error that names the file.
#include "Config/ConfigurationFile.h"
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Text(reinterpret_cast<const char *>(Data), Size);
  auto Read = cudafix::parseConfiguration(Text, "/p/.cudafix.yaml",
                                          {"alloc-size", "copy-size"});
  if (Read)
    Read->covers("/p/src/old/a.cu");
  else if (!toString(Read.takeError()).starts_with("/p/.cudafix.yaml:"))
    std::abort();
  return 0;
}
