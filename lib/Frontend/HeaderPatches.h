// Changes that a parse makes, in memory, to Clang's and the toolkit's headers.
#ifndef CUDAFIX_FRONTEND_HEADERPATCHES_H
#define CUDAFIX_FRONTEND_HEADERPATCHES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudafix {

struct HeaderPatches {
  std::string ToolkitInclude;
  /// Members to put back into struct cudaDeviceProp.
  std::string DeviceProperties;

  /// Name is that of a system header, without its folder.
  bool changes(llvm::StringRef Name) const;
  std::string apply(llvm::StringRef Name, llvm::StringRef Text) const;
};

} // namespace cudafix

#endif
