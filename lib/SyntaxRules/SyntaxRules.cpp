#include "SyntaxRules/SyntaxRules.h"
#include "SyntaxRules/Checks/CheckContext.h"
#include "SyntaxRules/Rules.h"

namespace cudafix {

using namespace syntax;

namespace {

/// A macro may expand one piece of text many times. It is edited only if
/// every expansion asks for the same edit.
std::vector<Finding> onePerPlace(std::vector<Finding> All) {
  std::vector<Finding> Merged;
  std::map<std::pair<Span, std::string>, size_t> Seen;
  for (Finding &Next : All) {
    auto [Slot, IsNew] =
        Seen.try_emplace({Next.Where, Next.Rule}, Merged.size());
    if (IsNew) {
      Merged.push_back(std::move(Next));
      continue;
    }
    Finding &First = Merged[Slot->second];
    if (First.Repair && First.Repair != Next.Repair) {
      First.Repair.reset();
      First.Declined = "this text is expanded more than once, and no one "
                       "edit suits every expansion";
    }
  }
  return Merged;
}

} // namespace

std::vector<const RuleInfo *> syntaxRules() {
  return {&StackArrayRule, &RemovedApiRule, &UncheckedCallRule,
          &UncheckedLaunchRule};
}

std::vector<Finding> runSyntaxRules(const ParsedUnit &Unit,
                                    const Settings &Chosen) {
  syntax::Outline Code(Unit);
  CheckContext Checks(Code, Chosen);
  std::vector<Finding> All;
  auto Run = [&](const RuleInfo &Rule, auto Search) {
    if (!Chosen.enables(Rule.Name))
      return;
    for (Finding &Found : Search()) {
      Found.Rule = Rule.Name;
      All.push_back(std::move(Found));
    }
  };
  Run(StackArrayRule, [&] { return findStackArrays(Code, Chosen); });
  Run(RemovedApiRule, [&] { return findRemovedApi(Code); });
  Run(UncheckedCallRule, [&] { return findUncheckedCalls(Checks); });
  Run(UncheckedLaunchRule, [&] { return findUncheckedLaunches(Checks); });
  return onePerPlace(std::move(All));
}

} // namespace cudafix
