// Restates a build's command in the terms that Clang reads.
#ifndef CUDAFIX_PROJECT_TRANSLATE_H
#define CUDAFIX_PROJECT_TRANSLATE_H

#include "Project/Database.h"
#include "Project/Toolkit.h"
#include <map>

namespace cudafix {

class Translator {
public:
  /// CudaPath is the user's choice of toolkit, if any.
  explicit Translator(std::optional<std::string> CudaPath)
      : CudaPath(std::move(CudaPath)) {}

  llvm::Expected<CompileCommand> translate(const DatabaseEntry &Entry);

  /// The command for a file that no database lists: nvcc with these flags.
  llvm::Expected<CompileCommand> synthesise(llvm::StringRef File,
                                            llvm::ArrayRef<std::string> Given);

private:
  std::vector<std::string> hostFlags(const Flags &Read,
                                     llvm::StringRef Directory);

  std::optional<std::string> CudaPath;
  /// By the compiler's name, since a search reads several folders.
  std::map<std::string, std::vector<std::string>> HostFlags;
};

} // namespace cudafix

#endif
