// Follows each finding through the rounds of fixing. A finding is known by its
// rule and its place in the original text, so it is filtered, confirmed and
// reported once, however the text around it moves.
#ifndef CUDAFIX_DRIVER_LEDGER_H
#define CUDAFIX_DRIVER_LEDGER_H

#include "Driver/Remit.h"
#include "Patch/PatchSet.h"

namespace cudafix {

struct LedgerEntry {
  /// In the original text.
  Finding Reported;
  /// In the current text; nothing once the finding has gone.
  std::optional<Finding> Current;
  /// What was applied for it; more than one if it came back.
  std::vector<FixId> Fixes;
  /// Only earlier fixes brought it to light.
  bool IsLate = false;
  bool IsFiltered = false;
  /// Its fix was backed out, and must not be tried again.
  bool IsClosed = false;
  /// Whether its fix is wanted, once that has been decided.
  std::optional<bool> IsApproved;
};

class Ledger {
public:
  Ledger(const RunRequest &Request, Remit &Limits, const PatchSet &Patches,
         Snapshots &Files)
      : Request(Request), Limits(Limits), Patches(Patches), Files(Files) {}

  /// Takes all that the rules find in the current text.
  void update(std::vector<Finding> Findings);

  /// Those that were not filtered out, by place.
  std::vector<LedgerEntry *> entries();
  /// Missing checks on calls that fixes inserted, in the current text. They are
  /// part of those fixes, and never reported.
  const std::vector<Finding> &followUps() const { return FollowUps; }
  bool isApplied(const LedgerEntry &Entry) const;
  /// The edits of its current repair, which it must have.
  std::vector<Edit> editsInOriginal(const LedgerEntry &Entry) const;

  std::vector<ReportedFinding> report();

private:
  /// File, offset, rule, and the other file that its fix edits, if any.
  using Key = std::tuple<std::string, unsigned, std::string, std::string>;
  static Key keyOf(const Finding &InOriginal);
  Key identify(const Finding &Found) const;

  bool isOnInsertedCall(const Finding &Found) const;
  void vet(Finding &Found);
  Finding toOriginal(Finding Found) const;
  void filter(std::vector<Finding> New);

  const RunRequest &Request;
  Remit &Limits;
  const PatchSet &Patches;
  Snapshots &Files;
  std::map<Key, LedgerEntry> Entries;
  std::vector<Finding> FollowUps;
};

} // namespace cudafix

#endif
