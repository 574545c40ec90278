// The end of a run: the verdict, a table by rule, how much was followed, and
// what to do next.
#include "Report/Report.h"
#include "Report/Style.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

struct Tally {
  size_t Found = 0;
  /// Or fixable, where no fix was tried.
  size_t Fixed = 0;
  /// Have a fix that waits for --unsafe-fixes.
  size_t Unsafe = 0;

  void add(const ReportedFinding &Each) {
    ++Found;
    Fixed += Each.Applied;
    Unsafe += !Each.Applied && Each.Found.Declined.empty() &&
              fixKind(Each.Found) == "unsafe";
  }
  size_t declined() const { return Found - Fixed - Unsafe; }
};

Styled styledVerdict(Verdict Result) {
  return styled(Result <= Verdict::Repaired  ? Style::Good
                : Result >= Verdict::Exposed ? Style::Error
                                             : Style::Warning,
                verdictName(Result));
}

void printEvidence(llvm::ArrayRef<std::string> Evidence, unsigned Indent,
                   llvm::raw_ostream &OS) {
  for (llvm::StringRef Each : Evidence) {
    llvm::StringRef Bullet = "- ";
    for (llvm::StringRef Line : llvm::split(Each.rtrim(), '\n'))
      OS.indent(Indent) << std::exchange(Bullet, "  ") << printable(Line)
                        << '\n';
  }
}

void printVerdict(const Verification &Verified, llvm::raw_ostream &OS) {
  OS << "Verification: " << styledVerdict(Verified.Result);
  if (!Verified.Gpu.empty())
    OS << " on " << printable(Verified.Gpu);
  OS << '\n';
  printEvidence(Verified.Evidence, 2, OS);
  for (const ProgramVerdict &Program : Verified.Programs) {
    OS << "  " << printable(Program.Name) << ": "
       << styledVerdict(Program.Result) << '\n';
    printEvidence(Program.Evidence, 4, OS);
  }
  OS << '\n';
}

void printTable(const Report &Run, llvm::raw_ostream &OS) {
  // The key puts error checks last.
  std::map<std::pair<bool, llvm::StringRef>, Tally> ByRule;
  for (const ReportedFinding &Each : Run.Result.Findings)
    ByRule[{Run.isErrorCheck(Each.Found.Rule), Each.Found.Rule}].add(Each);
  const char *Row = "{0,-22}{1,7}{2,9}{3,8}{4,10}\n";
  OS << styled(Style::Strong, llvm::formatv(Row, "rule", "found",
                                            Run.Written ? "fixed" : "fixable",
                                            "unsafe", "declined"));
  for (const auto &[Key, Count] : ByRule)
    OS << llvm::formatv(Row, Key.second, Count.Found, Count.Fixed, Count.Unsafe,
                        Count.declined());
  OS << '\n';
}

std::string describeFindings(const Report &Run) {
  size_t Checks = llvm::count_if(Run.Result.Findings, [&](const auto &Each) {
    return Run.isErrorCheck(Each.Found.Rule);
  });
  std::vector<std::string> Kinds;
  if (size_t Faults = Run.Result.Findings.size() - Checks)
    Kinds.push_back(counted(Faults, "fault"));
  if (Checks)
    Kinds.push_back(counted(Checks, "missing error check"));
  return Kinds.empty() ? "No findings" : llvm::join(Kinds, " and ");
}

std::string describeFollowed(llvm::ArrayRef<FollowedSite> Sites,
                             llvm::StringRef One, llvm::StringRef Many) {
  return llvm::formatv("{0} of {1} {2}", countFollowed(Sites), Sites.size(),
                       Sites.size() == 1 ? One : Many);
}

void printCoverage(const Report &Run, llvm::raw_ostream &OS) {
  const auto &[Kernels, Launches, GiveUps] = Run.Result.Covered;
  OS << "Fully followed " << describeFollowed(Kernels, "kernel", "kernels")
     << " and " << describeFollowed(Launches, "launch", "launches") << ", with "
     << (GiveUps.empty() ? "no give-ups" : counted(GiveUps.size(), "give-up"));
  if (!GiveUps.empty() && !Run.Verbose)
    OS << " (--verbose says where)";
  OS << ".\n";
}

void printTotals(const Report &Run, llvm::raw_ostream &OS) {
  Tally Total;
  for (const ReportedFinding &Each : Run.Result.Findings)
    Total.add(Each);
  size_t Failed = countFiles(Run.Result, FileStatus::Failed);
  size_t Analysed = Run.Result.Files.size() - Failed;
  if (Analysed == 0 && Total.Found == 0)
    OS << "No file was analysed.";
  else
    OS << describeFindings(Run) << " in " << counted(Analysed, "file") << '.';
  if (Total.Found && Run.Written)
    OS << " Fixed " << Total.Fixed << "; "
       << counted(countFiles(Run.Result, FileStatus::Changed), "file")
       << " changed.";
  else if (Total.Found)
    OS << ' ' << Total.Fixed << " can be fixed; no source was changed.";
  if (Failed)
    OS << ' ' << styled(Style::Error, counted(Failed, "file") + " failed.");
  OS << '\n';
  if (Total.Unsafe)
    OS << Total.Unsafe << " more can be fixed with --unsafe-fixes.\n";
}

} // namespace

void printSummary(const Report &Run, llvm::raw_ostream &OS) {
  if (Run.Verbose)
    printGiveUps(Run, OS);
  if (!Run.Result.Learned.empty()) {
    OS << "Learned from the project:\n";
    printEvidence(Run.Result.Learned, 2, OS);
    OS << '\n';
  }
  if (Run.Result.Verified)
    printVerdict(*Run.Result.Verified, OS);
  if (Run.Result.Findings.size() > 1)
    printTable(Run, OS);
  if (!Run.Result.Covered.empty())
    printCoverage(Run, OS);
  printTotals(Run, OS);
}

} // namespace cudafix
