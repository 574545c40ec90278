#include "SyntaxRules/SyntaxRules.h"

namespace cudafix {

std::vector<const RuleInfo *> syntaxRules() { return {}; }

std::vector<Finding> runSyntaxRules(const ParsedUnit &, const Settings &) {
  return {};
}

} // namespace cudafix
