#include "Project/Options.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

constexpr CompilerOption NvccOptions[] = {
    {"-I", OptionRole::Path, true, "-I"},
    {"--include-path", OptionRole::Path, false, "-I"},
    {"-isystem", OptionRole::Path, true, "-isystem"},
    {"--system-include", OptionRole::Path, false, "-isystem"},
    {"-include", OptionRole::Path, false, "-include"},
    {"--pre-include", OptionRole::Path, false, "-include"},
    {"-D", OptionRole::Define, true},
    {"--define-macro", OptionRole::Define},
    {"-U", OptionRole::Undefine, true},
    {"--undefine-macro", OptionRole::Undefine},
    {"-std", OptionRole::Standard},
    {"--std", OptionRole::Standard},
    {"-x", OptionRole::Language},
    {"--x", OptionRole::Language},
    {"-o", OptionRole::Output},
    {"--output-file", OptionRole::Output},
    {"-ccbin", OptionRole::HostCompiler},
    {"--compiler-bindir", OptionRole::HostCompiler},
    {"-Xcompiler", OptionRole::HostOptions},
    {"--compiler-options", OptionRole::HostOptions},
    {"-optf", OptionRole::OptionsFile},
    {"--options-file", OptionRole::OptionsFile},
    {"-rdc", OptionRole::Rdc},
    {"--relocatable-device-code", OptionRole::Rdc},
    {"-default-stream", OptionRole::DefaultStream},
    {"--default-stream", OptionRole::DefaultStream},
    {"-arch", OptionRole::Architecture},
    {"--gpu-architecture", OptionRole::Architecture},
    {"-gencode", OptionRole::Architecture},
    {"--generate-code", OptionRole::Architecture},
    {"-ftemplate-depth", OptionRole::TemplateDepth},
    {"--ftemplate-depth", OptionRole::TemplateDepth},
    // The values of these look like options, and are meant for other tools.
    {"-Xptxas", OptionRole::Skipped},
    {"--ptxas-options", OptionRole::Skipped},
    {"-Xlinker", OptionRole::Skipped},
    {"--linker-options", OptionRole::Skipped},
    {"-Xnvlink", OptionRole::Skipped},
    {"--nvlink-options", OptionRole::Skipped},
    {"-Xarchive", OptionRole::Skipped},
    {"--archive-options", OptionRole::Skipped},
    {"-Xcudafe", OptionRole::Skipped},
    {"-Xcicc", OptionRole::Skipped},
    {"-Xfatbin", OptionRole::Skipped},
};

constexpr CompilerOption GnuOptions[] = {
    {"-I", OptionRole::Path, true, "-I"},
    {"--include-directory", OptionRole::Path, false, "-I"},
    {"-isystem", OptionRole::Path, true, "-isystem"},
    {"-iquote", OptionRole::Path, true, "-iquote"},
    {"-idirafter", OptionRole::Path, true, "-idirafter"},
    {"-include", OptionRole::Path, false, "-include"},
    {"--include", OptionRole::Path, false, "-include"},
    {"-imacros", OptionRole::Path, false, "-include"},
    {"--sysroot", OptionRole::Path, false, "--sysroot"},
    {"-D", OptionRole::Define, true},
    {"-U", OptionRole::Undefine, true},
    {"-std", OptionRole::Standard},
    {"--std", OptionRole::Standard},
    {"-x", OptionRole::Language, true},
    {"-o", OptionRole::Output},
    {"--cuda-path", OptionRole::CudaPath},
    {"--cuda-gpu-arch", OptionRole::Architecture},
    {"--offload-arch", OptionRole::Architecture},
    {"-ftemplate-depth", OptionRole::TemplateDepth},
    {"-include-pch", OptionRole::Skipped},
    {"-Xlinker", OptionRole::Skipped},
    {"-Xassembler", OptionRole::Skipped},
    {"-Xcuda-ptxas", OptionRole::Skipped},
    {"-Xarch_device", OptionRole::Skipped},
    {"-mllvm", OptionRole::Skipped},
};

} // namespace

llvm::ArrayRef<CompilerOption> nvccOptions() { return NvccOptions; }
llvm::ArrayRef<CompilerOption> gnuOptions() { return GnuOptions; }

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
