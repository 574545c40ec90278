// The rules that follow values through a whole program.
#ifndef CUDAFIX_FLOWRULES_FLOWRULES_H
#define CUDAFIX_FLOWRULES_FLOWRULES_H

#include "Core/Conventions.h"
#include "Core/Coverage.h"
#include "Core/Finding.h"
#include "Core/RuleInfo.h"
#include "Core/Settings.h"
#include "Core/Snapshots.h"
#include "Index/Linkage.h"

namespace cudafix {

std::vector<const RuleInfo *> flowRules();

struct FlowResult {
  /// One for each place.
  std::vector<Finding> Findings;
  Coverage Covered;
  /// No check of a launch may then stop the program.
  bool HasEmptyLaunch = false;
  WarpMasks Masks;
};

/// Program is one group from groupIntoPrograms, summarised from the current
/// text of Files. Thread-safe.
FlowResult runFlowRules(llvm::ArrayRef<const UnitSummary *> Program,
                        Snapshots &Files, const Settings &Chosen);

} // namespace cudafix

#endif
