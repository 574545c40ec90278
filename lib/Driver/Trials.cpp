#include "Driver/Trials.h"
#include "Driver/FixOrder.h"
#include "Verify/Verify.h"

namespace cudafix {
namespace {

/// An unsafe fix that was withheld joins the patches, switched off.
std::vector<FixId> fixesToTry(const TrackedFinding &Entry,
                              const FindingTracker &Findings,
                              PatchSet &Patches) {
  if (Findings.isApplied(Entry))
    return Entry.Fixes;
  if (Entry.IsClosed || !Entry.Current || !Entry.Current->Repair ||
      Entry.Current->Repair->Level == Safety::Safe)
    return {};
  FixId Id = *Patches.add(&*Entry.Current->Repair).front();
  Patches.enable(Id, false);
  return {Id};
}

std::vector<RenderedFile> renderFiles(const PatchSet &Patches,
                                      const llvm::BitVector &Chosen) {
  std::vector<RenderedFile> Files;
  for (auto &[Path, Rendered] : Patches.render(Chosen)) {
    auto Map = std::make_shared<Rendering>(std::move(Rendered));
    Files.push_back({Path, Map->text(), [Map](unsigned Offset) {
                       return Map->originalBegin(Offset);
                     }});
  }
  return Files;
}

} // namespace

llvm::Expected<TrialResult> verifyFixes(const RunRequest &Request,
                                        const Plan &Project, RunScope &Scope,
                                        FindingTracker &Findings,
                                        PatchSet &Patches, Snapshots &Files) {
  VerifyRequest Trials{*Request.Verify, Project.Root, Project.BuildFolder};
  Trials.Jobs = Request.Jobs;
  for (const CompileCommand &Command : Project.Named) {
    const RunScope::FileScope &Own = Scope.of(Command.File);
    if (Own.Chosen && Own.Unprovable.empty())
      Trials.Named.push_back(Command);
  }
  if (Trials.Named.empty())
    return llvm::createStringError("there is no analysed file to verify");

  std::vector<std::vector<FixId>> Ids;
  for (const TrackedFinding *Entry : Findings.entries()) {
    std::vector<FixId> Own = fixesToTry(*Entry, Findings, Patches);
    if (Own.empty())
      continue;
    Ids.push_back(std::move(Own));
    const Finding &Found = Entry->Reported;
    Trials.Fixes.push_back({Found.Rule, Found.Where, Findings.isApplied(*Entry),
                            Found.Repair->KeepsBehaviour,
                            stageOf(Found.Rule) == Stage::ErrorCheck});
  }

  // These take effect along with the fixes whose calls they check.
  llvm::BitVector FollowUps(Patches.size());
  for (FixId Id = 0; Id < Patches.size(); ++Id)
    FollowUps[Id] = Patches.isInEffect(Id);
  for (const std::vector<FixId> &Own : Ids)
    for (FixId Id : Own)
      FollowUps.reset(Id);
  Trials.Render = [&](llvm::ArrayRef<size_t> Indices) {
    llvm::BitVector Chosen = FollowUps;
    for (size_t Index : Indices)
      for (FixId Id : Ids[Index])
        Chosen.set(Id);
    return renderFiles(Patches, Chosen);
  };

  llvm::Expected<VerifyResult> Verified = verify(Trials, Files);
  if (!Verified)
    return Verified.takeError();
  TrialResult Result{Verified->Summary, {}, Verified->Diagnoses};
  for (const auto &[Index, Reason] : Verified->Culprits)
    Result.Culprits.push_back({Ids[Index].front(), Reason});
  return Result;
}

} // namespace cudafix
