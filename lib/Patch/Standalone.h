// A fix as plain edits that another tool can apply without any other fix.
#ifndef CUDAFIX_PATCH_STANDALONE_H
#define CUDAFIX_PATCH_STANDALONE_H

#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "Patch/Directives.h"

namespace cudafix {

/// Keep one for all fixes: it scans each file once.
class StandaloneFixes {
public:
  explicit StandaloneFixes(Snapshots &Files) : Files(Files) {}

  /// Repair refers to the original text. The result is sorted, has the files'
  /// own line endings, and puts what Repair needs into the files themselves.
  std::vector<Edit> editsOf(const Fix &Repair);

private:
  Snapshots &Files;
  std::map<std::string, DirectiveOutline> Outlines;
};

} // namespace cudafix

#endif
