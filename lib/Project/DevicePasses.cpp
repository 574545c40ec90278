#include "Project/DevicePasses.h"
#include "Core/Text.h"
#include "Project/Flags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {

/// What CUDA 13 builds for by default, and the oldest that it takes.
constexpr unsigned DefaultArchitecture = 75;

/// The numbers on the lines that name __CUDA_ARCH__; nothing if none does.
static std::optional<std::set<unsigned>>
thresholdsIn(llvm::ArrayRef<StringRef> Texts) {
  constexpr StringRef Macro = "__CUDA_ARCH__";
  std::optional<std::set<unsigned>> Found;
  for (StringRef Text : Texts)
    for (size_t At = Text.find(Macro); At != StringRef::npos;
         At = Text.find(Macro, At + 1)) {
      Found = std::move(Found).value_or(std::set<unsigned>());
      for (StringRef Word :
           wordsOf(Text.slice(lineStart(Text, At), lineEnd(Text, At))))
        if (unsigned Number = 0; llvm::to_integer(Word, Number, 10))
          Found->insert(Number);
    }
  return Found;
}

std::vector<CompileCommand> devicePasses(const CompileCommand &Host,
                                         llvm::ArrayRef<StringRef> Texts) {
  std::optional<std::set<unsigned>> Thresholds =
      Host.Lang == Language::Cuda ? thresholdsIn(Texts) : std::nullopt;
  if (!Thresholds)
    return {};
  std::set<unsigned> Built =
      expectedToOptional(readFlags(Host.Original, Host.Directory))
          .value_or(Flags())
          .Architectures;
  if (Built.empty())
    Built = {DefaultArchitecture};
  std::vector<CompileCommand> Passes;
  std::set<std::vector<int>> Outcomes;
  for (unsigned Named : Built) {
    // No toolkit that is supported builds for less, so the build will move on.
    unsigned Architecture = Named < 50 ? DefaultArchitecture : Named;
    std::vector<int> Outcome;
    for (unsigned Each : *Thresholds)
      Outcome.push_back(int(Architecture * 10 > Each) -
                        int(Architecture * 10 < Each));
    if (Outcomes.insert(Outcome).second)
      llvm::append_values(Passes.emplace_back(Host).ClangFlags,
                          "--cuda-device-only",
                          "--cuda-gpu-arch=sm_" + std::to_string(Architecture));
  }
  return Passes;
}

} // namespace cudafix
