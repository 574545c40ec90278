#include "Frontend/Preamble.h"
#include "Frontend/LeadingIncludes.h"
#include "Frontend/PreambleStore.h"
#include "Frontend/Prelude.h"

using llvm::ArrayRef;

namespace cudafix {
namespace {

/// For a file that is likely to be read again: all of its own leading includes.
std::optional<Preamble> ownPreamble(const CompileCommand &Command,
                                    const PreambleStore &Preambles,
                                    Snapshots &Files) {
  SourceFileSystem View(Command, Files);
  std::vector<LeadingInclude> All =
      leadingIncludes(Command, Preambles.Folders, View);
  for (ArrayRef Includes = All; !Includes.empty();
       Includes = Includes.drop_back()) {
    PreambleText Text{dialectPrelude(Command) + macroPrelude(Command.Macros) +
                      includeText(Includes)};
    if (std::optional<Preamble> Found = Includes.size() == All.size()
                                            ? Preambles.obtain(Text)
                                            : Preambles.load(Text)) {
      Found->HasMacros = true;
      return Found;
    }
  }
  return std::nullopt;
}

PreambleText sharedText(const CompileCommand &Command,
                        const SharedHeaders &Shared) {
  PreambleText Text{dialectPrelude(Command) + macroPrelude(Shared.Macros)};
  // The scan that found the names does not know which branches are active.
  for (const std::string &Name : Shared.Names)
    Text.Early +=
        "#if __has_include(<" + Name + ">)\n#include <" + Name + ">\n#endif\n";
  return Text;
}

} // namespace

std::optional<Preamble>
findPreamble(const CompileCommand &Command,
             const clang::CompilerInvocation &Invocation, Snapshots &Files,
             const ParseOptions &Options) {
  Cache Store(Options.CacheFolder);
  if (!Store.isEnabled())
    return std::nullopt;
  PreambleStore Preambles(Command, Invocation, Options.ProvesFix, Store);
  std::optional<Preamble> Found;
  if (Options.ExpectsReuse)
    Found = ownPreamble(Command, Preambles, Files);
  else if (Options.Shared)
    Found = Preambles.obtain(sharedText(Command, *Options.Shared));
  if (!Found && Command.Lang == Language::Cuda)
    Found = Preambles.obtain({dialectPrelude(Command)});
  return Found;
}

} // namespace cudafix
