// How one file is built, and how Clang is to read it.
#ifndef CUDAFIX_CORE_COMPILECOMMAND_H
#define CUDAFIX_CORE_COMPILECOMMAND_H

#include <string>
#include <vector>

namespace cudafix {

enum class Language { Cuda, Cxx, C };

struct CompileCommand {
  /// Real, absolute path.
  std::string File;
  std::string Directory;
  /// The build's own command line; synthesised for nvcc where there is none.
  std::vector<std::string> Original;
  /// The build target that the file belongs to; empty when unknown.
  std::string Target;
  Language Lang = Language::Cuda;
  /// Root of the CUDA toolkit.
  std::string Toolkit;
  /// The toolkit's folder that holds cuda_runtime.h.
  std::string ToolkitInclude;
  bool BuiltByNvcc = true;
  /// Original in Clang's terms, without the compiler, the file and Macros.
  /// An option that names a path is followed by it as a separate word.
  std::vector<std::string> ClangFlags;
  /// "-DNAME=VALUE" and "-UNAME" in order, applied after the CUDA headers.
  std::vector<std::string> Macros;

  bool operator==(const CompileCommand &) const = default;
};

} // namespace cudafix

#endif
