#include "Driver/Ledger.h"
#include "Core/Text.h"
#include "Driver/Agreement.h"
#include "Driver/Rules.h"

namespace cudafix {
namespace {

std::optional<Safety> levelOf(const Finding &Found) {
  return Found.Repair ? std::optional(Found.Repair->Level) : std::nullopt;
}

} // namespace

Ledger::Key Ledger::keyOf(const Finding &InOriginal) {
  return {InOriginal.Where.File, InOriginal.Where.Begin, InOriginal.Rule,
          repairedElsewhere(InOriginal)};
}

/// A finding in new text may be a known one from anywhere in what that
/// replaced.
Ledger::Key Ledger::identify(const Finding &Found) const {
  Key Own = keyOf(toOriginal(Found));
  const auto &[File, Offset, Rule, Elsewhere] = Own;
  Span Replaced =
      Patches.toOriginal({File, Found.Where.Begin, Found.Where.Begin + 1});
  for (const auto &[Known, Entry] :
       llvm::make_range(Entries.lower_bound({File, Offset, "", ""}),
                        Entries.lower_bound({File, Replaced.End, "", ""})))
    if (!Entry.Current &&
        Key(File, std::get<unsigned>(Known), Rule, Elsewhere) == Known)
      return Known;
  return Own;
}

/// A call that a fix only renamed or reworded is still the user's.
bool Ledger::isOnInsertedCall(const Finding &Found) const {
  std::vector<FixId> Authors = Patches.authorsOf(Found.Where);
  if (Authors.empty() || stageOf(Found.Rule) != Stage::ErrorCheck)
    return false;
  llvm::StringRef Text = cantFail(Files.current(Found.Where.File));
  unsigned Bracket = Text.find_if_not(
      [](char C) { return isIdentifierCharacter(C) || C == ':'; },
      Found.Where.Begin);
  Span Replaced =
      Patches.toOriginal({Found.Where.File, Found.Where.Begin, Bracket});
  llvm::StringRef Old = cantFail(Files.original(Replaced.File))
                            .slice(Replaced.Begin, Replaced.End);
  return Text.substr(Bracket).starts_with("(") &&
         !containsIdentifier(Old, Text.slice(Found.Where.Begin, Bracket)) &&
         Patches.authorsOf({Found.Where.File, Bracket, Bracket}) == Authors;
}

void Ledger::vet(Finding &Found) {
  if (!Found.Repair)
    return;
  std::optional<std::string> Why = Limits.whyForbidden(*Found.Repair);
  if (!Why)
    Why = Patches.whyMalformed(*Found.Repair);
  if (Why) {
    Found.Repair.reset();
    Found.Declined = *Why;
  }
}

Finding Ledger::toOriginal(Finding Found) const {
  Found.Where = Patches.toOriginal(Found.Where);
  llvm::erase_if(Found.Notes, [&](const Note &Evidence) {
    return Patches.isHelperCode(Evidence.Where);
  });
  for (Note &Evidence : Found.Notes)
    Evidence.Where = Patches.toOriginal(Evidence.Where);
  if (Found.Repair)
    for (Edit &Change : Found.Repair->Edits)
      Change.Range = Patches.toOriginal(Change.Range);
  return Found;
}

void Ledger::filter(std::vector<Finding> New) {
  if (Request.Filter && !New.empty())
    Request.Filter(New);
  for (const Finding &Kept : New) {
    // Vetting may have taken away the repair that is part of the key.
    auto Entry =
        Entries.lower_bound({Kept.Where.File, Kept.Where.Begin, Kept.Rule, ""});
    auto IsKept = [&](const Finding &Other) {
      return std::tie(Other.Rule, Other.Where, Other.Message, Other.Repair) ==
             std::tie(Kept.Rule, Kept.Where, Kept.Message, Kept.Repair);
    };
    while (Entry != Entries.end() && !IsKept(Entry->second.Reported))
      ++Entry;
    if (Entry == Entries.end())
      continue;
    Entry->second.IsFiltered = false;
    Entry->second.Reported.Notes = Kept.Notes;
  }
}

void Ledger::update(std::vector<Finding> Findings) {
  for (LedgerEntry &Entry : llvm::make_second_range(Entries))
    Entry.Current.reset();
  FollowUps.clear();

  std::vector<Finding> New;
  for (Finding &Found : Findings) {
    if (Patches.isHelperCode(Found.Where))
      continue;
    if (isOnInsertedCall(Found)) {
      if (vet(Found); Found.Repair)
        FollowUps.push_back(std::move(Found));
      continue;
    }
    if (!Limits.covers(Found))
      continue;
    auto [Known, IsNew] = Entries.try_emplace(identify(Found));
    LedgerEntry &Entry = Known->second;
    if (Entry.Current)
      continue;
    vet(Found);
    if (IsNew) {
      Entry.Reported = New.emplace_back(toOriginal(Found));
      Entry.IsLate = Patches.size() > 0;
      Entry.IsFiltered = true;
    } else if (!Entry.IsClosed && !isApplied(Entry) &&
               levelOf(Found) != levelOf(Entry.Reported)) {
      Entry.Reported = toOriginal(Found);
    }
    Entry.Current = std::move(Found);
  }
  filter(std::move(New));
}

std::vector<LedgerEntry *> Ledger::entries() {
  std::vector<LedgerEntry *> Kept;
  for (LedgerEntry &Entry : llvm::make_second_range(Entries))
    if (!Entry.IsFiltered)
      Kept.push_back(&Entry);
  return Kept;
}

bool Ledger::isApplied(const LedgerEntry &Entry) const {
  return llvm::any_of(Entry.Fixes,
                      [&](FixId Id) { return Patches.isInEffect(Id); });
}

std::vector<Edit> Ledger::editsInOriginal(const LedgerEntry &Entry) const {
  return toOriginal(*Entry.Current).Repair->Edits;
}

std::vector<ReportedFinding> Ledger::report() {
  std::vector<ReportedFinding> Findings;
  for (const LedgerEntry *Entry : entries()) {
    bool Applied = isApplied(*Entry);
    if (Entry->IsLate && !Applied && !Entry->Current)
      continue;
    bool CuredByAnother = !Entry->Current && Entry->Reported.Repair &&
                          Entry->IsApproved.value_or(false);
    Findings.push_back({Entry->Reported, Applied || CuredByAnother});
  }
  return Findings;
}

} // namespace cudafix
