#include "Driver/LoadedKernels.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace cudafix {

std::vector<CompileCommand> loadedKernelSources(const CompileCommand &Loader,
                                                const UnitSummary &Summary) {
  llvm::StringSet<> Names;
  for (const Function &Each : Summary.Code->Functions)
    if (Each.LoadedByName)
      Names.insert(Each.Name);
  if (Names.empty())
    return {};
  std::vector<CompileCommand> Commands;
  for (const std::string &File :
       listFolder(llvm::sys::path::parent_path(Loader.File))) {
    if (!File.ends_with(".cu") && !File.ends_with(".cuh"))
      continue;
    std::string Text = expectedToOptional(readText(File)).value_or("");
    if (definesMain(Text) ||
        llvm::none_of(wordsOf(Text), [&](llvm::StringRef Word) {
          return Names.contains(Word);
        }))
      continue;
    CompileCommand &Command = Commands.emplace_back(Loader);
    Command.File = realPath(File);
    Command.Lang = Language::Cuda;
    Command.BuiltByNvcc = true;
    // NVRTC has assert built in.
    llvm::append_values(Command.ClangFlags, "-include", "assert.h");
  }
  return Commands;
}

} // namespace cudafix
