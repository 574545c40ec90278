#include "Project/Flags.h"
#include "Core/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cudafix {
namespace {

using Words = std::vector<std::string>;

constexpr unsigned MaxResponseFiles = 256;

enum class Role {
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
  Skipped,
};

/// An option that takes a value: as the next word, after "=", or joined.
struct Option {
  StringRef Name;
  Role Meaning;
  bool Joins = false;
  StringRef ClangName = {};
};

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

/// nvcc splits a value at each comma that is neither escaped nor quoted.
Words splitList(StringRef Value) {
  Words Items(1);
  bool Quoted = false;
  for (size_t At = 0; At < Value.size(); ++At) {
    Quoted ^= Value[At] == '"';
    if (Value.substr(At).starts_with("\\,"))
      Items.back() += Value[++At];
    else if (Value[At] == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += Value[At];
  }
  llvm::erase(Items, "");
  return Items;
}

StringRef unquote(StringRef Value) {
  bool Quoted = Value.size() > 1 && Value.front() == '"' && Value.back() == '"';
  return Quoted ? Value.drop_front().drop_back() : Value;
}

/// Takes the option's value off Rest if Word is that option.
std::optional<StringRef> takeValue(const Option &Known, StringRef Word,
                                   ArrayRef<std::string> &Rest) {
  if (!Word.consume_front(Known.Name))
    return std::nullopt;
  if (Word.empty())
    return Rest.empty() ? StringRef() : StringRef(Rest.consume_front());
  if (Word.consume_front("=") || Known.Joins)
    return Word;
  return std::nullopt;
}

class FlagReader {
public:
  FlagReader(Flags &Result, StringRef Directory)
      : Result(Result), Directory(Directory) {}

  void read(ArrayRef<std::string> Rest, bool Nvcc) {
    while (!Rest.empty()) {
      StringRef Word = Rest.consume_front();
      if (Word.consume_front("@"))
        readResponseFile(Word, Nvcc);
      // nvcc forwards what it does not know to the host compiler.
      else if (!(Nvcc && readOption(NvccOptions, Word, Rest, true)) &&
               !readOption(GnuOptions, Word, Rest, false))
        readSwitch(Word);
    }
  }

  std::string Failure;

private:
  bool readOption(ArrayRef<Option> Table, StringRef Word,
                  ArrayRef<std::string> &Rest, bool Lists) {
    for (const Option &Known : Table) {
      std::optional<StringRef> Value = takeValue(Known, Word, Rest);
      if (!Value)
        continue;
      if (Known.Meaning == Role::HostOptions)
        Value = unquote(*Value);
      if (Lists)
        for (const std::string &Item : splitList(*Value))
          apply(Known, Item);
      else if (!Value->empty())
        apply(Known, *Value);
      if (Known.Meaning == Role::HostOptions)
        readHostOptions();
      return true;
    }
    return false;
  }

  /// A value may follow its option in a later -Xcompiler.
  void readHostOptions() {
    bool AwaitsValue =
        !HostWords.empty() && llvm::any_of(GnuOptions, [&](const Option &O) {
          return O.Name == HostWords.back();
        });
    if (!AwaitsValue)
      read(std::exchange(HostWords, {}), /*Nvcc=*/false);
  }

  void apply(const Option &Known, StringRef Value) {
    switch (Known.Meaning) {
    case Role::Path:
      return addPath(Known.ClangName, unquote(Value));
    case Role::Define:
      return Result.Macros.push_back(("-D" + Value).str());
    case Role::Undefine:
      return Result.Macros.push_back(("-U" + Value).str());
    case Role::Standard:
      Result.Standard = Value;
      return;
    case Role::Language:
      Result.Lang = llvm::StringSwitch<std::optional<Language>>(Value)
                        .Cases({"cu", "cuda"}, Language::Cuda)
                        .Case("c++", Language::Cxx)
                        .Case("c", Language::C)
                        .Default(Result.Lang);
      return;
    case Role::Output:
      Result.Output = Value;
      return;
    case Role::HostCompiler:
      Result.HostCompiler = unquote(Value);
      return;
    case Role::HostOptions:
      return llvm::append_range(HostWords, splitShellWords(Value));
    case Role::OptionsFile:
      return readResponseFile(unquote(Value), /*Nvcc=*/true);
    case Role::Rdc:
      Result.RelocatableDeviceCode = Value == "true";
      return;
    case Role::DefaultStream:
      if (Value == "per-thread")
        Result.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      return;
    case Role::CudaPath:
      Result.CudaPath = realPath(Value, Directory);
      return;
    case Role::Skipped:
      return;
    }
  }

  void addPath(StringRef ClangName, StringRef Path) {
    std::string Absolute = realPath(Path, Directory);
    // A forced include that is not here is sought along the include path.
    bool Searched = ClangName == "-include" && !llvm::sys::fs::exists(Absolute);
    Result.Paths.push_back({ClangName.str(), Searched ? Path.str() : Absolute});
  }

  void readSwitch(StringRef Word) {
    StringRef Name = Word.ltrim('-');
    if (Name == Word)
      return;
    if (Name == "dc" || Name == "device-c" || Name == "fgpu-rdc")
      Result.RelocatableDeviceCode = true;
    else if (Name == "extended-lambda" || Name == "expt-extended-lambda")
      Result.Macros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
    else if (Name == "expt-relaxed-constexpr")
      Result.Macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    else if (Name == "G" || Name == "device-debug")
      Result.Macros.emplace_back("-D__CUDACC_DEBUG__");
    else if (Name == "fopenmp" || Name.starts_with("fopenmp="))
      Result.Semantic.emplace_back("-fopenmp=libomp");
    else if (Word.consume_front("-Wp,"))
      read(splitList(Word), /*Nvcc=*/false);
    else if (changesMeaning(Word))
      Result.Semantic.push_back(Word.str());
  }

  void readResponseFile(StringRef Name, bool Nvcc) {
    std::string Path = realPath(Name, Directory);
    if (++ResponseFiles > MaxResponseFiles) {
      Failure = "the response file " + Path + " includes itself";
      return;
    }
    llvm::Expected<std::string> Text = readText(Path);
    if (Text)
      read(splitShellWords(*Text), Nvcc);
    else
      Failure = "cannot read the response file " + toString(Text.takeError());
  }

  Flags &Result;
  StringRef Directory;
  Words HostWords;
  unsigned ResponseFiles = 0;
};

bool isLauncher(StringRef Word) {
  static constexpr StringRef Launchers[] = {"ccache", "sccache",    "distcc",
                                            "icecc",  "buildcache", "env"};
  bool SetsVariable = !Word.starts_with("-") && Word.contains('=') &&
                      !Word.split('=').first.contains('/');
  return SetsVariable ||
         llvm::is_contained(Launchers, llvm::sys::path::filename(Word));
}

} // namespace

Words splitShellWords(StringRef Text) {
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  llvm::SmallVector<const char *> Split;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Split);
  return {Split.begin(), Split.end()};
}

llvm::Expected<Flags> readFlags(ArrayRef<std::string> Command,
                                StringRef Directory) {
  Flags Result;
  Command = Command.drop_while(isLauncher);
  if (Command.empty())
    return llvm::createStringError("the compile command is empty");
  Result.Compiler = Command.consume_front();
  Result.IsNvcc = llvm::sys::path::filename(Result.Compiler).contains("nvcc");
  FlagReader Reader(Result, Directory);
  auto FromEnvironment = [&](StringRef Name) {
    return Result.IsNvcc ? llvm::sys::Process::GetEnv(Name).value_or("") : "";
  };
  Result.HostCompiler = FromEnvironment("NVCC_CCBIN");
  Reader.read(splitShellWords(FromEnvironment("NVCC_PREPEND_FLAGS")), true);
  Reader.read(Command, Result.IsNvcc);
  Reader.read(splitShellWords(FromEnvironment("NVCC_APPEND_FLAGS")), true);
  if (!Reader.Failure.empty())
    return llvm::createStringError(Reader.Failure);
  return Result;
}

} // namespace cudafix
