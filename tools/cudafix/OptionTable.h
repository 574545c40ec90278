// Every option, once. The parser, --help, the man page and completion read it.
#ifndef CUDAFIX_TOOL_OPTIONTABLE_H
#define CUDAFIX_TOOL_OPTIONTABLE_H

#include "Config/Keys.h"

namespace cudafix {

struct OptionInfo {
  /// Without its dashes.
  std::string Name;
  Arity Takes = Arity::Flag;
  /// As "FILE". Shell completion goes by it.
  std::string ValueName;
  std::string Help;
  std::vector<std::string> Choices;
  /// A second spelling, with its dashes.
  std::string Alias;

  /// "--diff", then "--dry-run".
  std::vector<std::string> spellings() const;
  /// "FILE" or "text|json"; empty for a flag.
  std::string placeholder() const;
};

struct OptionGroup {
  std::string Title;
  std::vector<OptionInfo> Options;
};

/// Those that choose something other than a plain rewrite in place.
std::vector<OptionInfo> modeOptions();
std::vector<OptionGroup> optionGroups();
std::vector<OptionInfo> allOptions();

inline constexpr llvm::StringLiteral Synopsis =
    "[OPTIONS] [PATH...] [-- NVCC_FLAGS]";
inline constexpr llvm::StringLiteral Overview =
    "Finds memory and error-handling faults in CUDA C++ and repairs them in "
    "place. A PATH is a file or a folder. Compiler flags come from -p DIR or "
    "--build-log FILE, "
    "else from after --, else from a compile_commands.json above the file or "
    "in its build/, else from nvcc's defaults.";

enum ExitCode { Clean, FindingsRemain, Incomplete, VerificationFailed };
inline constexpr llvm::StringLiteral ExitMeanings[] = {
    "Nothing is left to do",
    "Findings remain: unfixed ones after an in-place run, any under --check or "
    "--diff",
    "Part of the job could not be done: usage, a file that does not parse, a "
    "failed write",
    "Verification failed"};

} // namespace cudafix

#endif
