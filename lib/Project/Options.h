// The compiler options that bear on a parse.
#ifndef CUDAFIX_PROJECT_OPTIONS_H
#define CUDAFIX_PROJECT_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

enum class OptionRole {
  Path,
  Define,
  Undefine,
  Standard,
  Language,
  Output,
  HostCompiler,
  HostOptions,
  OptionsFile,
  Rdc,
  DefaultStream,
  CudaPath,
  Architecture,
  TemplateDepth,
  Skipped,
};

/// An option that takes a value: as the next word, after "=", or joined.
struct CompilerOption {
  llvm::StringRef Name;
  OptionRole Meaning;
  bool Joins = false;
  llvm::StringRef ClangName = {};
};

llvm::ArrayRef<CompilerOption> nvccOptions();
/// Those of GCC and Clang.
llvm::ArrayRef<CompilerOption> gnuOptions();

/// True for a one-word option of GCC and Clang that changes what code means.
bool changesMeaning(llvm::StringRef Word);

} // namespace cudafix

#endif
