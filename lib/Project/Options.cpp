#include "Project/Options.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

constexpr Option NvccOptions[] = {
    {"-I", Role::Path, true, "-I"},
    {"--include-path", Role::Path, false, "-I"},
    {"-isystem", Role::Path, true, "-isystem"},
    {"--system-include", Role::Path, false, "-isystem"},
    {"-include", Role::Path, false, "-include"},
    {"--pre-include", Role::Path, false, "-include"},
    {"-D", Role::Define, true},
    {"--define-macro", Role::Define},
    {"-U", Role::Undefine, true},
    {"--undefine-macro", Role::Undefine},
    {"-std", Role::Standard},
    {"--std", Role::Standard},
    {"-x", Role::Language},
    {"--x", Role::Language},
    {"-o", Role::Output},
    {"--output-file", Role::Output},
    {"-ccbin", Role::HostCompiler},
    {"--compiler-bindir", Role::HostCompiler},
    {"-Xcompiler", Role::HostOptions},
    {"--compiler-options", Role::HostOptions},
    {"-optf", Role::OptionsFile},
    {"--options-file", Role::OptionsFile},
    {"-rdc", Role::Rdc},
    {"--relocatable-device-code", Role::Rdc},
    {"-default-stream", Role::DefaultStream},
    {"--default-stream", Role::DefaultStream},
    // The values of these look like options, and are meant for other tools.
    {"-Xptxas", Role::Skipped},
    {"--ptxas-options", Role::Skipped},
    {"-Xlinker", Role::Skipped},
    {"--linker-options", Role::Skipped},
    {"-Xnvlink", Role::Skipped},
    {"--nvlink-options", Role::Skipped},
    {"-Xarchive", Role::Skipped},
    {"--archive-options", Role::Skipped},
    {"-Xcudafe", Role::Skipped},
    {"-Xcicc", Role::Skipped},
    {"-Xfatbin", Role::Skipped},
};

constexpr Option GnuOptions[] = {
    {"-I", Role::Path, true, "-I"},
    {"--include-directory", Role::Path, false, "-I"},
    {"-isystem", Role::Path, true, "-isystem"},
    {"-iquote", Role::Path, true, "-iquote"},
    {"-idirafter", Role::Path, true, "-idirafter"},
    {"-include", Role::Path, false, "-include"},
    {"--include", Role::Path, false, "-include"},
    {"-imacros", Role::Path, false, "-include"},
    {"--sysroot", Role::Path, false, "--sysroot"},
    {"-D", Role::Define, true},
    {"-U", Role::Undefine, true},
    {"-std", Role::Standard},
    {"--std", Role::Standard},
    {"-x", Role::Language, true},
    {"-o", Role::Output},
    {"--cuda-path", Role::CudaPath},
    {"-include-pch", Role::Skipped},
    {"-Xlinker", Role::Skipped},
    {"-Xassembler", Role::Skipped},
    {"-Xcuda-ptxas", Role::Skipped},
    {"-Xarch_device", Role::Skipped},
    {"-mllvm", Role::Skipped},
};

} // namespace

llvm::ArrayRef<Option> nvccOptions() { return NvccOptions; }
llvm::ArrayRef<Option> gnuOptions() { return GnuOptions; }

bool changesMeaning(StringRef Word) {
  static constexpr StringRef Exact[] = {
      "-fno-exceptions", "-fexceptions",    "-fno-rtti",     "-frtti",
      "-fsigned-char",   "-funsigned-char", "-fshort-enums", "-fshort-wchar",
      "-fms-extensions", "-fchar8_t",       "-fno-char8_t",  "-pthread",
      "-nostdinc",       "-nostdinc++",     "-mfma",         "-mf16c",
      "-mbmi",           "-mbmi2",          "-mpopcnt",      "-maes",
      "-mavx",           "-mavx2",          "-mavx512f",     "-mavx512bw",
      "-mavx512dq",      "-mavx512vl",      "-msse3",        "-mssse3",
      "-msse4",          "-msse4.1",        "-msse4.2",      "-m32"};
  static constexpr StringRef Prefixes[] = {
      "-march=", "-stdlib=", "--gcc-toolchain=", "--gcc-install-dir="};
  return llvm::is_contained(Exact, Word) ||
         llvm::any_of(Prefixes,
                      [&](StringRef Start) { return Word.starts_with(Start); });
}

} // namespace cudafix
