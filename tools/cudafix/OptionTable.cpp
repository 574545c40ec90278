#include "OptionTable.h"
#include "llvm/ADT/StringExtras.h"

namespace cudafix {
namespace {

constexpr Arity Flag = Arity::Flag, One = Arity::One;

std::vector<OptionInfo> withKeys(std::vector<OptionInfo> Options,
                                 llvm::ArrayRef<Key> Keys) {
  for (const Key &Each : Keys)
    Options.push_back(
        {Each.Name, Each.Takes, Each.ValueName, Each.Help, Each.Choices});
  return Options;
}

std::vector<OptionInfo> inputOptions() {
  return {
      {"build-path",
       One,
       "DIR",
       "The folder of compile_commands.json; with no PATH, take every file "
       "there that uses CUDA",
       {},
       "-p"},
      {"build-log", One, "FILE",
       "Take the compile commands from what a build printed, as make -nBw; - "
       "for stdin"},
      {"cuda-path", One, "DIR",
       "The CUDA toolkit (default: that of the compile command, CUDA_PATH, "
       "CUDA_HOME or nvcc)"},
      {"changed-since", One, "REF",
       "Only findings on lines changed since the merge base with a git ref"},
      {"jobs", One, "N", "Files at a time (default: one a core)", {}, "-j"},
      {"file-timeout", One, "SECONDS",
       "Time limit for analysing one file (default 300)"},
      {"no-cache", Flag, "", "Neither read nor write the cache"},
  };
}

std::vector<OptionInfo> outputOptions() {
  return {
      {"format",
       One,
       "",
       "Form of the findings (default text)",
       {"text", "json", "sarif", "github"}},
      {"color",
       One,
       "",
       "Colour (default auto: on a terminal, unless NO_COLOR is set)",
       {"auto", "always", "never"}},
      {"verbose",
       Flag,
       "",
       "Show every missing check in full, the give-ups and what was learned",
       {},
       "-v"},
  };
}

std::vector<OptionInfo> standaloneOptions() {
  return {
      {"list-rules", Flag, "", "List the rules"},
      {"explain", One, "RULE", "Describe a rule, with an example"},
      {"clear-cache", Flag, "", "Delete the cache"},
      {"generate",
       One,
       "",
       "Print shell completion or a part of the manual",
       {"bash", "zsh", "fish", "man", "option-tables", "rule-index"}},
      {"version", Flag, "", "Print the version"},
      {"help", Flag, "", "Print the options", {}, "-h"},
  };
}

} // namespace

std::vector<std::string> OptionInfo::spellings() const {
  std::vector<std::string> All = {"--" + Name};
  if (!Alias.empty())
    All.insert(Alias.starts_with("--") ? All.end() : All.begin(), Alias);
  return All;
}

std::string OptionInfo::placeholder() const {
  return ValueName.empty() ? llvm::join(Choices, "|") : ValueName;
}

std::vector<OptionInfo> modeOptions() {
  return {
      {"check", Flag, "", "Write nothing; print the findings"},
      {"diff",
       Flag,
       "",
       "Write nothing; print a unified diff, and the findings on stderr",
       {},
       "--dry-run"},
      {"interactive", Flag, "", "Ask fix by fix", {}, "-i"},
      {"lsp", Flag, "",
       "Serve an editor by the Language Server Protocol, on stdin and stdout"},
      {"undo", Flag, "",
       "Restore what the last in-place run in this project wrote"},
      {"export-fixes", One, "FILE",
       "Change no source; write YAML for clang-apply-replacements"},
      {"write-baseline", One, "FILE",
       "Change no source; record today's findings as a baseline"},
  };
}

std::vector<OptionGroup> optionGroups() {
  return {{"Modes", modeOptions()},
          {"Input", inputOptions()},
          {"Rules and fixes", withKeys({}, generalKeys())},
          {"Output", outputOptions()},
          {"Verification",
           withKeys({{"verify", Flag, "",
                      "Build and run the program before and after the repair"}},
                    verifyKeys())},
          {"Other commands", standaloneOptions()}};
}

std::vector<OptionInfo> allOptions() {
  std::vector<OptionInfo> All;
  for (const OptionGroup &Group : optionGroups())
    llvm::append_range(All, Group.Options);
  return All;
}

} // namespace cudafix
