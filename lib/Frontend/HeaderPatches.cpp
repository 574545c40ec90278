#include "Frontend/HeaderPatches.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

constexpr StringRef Wrapper = "__clang_cuda_runtime_wrapper.h";
constexpr StringRef BuiltinVariables = "__clang_cuda_builtin_vars.h";
constexpr StringRef Driver = "cuda.h";
constexpr StringRef CcclCompiler = "compiler.h";
constexpr StringRef RuntimeTypes = "driver_types.h";

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  llvm::SmallVector<StringRef> Pieces;
  Text.split(Pieces, Old);
  return llvm::join(Pieces, New);
}

/// A project may have its own cuda.h, and a toolkit may lack cuRAND.
std::string patchWrapper(StringRef Text, const std::string &ToolkitInclude) {
  std::string Patched =
      replaceAll(Text, "#include \"cuda.h\"",
                 "#include \"" + ToolkitInclude + "/cuda.h\"");
  return replaceAll(Patched, "#include \"curand_mtgp32_kernel.h\"",
                    "#if __has_include(\"curand_mtgp32_kernel.h\")\n"
                    "#include \"curand_mtgp32_kernel.h\"\n"
                    "#endif");
}

/// Defines the version again outside the guard, since the prelude takes it
/// away.
std::string repeatVersion(StringRef Text) {
  StringRef Definition =
      Text.substr(Text.find("#define CUDA_VERSION ")).split('\n').first;
  return (Text + "\n#ifndef CUDA_VERSION\n" + Definition + "\n#endif\n").str();
}

std::string addMembers(StringRef Text,
                       const std::map<std::string, std::string> &ByStruct) {
  std::string Patched = Text.str();
  for (const auto &[Struct, Members] : ByStruct)
    if (size_t Brace =
            Patched.find('{', Patched.find("__device_builtin__ " + Struct));
        Brace != std::string::npos)
      Patched.insert(Brace + 1, Members);
  return Patched;
}

} // namespace

bool HeaderPatches::changes(StringRef Name) const {
  return Name == Wrapper || Name == Driver || Name == CcclCompiler ||
         Name == BuiltinVariables || (Name == RuntimeTypes && !Members.empty());
}

std::string HeaderPatches::apply(StringRef Name, StringRef Text) const {
  if (Name == Wrapper)
    return patchWrapper(Text, ToolkitInclude);
  if (Name == Driver)
    return repeatVersion(Text);
  // CCCL counts on Clang having read cuda.h.
  if (Name == CcclCompiler)
    return replaceAll(replaceAll(Text, "CUDA_VERSION /", "CUDART_VERSION /"),
                      "CUDA_VERSION %", "CUDART_VERSION %");
  if (Name == RuntimeTypes)
    return addMembers(Text, Members);
  // Under nvcc, threadIdx and its kin can be copied.
  return replaceAll(Text, "  __CUDA_DISALLOW_BUILTINVAR_ACCESS(", "  // (");
}

} // namespace cudafix
