// The main job: turns the command line into a run, and reports on it.
#ifndef CUDAFIX_TOOL_JOB_H
#define CUDAFIX_TOOL_JOB_H

#include "CommandLine.h"
#include "OptionTable.h"

namespace cudafix {

std::vector<std::string> ruleNames();
/// Empty where the user has no home.
std::string cacheFolder();

ExitCode runJob(const CommandLine &Line);

} // namespace cudafix

#endif
