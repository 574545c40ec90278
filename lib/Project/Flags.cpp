#include "Project/Flags.h"
#include "Core/Paths.h"
#include "Project/Options.h"
#include "Project/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cudafix {
namespace {

using Words = std::vector<std::string>;

constexpr unsigned MaxResponseFiles = 256;

/// Takes the option's value off Rest if Word is that option.
std::optional<StringRef> takeValue(const CompilerOption &Known, StringRef Word,
                                   ArrayRef<std::string> &Rest) {
  if (!Word.consume_front(Known.Name))
    return std::nullopt;
  if (Word.empty()) {
    // CMake writes "-Xclang -include -Xclang FILE" for a precompiled header.
    Rest = Rest.drop_while([](StringRef Next) { return Next == "-Xclang"; });
    return Rest.empty() ? StringRef() : StringRef(Rest.consume_front());
  }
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
      else if (!(Nvcc && readOption(nvccOptions(), Word, Rest, true)) &&
               !readOption(gnuOptions(), Word, Rest, false))
        readSwitch(Word);
    }
  }

  std::string Failure;

private:
  bool readOption(ArrayRef<CompilerOption> Table, StringRef Word,
                  ArrayRef<std::string> &Rest, bool Lists) {
    for (const CompilerOption &Known : Table) {
      std::optional<StringRef> Value = takeValue(Known, Word, Rest);
      if (!Value)
        continue;
      if (Known.Meaning == OptionRole::HostOptions)
        Value = unquote(*Value);
      if (Lists)
        for (const std::string &Item : splitList(*Value))
          apply(Known, Item);
      else if (!Value->empty())
        apply(Known, *Value);
      if (Known.Meaning == OptionRole::HostOptions)
        readHostOptions();
      return true;
    }
    return false;
  }

  /// A value may follow its option in a later -Xcompiler.
  void readHostOptions() {
    bool AwaitsValue = !HostWords.empty() &&
                       llvm::any_of(gnuOptions(), [&](const CompilerOption &O) {
                         return O.Name == HostWords.back();
                       });
    if (AwaitsValue)
      return;
    // nvcc passes these to the preprocessor before its own.
    std::vector<PathFlag> OwnPaths(Result.Paths.begin() + HostPaths,
                                   Result.Paths.end());
    Words OwnMacros(Result.Macros.begin() + HostMacros, Result.Macros.end());
    Result.Paths.resize(HostPaths);
    Result.Macros.resize(HostMacros);
    read(std::exchange(HostWords, {}), /*Nvcc=*/false);
    HostPaths = Result.Paths.size();
    HostMacros = Result.Macros.size();
    llvm::append_range(Result.Paths, OwnPaths);
    llvm::append_range(Result.Macros, OwnMacros);
  }

  void apply(const CompilerOption &Known, StringRef Value) {
    switch (Known.Meaning) {
    case OptionRole::Path:
      return addPath(Known.ClangName, unquote(Value));
    case OptionRole::Define:
      return Result.Macros.push_back(("-D" + Value).str());
    case OptionRole::Undefine:
      return Result.Macros.push_back(("-U" + Value).str());
    case OptionRole::Standard:
      Result.Standard = Value;
      return;
    case OptionRole::Language:
      Result.Lang = llvm::StringSwitch<std::optional<Language>>(Value)
                        .Cases({"cu", "cuda"}, Language::Cuda)
                        .Case("c++", Language::Cxx)
                        .Case("c", Language::C)
                        .Default(Result.Lang);
      return;
    case OptionRole::Output:
      Result.Output = Value;
      return;
    case OptionRole::HostCompiler:
      Result.HostCompiler = unquote(Value);
      return;
    case OptionRole::HostOptions:
      return llvm::append_range(HostWords, splitShellWords(Value));
    case OptionRole::OptionsFile:
      return readResponseFile(unquote(Value), /*Nvcc=*/true);
    case OptionRole::Rdc:
      Result.RelocatableDeviceCode = Value == "true";
      return;
    case OptionRole::DefaultStream:
      if (Value == "per-thread")
        Result.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      return;
    case OptionRole::CudaPath:
      Result.CudaPath = realPath(Value, Directory);
      return;
    case OptionRole::Architecture:
      if (unsigned Number = 0;
          !Value.starts_with("code=") && Value.contains('_'))
        if (StringRef Digits = Value.split('_').second;
            !Digits.consumeInteger(10, Number))
          Result.Architectures.insert(Number);
      return;
    case OptionRole::TemplateDepth:
      return Result.Semantic.push_back(("-ftemplate-depth=" + Value).str());
    case OptionRole::Skipped:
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
      Failure = "more than " + std::to_string(MaxResponseFiles) +
                " response files, which is the limit; does " + Path +
                " include itself?";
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
  /// How many of the paths and macros came from -Xcompiler.
  size_t HostPaths = 0, HostMacros = 0;
  unsigned ResponseFiles = 0;
};

} // namespace

bool isLauncher(StringRef Word) {
  static constexpr StringRef Launchers[] = {"ccache", "sccache",    "distcc",
                                            "icecc",  "buildcache", "env",
                                            "time",   "nice",       "exec"};
  bool SetsVariable = !Word.starts_with("-") && Word.contains('=') &&
                      !Word.split('=').first.contains('/');
  return SetsVariable ||
         llvm::is_contained(Launchers, llvm::sys::path::filename(Word));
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
