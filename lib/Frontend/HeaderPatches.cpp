#include "Frontend/HeaderPatches.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  llvm::SmallVector<StringRef> Pieces;
  Text.split(Pieces, Old);
  return llvm::join(Pieces, New);
}

/// A project may have its own cuda.h, and a toolkit may lack cuRAND.
std::string patchWrapper(StringRef Text, const CompileCommand &Command) {
  std::string Patched =
      replaceAll(Text, "#include \"cuda.h\"",
                 "#include \"" + Command.ToolkitInclude + "/cuda.h\"");
  return replaceAll(Patched, "#include \"curand_mtgp32_kernel.h\"",
                    "#if __has_include(\"curand_mtgp32_kernel.h\")\n"
                    "#include \"curand_mtgp32_kernel.h\"\n"
                    "#endif");
}

/// Under nvcc, threadIdx and its kin can be copied.
std::string patchBuiltinVariables(StringRef Text, const CompileCommand &) {
  return replaceAll(Text, "  __CUDA_DISALLOW_BUILTINVAR_ACCESS(", "  // (");
}

struct HeaderPatch {
  StringRef Name;
  std::string (*Apply)(StringRef Text, const CompileCommand &Command);
};

constexpr HeaderPatch Patches[] = {
    {"__clang_cuda_runtime_wrapper.h", patchWrapper},
    {"__clang_cuda_builtin_vars.h", patchBuiltinVariables},
};

const HeaderPatch *findPatch(StringRef Name) {
  const HeaderPatch *Found = llvm::find_if(
      Patches, [&](const HeaderPatch &Patch) { return Patch.Name == Name; });
  return Found == std::end(Patches) ? nullptr : Found;
}

} // namespace

bool isPatchedHeader(StringRef Name) { return findPatch(Name); }

std::string patchHeader(StringRef Name, StringRef Text,
                        const CompileCommand &Command) {
  return findPatch(Name)->Apply(Text, Command);
}

} // namespace cudafix
