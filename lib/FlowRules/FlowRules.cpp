// The list of rules, and the merging of what they find.
#include "FlowRules/FlowRules.h"
#include "Analysis/EmptyLaunch.h"
#include "Analysis/Followed.h"
#include "Analysis/Threads/WarpMasks.h"
#include "Engine/Engine.h"
#include "FlowRules/FlowRule.h"
#include "llvm/Support/BuryPointer.h"

namespace cudafix {

extern const FlowRule AllocSize;
extern const FlowRule CopySize;
extern const FlowRule DanglingTemporary;
extern const FlowRule DeleteMismatch;
extern const FlowRule DeviceHeap;
extern const FlowRule DivergentBarrier;
extern const FlowRule DoubleFree;
extern const FlowRule HostDevicePointer;
extern const FlowRule IndexOverflow;
extern const FlowRule KernelBounds;
extern const FlowRule LaunchConfig;
extern const FlowRule MallocAddressOf;
extern const FlowRule ManagedSync;
extern const FlowRule MayOverflow;
extern const FlowRule MemcpyAddressOf;
extern const FlowRule MemcpyDirection;
extern const FlowRule MemsetValue;
extern const FlowRule ResourceLeak;
extern const FlowRule SharedRace;
extern const FlowRule SizeOverflow;
extern const FlowRule StreamOrder;
extern const FlowRule UnallocatedPointer;
extern const FlowRule UninitialisedRead;
extern const FlowRule UseAfterFree;

namespace {

/// Of two rules that could report one fault, the earlier one does.
constexpr const FlowRule *Rules[] = {
    &AllocSize,       &CopySize,           &DanglingTemporary, &DeleteMismatch,
    &DeviceHeap,      &HostDevicePointer,  &KernelBounds,      &LaunchConfig,
    &MallocAddressOf, &ManagedSync,        &MemcpyAddressOf,   &MemcpyDirection,
    &SizeOverflow,    &UnallocatedPointer, &DivergentBarrier,  &DoubleFree,
    &IndexOverflow,   &MayOverflow,        &MemsetValue,       &ResourceLeak,
    &SharedRace,      &StreamOrder,        &UninitialisedRead, &UseAfterFree,
};

void mergeInto(Finding &Kept, const Finding &Again) {
  if (!Kept.Repair)
    return;
  if (Again.Repair && Again.Repair->Edits == Kept.Repair->Edits) {
    Kept.Repair->Level = std::max(Kept.Repair->Level, Again.Repair->Level);
    return;
  }
  Kept.Repair.reset();
  Kept.Declined = Again.Repair ? "the callers or instantiations of this code "
                                 "need different repairs"
                               : Again.Declined;
}

} // namespace

void FlowContext::requireSight(Finding &Found, Relies Proof) {
  if (Proof == Relies::OnItsEvidence || !Found.Repair ||
      Found.Repair->Level != Safety::Safe)
    return;
  auto [Known, IsNew] = Blind.try_emplace(Proof);
  if (IsNew)
    Known->second = findBlindSpots(Code, Run, Proof == Relies::OnDeviceCode);
  BlindSpot Near = Known->second.lookup(Found.Where.File);
  for (const Note &Each : Found.Notes)
    Near = Near.Where ? Near : Known->second.lookup(Each.Where.File);
  if (!Near.Where)
    return;
  Found.Repair->Level = Safety::Unsafe;
  Found.Notes.push_back({Near.Where.span(),
                         "the fix is unsafe, as the analysis does not follow " +
                             Near.What.str()});
}

std::vector<const RuleInfo *> flowRules() {
  std::vector<const RuleInfo *> Infos;
  for (const FlowRule *Each : Rules)
    Infos.push_back(&Each->Info);
  return Infos;
}

FlowResult runFlowRules(llvm::ArrayRef<const UnitSummary *> Units,
                        Snapshots &Files, const Settings &Chosen) {
  bool ChecksLaunches = Chosen.enables("unchecked-launch");
  Program Code(Units);
  bool NeedsMasks = Chosen.enables("removed-api") && mayNeedWarpMasks(Code);
  if (!ChecksLaunches && !NeedsMasks &&
      llvm::none_of(Rules, [&](const FlowRule *Each) {
        return Chosen.enables(Each->Info.Name);
      }))
    return {};
  // The worker ends next, and to free a large trace takes a fifth of its time.
  const Trace *Run = interpret(Code).release();
  llvm::BuryPointer(Run);

  FlowContext Context{Code, *Run, Chosen, Rewriter(Files)};
  for (const FlowRule *Each : Rules) {
    size_t Earlier = Context.Findings.size();
    if (Chosen.enables(Each->Info.Name))
      Each->Check(Context);
    for (Finding &Found : llvm::drop_begin(Context.Findings, Earlier))
      Context.requireSight(Found, Each->Proof);
  }

  std::map<std::pair<Span, std::string>, Finding> Merged;
  for (const Finding &Each : Context.Findings) {
    auto [Entry, IsNew] = Merged.try_emplace({Each.Where, Each.Rule}, Each);
    if (!IsNew)
      mergeInto(Entry->second, Each);
  }
  auto Kept = llvm::make_second_range(Merged);
  return {{Kept.begin(), Kept.end()},
          coverageOf(Code, *Run, Context.GiveUps),
          ChecksLaunches && hasEmptyLaunch(Context.Prover),
          NeedsMasks ? findWarpMasks(Context.Prover) : WarpMasks()};
}

} // namespace cudafix
