#include "FlowRules/FlowRules.h"

namespace cudafix {

std::vector<const RuleInfo *> flowRules() { return {}; }

std::vector<Finding> runFlowRules(llvm::ArrayRef<const UnitSummary *>,
                                  Snapshots &, const Settings &) {
  return {};
}

} // namespace cudafix
