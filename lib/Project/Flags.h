// Reads an nvcc, clang or gcc command line for what bears on a parse.
#ifndef CUDAFIX_PROJECT_FLAGS_H
#define CUDAFIX_PROJECT_FLAGS_H

#include "Core/CompileCommand.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <set>

namespace cudafix {

/// A header folder or forced include, with the Clang option that names it.
struct PathFlag {
  std::string Option;
  std::string Path;

  bool operator==(const PathFlag &) const = default;
};

struct Flags {
  /// As written, after any launcher such as ccache.
  std::string Compiler;
  bool IsNvcc = false;
  /// From -x.
  std::optional<Language> Lang;
  std::string Standard;
  std::string HostCompiler;
  std::string CudaPath;
  std::string Output;
  bool RelocatableDeviceCode = false;
  /// As 90 for sm_90. Empty if the command names none by number.
  std::set<unsigned> Architectures;
  /// Folders are absolute.
  std::vector<PathFlag> Paths;
  /// "-DNAME=VALUE" and "-UNAME", in order.
  std::vector<std::string> Macros;
  /// Other options that change the meaning of the code, as Clang spells them.
  std::vector<std::string> Semantic;
};

/// Command starts with the compiler. Options that cannot change a parse are
/// dropped, known or not. Fails only on a response file that cannot be read.
llvm::Expected<Flags> readFlags(llvm::ArrayRef<std::string> Command,
                                llvm::StringRef Directory);

/// True for a word that may stand before the compiler, such as ccache or A=1.
bool isLauncher(llvm::StringRef Word);

} // namespace cudafix

#endif
