// Takes compile commands from what a build printed. Nothing is run.
#ifndef CUDAFIX_PROJECT_BUILDLOG_H
#define CUDAFIX_PROJECT_BUILDLOG_H

#include "Project/Database.h"

namespace cudafix {

/// Text is the output of make, ninja or pip, which started in Folder. A command
/// with several sources gives an entry for each.
std::vector<DatabaseEntry> parseBuildLog(llvm::StringRef Text,
                                         llvm::StringRef Folder);

/// Path may be "-". Keeps the entries whose source exists, and fails if none
/// does.
llvm::Expected<std::vector<DatabaseEntry>> readBuildLog(llvm::StringRef Path);

} // namespace cudafix

#endif
