// Changes that a parse makes, in memory, to Clang's and the toolkit's headers.
#ifndef CUDAFIX_FRONTEND_HEADERPATCHES_H
#define CUDAFIX_FRONTEND_HEADERPATCHES_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace cudafix {

struct HeaderPatches {
  std::string ToolkitInclude;
  /// The members to put back, by the name of their struct.
  std::map<std::string, std::string> Members;

  /// Name is that of a system header, without its folder.
  bool changes(llvm::StringRef Name) const;
  std::string apply(llvm::StringRef Name, llvm::StringRef Text) const;
};

} // namespace cudafix

#endif
