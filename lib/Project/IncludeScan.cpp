#include "Project/IncludeScan.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

std::optional<StringRef> includedName(StringRef Line) {
  Line = Line.ltrim();
  if (!Line.consume_front("#"))
    return std::nullopt;
  Line = Line.ltrim();
  if (!Line.consume_front("include"))
    return std::nullopt;
  Line = Line.ltrim();
  if (!Line.consume_front("<") && !Line.consume_front("\""))
    return std::nullopt;
  return Line.take_front(Line.find_first_of(">\""));
}

std::vector<StringRef> valuesOf(const CompileCommand &Command,
                                llvm::ArrayRef<StringRef> Options) {
  std::vector<StringRef> Values;
  for (size_t At = 1; At < Command.ClangFlags.size(); ++At)
    if (llvm::is_contained(Options, Command.ClangFlags[At - 1]))
      Values.emplace_back(Command.ClangFlags[At]);
  return Values;
}

bool isCudaHeader(StringRef Name, const CompileCommand &Command) {
  static constexpr StringRef Libraries[] = {"thrust/", "cub/", "cudnn", "nccl"};
  if (llvm::any_of(Libraries,
                   [&](StringRef Start) { return Name.starts_with(Start); }))
    return true;
  // Where the toolkit shares /usr/include, only the name tells its headers.
  bool Shared = Command.ToolkitInclude == "/usr/include";
  return (!Shared || Name.starts_with("cu")) &&
         llvm::sys::fs::exists(Command.ToolkitInclude + "/" + Name);
}

/// The CUDA headers may come through a library's, which are not followed.
bool namesCudaCall(StringRef Text) {
  static constexpr StringRef Stems[] = {
      "cudaMalloc", "cudaMemcpy", "cudaMemset", "cudaFree", "cudaSetDevice",
      "cudaDevice", "cudaStream", "cudaEvent",  "cudaHost"};
  return llvm::any_of(Stems,
                      [&](StringRef Stem) { return Text.contains(Stem); });
}

} // namespace

std::vector<StringRef> includeFolders(const CompileCommand &Command) {
  return valuesOf(Command, {"-iquote", "-I"});
}

const IncludeScan::Outline &IncludeScan::outlineOf(const std::string &File) {
  auto [Known, IsNew] = Outlines.try_emplace(File);
  if (!IsNew)
    return Known->second;
  // A file that cannot be read is reported when it is parsed.
  std::string Text = llvm::expectedToOptional(readText(File)).value_or("");
  for (StringRef Line : linesOf(Text))
    if (std::optional<StringRef> Name = includedName(Line))
      Known->second.Includes.push_back(Name->str());
  Known->second.NamesCudaCall = namesCudaCall(Text);
  return Known->second;
}

const std::string &IncludeScan::realPathIn(StringRef Folder, StringRef Name) {
  auto [Known, IsNew] = RealPaths.try_emplace((Folder + "/" + Name).str());
  if (IsNew && llvm::sys::fs::is_regular_file(Known->first()))
    Known->second = realPath(Name, Folder);
  return Known->second;
}

IncludeScan::Reach IncludeScan::follow(const CompileCommand &Command) {
  std::vector<StringRef> Folders = includeFolders(Command);
  Folders.insert(Folders.begin(), StringRef());
  Reach Found{{Command.File}};
  for (StringRef Forced : valuesOf(Command, {"-include"}))
    Found.Files.insert(Forced.str());
  std::vector<std::string> Pending(Found.Files.begin(), Found.Files.end());
  while (!Pending.empty()) {
    std::string File = std::move(Pending.back());
    Pending.pop_back();
    Folders.front() = path::parent_path(File);
    for (const std::string &Name : outlineOf(File).Includes) {
      auto Home = llvm::find_if(Folders, [&](StringRef Folder) {
        return !realPathIn(Folder, Name).empty();
      });
      if (Home == Folders.end())
        Found.SystemIncludes.insert(Name);
      else if (Found.Files.insert(realPathIn(*Home, Name)).second)
        Pending.push_back(realPathIn(*Home, Name));
    }
  }
  return Found;
}

std::set<std::string> IncludeScan::reach(const CompileCommand &Command) {
  return follow(Command).Files;
}

std::set<std::string>
IncludeScan::systemIncludes(const CompileCommand &Command) {
  return follow(Command).SystemIncludes;
}

bool IncludeScan::usesCuda(const CompileCommand &Command) {
  return Command.Lang == Language::Cuda ||
         llvm::any_of(reach(Command), [&](const std::string &File) {
           const Outline &Read = outlineOf(File);
           return Read.NamesCudaCall ||
                  llvm::any_of(Read.Includes, [&](StringRef Name) {
                    return isCudaHeader(Name, Command);
                  });
         });
}

} // namespace cudafix
