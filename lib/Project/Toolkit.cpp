#include "Project/Toolkit.h"
#include "Core/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// NVIDIA's installers have include/; conda-forge has only targets/*/include.
std::optional<Toolkit> toolkitAt(StringRef Folder) {
  if (Folder.empty())
    return std::nullopt;
  std::string Root = realPath(Folder);
  std::vector<std::string> Homes = listFolder(Root + "/targets");
  Homes.insert(Homes.begin(), Root);
  if (path::filename(path::parent_path(Root)) == "targets")
    Root = path::parent_path(path::parent_path(Root)).str();
  for (const std::string &Home : Homes)
    if (fs::exists(Home + "/include/cuda_runtime.h"))
      return Toolkit{Root, realPath(Home + "/include")};
  return std::nullopt;
}

/// The real path of a program as a shell would find it; empty if it is absent.
std::string locate(StringRef Program, StringRef Directory) {
  if (Program.contains('/'))
    return realPath(Program, Directory);
  llvm::ErrorOr<std::string> Found = llvm::sys::findProgramByName(Program);
  return Found ? realPath(*Found) : "";
}

std::string prefixOf(StringRef Program) {
  return path::parent_path(path::parent_path(Program)).str();
}

/// A GCC may be installed for C alone.
bool hasCxxLibrary(const std::string &Installation) {
  return fs::exists(Installation + "/libstdc++.so") ||
         fs::exists(Installation + "/cc1plus") ||
         fs::exists(Installation + "/include/c++");
}

/// The folder PREFIX/lib/gcc/TRIPLE/VERSION of a compiler such as g++-12, or
/// the newest one there.
std::string gccInstallation(StringRef Compiler) {
  StringRef Wanted = path::filename(Compiler).rsplit('-').second;
  std::string Newest;
  llvm::VersionTuple NewestVersion;
  for (const std::string &Triple : listFolder(prefixOf(Compiler) + "/lib/gcc"))
    for (const std::string &Folder : listFolder(Triple)) {
      llvm::VersionTuple Version;
      if (Version.tryParse(path::filename(Folder)) || !hasCxxLibrary(Folder))
        continue;
      // Cross compilers share lib/gcc, and carry their triple in their name.
      StringRef Name = path::filename(Compiler);
      if (Name.contains("-linux-") && !Name.starts_with(path::filename(Triple)))
        continue;
      if (path::filename(Folder) == Wanted)
        return Folder;
      if (Version > NewestVersion)
        std::tie(Newest, NewestVersion) = std::tie(Folder, Version);
    }
  return Newest;
}

std::string hostCompiler(const Flags &Command, StringRef Directory) {
  StringRef Named = Command.IsNvcc ? Command.HostCompiler : Command.Compiler;
  std::string Compiler = Named.empty() ? "" : locate(Named, Directory);
  if (fs::is_directory(Compiler))
    Compiler = realPath(Compiler + "/g++");
  return fs::exists(Compiler) ? Compiler : locate("g++", Directory);
}

} // namespace

llvm::Expected<Toolkit> findToolkit(const Flags &Command, StringRef Directory,
                                    const std::optional<std::string> &Chosen) {
  if (Chosen) {
    if (std::optional<Toolkit> Found = toolkitAt(*Chosen))
      return *Found;
    return llvm::createStringError(
        "--cuda-path: no CUDA toolkit at '" + *Chosen +
        "': neither include/ nor targets/*/include/ holds cuda_runtime.h");
  }
  std::vector<std::string> Roots = {Command.CudaPath};
  if (Command.IsNvcc && StringRef(Command.Compiler).contains('/'))
    Roots.push_back(prefixOf(locate(Command.Compiler, Directory)));
  // A host compiler knows the toolkit only as an include folder.
  if (!Command.IsNvcc)
    for (const PathFlag &Folder : Command.Paths)
      if (fs::exists(Folder.Path + "/cuda_runtime.h"))
        Roots.push_back(path::parent_path(Folder.Path).str());
  for (const char *Variable : {"CUDA_PATH", "CUDA_HOME"})
    Roots.push_back(llvm::sys::Process::GetEnv(Variable).value_or(""));
  for (const std::string &Root : Roots)
    if (std::optional<Toolkit> Found = toolkitAt(Root))
      return *Found;
  if (std::optional<Toolkit> Found =
          toolkitAt(prefixOf(locate("nvcc", Directory))))
    return *Found;
  if (std::optional<Toolkit> Found = toolkitAt("/usr/local/cuda"))
    return *Found;
  return llvm::createStringError(
      "no CUDA toolkit found: pass --cuda-path, set CUDA_PATH, or put nvcc on "
      "PATH");
}

std::vector<std::string> hostCompilerFlags(const Flags &Command,
                                           StringRef Directory) {
  std::string Compiler = hostCompiler(Command, Directory);
  std::string Installation = gccInstallation(Compiler);
  if (Installation.empty())
    Installation = gccInstallation(Compiler = locate("g++", Directory));
  if (Installation.empty())
    return {};
  // GCC keeps omp.h and quadmath.h in a folder of its own.
  std::vector<std::string> Result = {"--gcc-install-dir=" + Installation,
                                     "-idirafter", Installation + "/include"};
  StringRef Triple = path::filename(path::parent_path(Installation));
  std::string Sysroot = (prefixOf(Compiler) + "/" + Triple + "/sysroot").str();
  if (fs::is_directory(Sysroot))
    Result.push_back("--sysroot=" + Sysroot);
  return Result;
}

} // namespace cudafix
