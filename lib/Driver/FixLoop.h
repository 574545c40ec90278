// Applies fixes in memory, parses the result and applies what that brings up,
// until nothing changes. Between calls, the current text always parses.
#ifndef CUDAFIX_DRIVER_FIXLOOP_H
#define CUDAFIX_DRIVER_FIXLOOP_H

#include "Driver/Blame.h"
#include "Driver/Ledger.h"
#include "Driver/Workspace.h"

namespace cudafix {

class FixLoop {
public:
  FixLoop(const RunRequest &Request, Remit &Limits, Workspace &Sources,
          PatchSet &Patches, Ledger &Findings)
      : Request(Request), Limits(Limits), Sources(Sources), Patches(Patches),
        Findings(Findings) {}

  void run();
  /// Takes fixes out of the final text, with those that arose from them.
  void backOut(llvm::ArrayRef<Blamed> Culprits);

private:
  struct AppliedFix {
    LedgerEntry *Entry;
    unsigned Round;
    /// In the original text, where other fixes do not move them.
    std::vector<Edit> Edits;
  };

  bool isDue(const LedgerEntry &Entry);
  bool readIncluders();
  bool backOutFailures();
  bool approve(LedgerEntry &Entry);
  std::vector<LedgerEntry *> chooseEntries();
  bool applyRound();
  void withdraw(const Blamed &Culprit);
  void mend(Unit &Broken);
  void reanalyse();
  void retraceAfter(unsigned Round);
  void prove();

  const RunRequest &Request;
  Remit &Limits;
  Workspace &Sources;
  PatchSet &Patches;
  Ledger &Findings;
  /// A follow-up's fix belongs to no entry.
  std::map<FixId, AppliedFix> Applied;
  /// The files in which a fix other than an error check has come or gone, since
  /// the last analysis and ever.
  std::set<std::string> Repaired, EverRepaired;
  unsigned Rounds = 0;
  /// The first round that lost a fix since the last proof.
  std::optional<unsigned> FirstUndone;
  /// How many rounds have put checks on the calls that a fix inserted.
  std::map<FixId, unsigned> FollowUpRounds;
  /// What the user said to each set of edits, which findings may share.
  std::map<std::vector<Edit>, bool> Answers;
};

} // namespace cudafix

#endif
