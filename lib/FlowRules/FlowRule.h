// What a rule is given, and how it reports.
#ifndef CUDAFIX_FLOWRULES_FLOWRULE_H
#define CUDAFIX_FLOWRULES_FLOWRULE_H

#include "Analysis/BlindSpots.h"
#include "Analysis/HappensBefore.h"
#include "Analysis/Sizes/SizeFaults.h"
#include "Analysis/Threads/Hazards.h"
#include "Analysis/Witness.h"
#include "Core/Coverage.h"
#include "Core/RuleInfo.h"
#include "Core/Settings.h"
#include "FlowRules/Rewriter.h"

namespace cudafix {

/// The code that a rule must have seen whole, for its fix to be safe.
enum class Relies { OnItsEvidence, OnDeviceCode, OnAllCode };

class FlowContext {
public:
  const Program &Code;
  const Trace &Run;
  const Settings &Chosen;
  Rewriter Text;
  WitnessFinder Prover{Run};
  SizeFaults Sizes{Prover};
  /// A place may be reported once for each time that the run passes it. Such
  /// findings are merged, and keep their repair only if they agree on it.
  std::vector<Finding> Findings;
  /// The buffers whose fault has a finding, which no later rule repeats.
  llvm::DenseSet<const Object *> Explained;
  /// Where a rule stopped looking.
  std::vector<GiveUp> GiveUps;

  /// These are worked out when a rule first asks for them.
  std::optional<HappensBefore> Order;
  std::optional<BlockHazards> Hazards;
  std::map<Relies, BlindSpots> Blind;
  std::optional<llvm::DenseSet<const Variable *>> Kept;

  HappensBefore &order() { return Order ? *Order : Order.emplace(Prover); }
  bool isAddressKept(const Variable *Holder) {
    if (!Kept)
      Kept = findKeptVariables(Code);
    return Holder && Kept->contains(Code.resolve(Holder));
  }
  const BlockHazards &hazards() {
    if (!Hazards)
      llvm::append_range(GiveUps,
                         Hazards.emplace(findBlockHazards(Prover)).GiveUps);
    return *Hazards;
  }

  /// Makes the fix unsafe if that code has a blind spot in the finding's file,
  /// or in one that its notes name.
  void requireSight(Finding &Found, Relies Proof);

  /// The result is good until the next report.
  Finding &report(const RuleInfo &Rule, const Node &At, std::string Message) {
    return Findings.emplace_back(
        Finding{Rule.Name.str(), At.Where.span(), std::move(Message)});
  }
};

struct FlowRule {
  RuleInfo Info;
  void (*Check)(FlowContext &);
  Relies Proof = Relies::OnItsEvidence;
};

} // namespace cudafix

#endif
