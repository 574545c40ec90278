#include "Driver/FixOrder.h"
#include "Driver/Driver.h"
#include "FlowRules/FlowRules.h"
#include "SyntaxRules/SyntaxRules.h"

namespace cudafix {

std::vector<const RuleInfo *> allRules() {
  std::vector<const RuleInfo *> Rules = syntaxRules();
  llvm::append_range(Rules, flowRules());
  std::ranges::sort(Rules, {}, &RuleInfo::Name);
  return Rules;
}

Stage stageOf(llvm::StringRef Rule) {
  for (const RuleInfo *Info : syntaxRules())
    if (Info->Name == Rule)
      return Info->IsErrorCheck ? Stage::ErrorCheck : Stage::Syntax;
  return Stage::Flow;
}

} // namespace cudafix
