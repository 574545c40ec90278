#include "Project/Translate.h"
#include "Core/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

Language languageOf(StringRef File, const Flags &Read) {
  if (Read.Lang)
    return *Read.Lang;
  StringRef Extension = path::extension(File);
  if (Extension == ".cu")
    return Language::Cuda;
  bool CxxDriver = path::filename(Read.Compiler).contains("++");
  return Extension == ".c" && !CxxDriver ? Language::C : Language::Cxx;
}

/// CMake compiles into FOLDER/CMakeFiles/TARGET.dir/.
std::string targetOf(StringRef Object) {
  StringRef Rest = Object.split("CMakeFiles/").second;
  return Rest.contains(".dir/") ? Rest.split(".dir/").first.str() : "";
}

/// nvcc leaves GNU extensions on whatever the standard, and GCC ignores the
/// standard of another language.
std::string standardOf(const Flags &Read, Language Lang) {
  StringRef Standard = Read.Standard;
  if (Standard.empty() || Standard.contains("++") == (Lang == Language::C))
    return Lang == Language::C ? "gnu17" : "gnu++17";
  if (Lang == Language::Cuda && Standard.consume_front("c++"))
    return ("gnu++" + Standard).str();
  return Standard.str();
}

/// Of any toolkit, since --cuda-path may overrule the build's.
bool isToolkitInclude(StringRef Folder) {
  Folder.consume_back("/cccl");
  return llvm::sys::fs::exists(Folder + "/crt/host_defines.h");
}

/// PyTorch's build names its own headers and Python's with -I.
bool isOfPython(StringRef Folder, StringRef File) {
  Folder.consume_back("/torch/csrc/api/include");
  return !isWithin(File, Folder) &&
         (llvm::sys::fs::exists(Folder + "/c10/macros/Macros.h") ||
          llvm::sys::fs::exists(Folder + "/Python.h"));
}

/// The toolkit's headers are system headers, however the build names them.
void addPaths(const Flags &Read, const Toolkit &Cuda, CompileCommand &Command) {
  std::string Libraries = Cuda.Include + "/cccl";
  auto Add = [&](StringRef Option, StringRef Path) {
    llvm::append_values(Command.ClangFlags, Option.str(), Path.str());
  };
  for (const auto &[Option, Path] : Read.Paths) {
    bool IsSystem = Option == "-I" && (isWithin(Path, Cuda.Include) ||
                                       isOfPython(Path, Command.File));
    if (!isToolkitInclude(Path))
      Add(IsSystem ? "-isystem" : StringRef(Option), Path);
  }
  // Moving /usr/include forwards would break the C++ library's #include_next.
  if (Cuda.Include != "/usr/include")
    Add("-isystem", Cuda.Include);
  if (llvm::sys::fs::is_directory(Libraries))
    Add("-isystem", Libraries);
}

} // namespace

std::vector<std::string> Translator::hostFlags(const Flags &Read,
                                               StringRef Directory) {
  // The command itself tells Clang which GCC to use.
  if (llvm::any_of(Read.Semantic,
                   [](StringRef Flag) { return Flag.starts_with("--gcc-"); }))
    return {};
  auto [Host, IsNew] =
      HostFlags.try_emplace(Read.Compiler + '\0' + Read.HostCompiler);
  if (IsNew)
    Host->second = hostCompilerFlags(Read, Directory);
  return Host->second;
}

llvm::Expected<CompileCommand>
Translator::translate(const DatabaseEntry &Entry) {
  llvm::Expected<Flags> Read = readFlags(Entry.Command, Entry.Directory);
  if (!Read)
    return Read.takeError();
  llvm::Expected<Toolkit> Cuda = findToolkit(*Read, Entry.Directory, CudaPath);
  if (!Cuda)
    return Cuda.takeError();

  CompileCommand Command{.File = Entry.File,
                         .Directory = Entry.Directory,
                         .Original = Entry.Command,
                         .Target = targetOf(Read->Output),
                         .Lang = languageOf(Entry.File, *Read),
                         .Toolkit = Cuda->Root,
                         .ToolkitInclude = Cuda->Include,
                         .BuiltByNvcc = Read->IsNvcc,
                         .Macros = Read->Macros};
  Command.ClangFlags = hostFlags(*Read, Entry.Directory);
  Command.ClangFlags.push_back("-std=" + standardOf(*Read, Command.Lang));
  llvm::append_range(Command.ClangFlags, Read->Semantic);
  if (Read->RelocatableDeviceCode && Command.Lang == Language::Cuda)
    llvm::append_values(Command.ClangFlags, "-fgpu-rdc", "-D__CUDACC_RDC__");
  if (!Entry.LinkFolder.empty())
    llvm::append_values(Command.ClangFlags, "-iquote", Entry.LinkFolder);
  addPaths(*Read, *Cuda, Command);
  return Command;
}

llvm::Expected<CompileCommand>
Translator::synthesise(StringRef File, llvm::ArrayRef<std::string> Given) {
  DatabaseEntry Entry{File.str(), realPath("."), {"nvcc"}};
  llvm::append_range(Entry.Command, Given);
  if (!isSourceName(File))
    llvm::append_values(Entry.Command, "-x", "cu");
  llvm::append_values(Entry.Command, "-c", File.str());
  llvm::Expected<CompileCommand> Command = translate(Entry);
  if (Command && llvm::sys::fs::can_execute(Command->Toolkit + "/bin/nvcc"))
    Command->Original.front() = Command->Toolkit + "/bin/nvcc";
  return Command;
}

} // namespace cudafix
