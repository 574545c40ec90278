// The words of the command line, sorted by option and checked as a whole.
#ifndef CUDAFIX_TOOL_COMMANDLINE_H
#define CUDAFIX_TOOL_COMMANDLINE_H

#include "Config/Keys.h"

namespace cudafix {

struct CommandLine {
  /// By long name. A flag that is off is absent, unless it is also a key.
  KeyValues Options;
  std::vector<std::string> Paths;
  /// What follows "--".
  std::optional<std::vector<std::string>> Flags;
  /// 0 where not given.
  unsigned Jobs = 0;
  unsigned FileTimeout = 0;

  bool has(const std::string &Name) const { return Options.contains(Name); }
  std::optional<std::string> value(const std::string &Name) const {
    return has(Name) ? std::optional(Options.at(Name).back()) : std::nullopt;
  }
};

/// Arguments lacks the program's name.
llvm::Expected<CommandLine>
parseCommandLine(llvm::ArrayRef<std::string> Arguments);

} // namespace cudafix

#endif
