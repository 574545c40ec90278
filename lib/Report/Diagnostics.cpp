// Findings in the shape of a compiler's diagnostics.
#include "Report/Excerpt.h"
#include "Report/Report.h"
#include "Report/Style.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

/// More error checks than this would scroll the real faults away.
constexpr size_t MaxErrorChecksInFull = 10;
constexpr size_t MaxPreviewedPlaces = 3;

void printPlace(const Span &Where, Sources &Text, llvm::raw_ostream &OS) {
  if (Where.File.empty())
    return;
  Position At = Text.position(Where);
  OS << styled(Style::Strong,
               llvm::formatv("{0}:{1}:{2}: ", Text.path(Where.File), At.Line,
                             At.Column));
}

void printHeadline(const Finding &Found, Sources &Text, llvm::raw_ostream &OS) {
  printPlace(Found.Where, Text, OS);
  OS << styled(Style::Warning, "warning: ")
     << styled(Style::Strong, Found.Message) << " [" << Found.Rule << "]\n";
}

void printEvidence(const Finding &Found, Sources &Text, llvm::raw_ostream &OS) {
  printExcerpt(Found.Where, Text, OS);
  for (const Note &Each : Found.Notes) {
    printPlace(Each.Where, Text, OS);
    OS << styled(Style::Note, "note: ") << printable(Each.Message) << '\n';
    if (Each.Where != Found.Where)
      printExcerpt(Each.Where, Text, OS);
  }
}

void printRepair(const ReportedFinding &Each, bool Written,
                 llvm::raw_ostream &OS) {
  const Finding &Found = Each.Found;
  if (Found.Repair) {
    bool Unsafe = Found.Repair->Level == Safety::Unsafe;
    OS << "  "
       << (Each.Applied && Written ? styled(Style::Good, "fixed: ")
           : Unsafe                ? styled(Style::Warning, "unsafe fix: ")
                                   : styled(Style::Good, "fix: "))
       << printable(Found.Repair->Summary) << '\n';
  }
  if (!Each.Applied && !Found.Declined.empty())
    OS << "  "
       << styled(Style::Note, Found.Repair ? "not applied: " : "no fix: ")
       << printable(Found.Declined) << '\n';
}

void printInFull(const ReportedFinding &Each, const Report &Run,
                 llvm::raw_ostream &OS) {
  const Finding &Found = Each.Found;
  printHeadline(Found, Run.Text, OS);
  printEvidence(Found, Run.Text, OS);
  printRepair(Each, Run.Written, OS);
  if (Found.Repair && !(Run.Diffed && Each.Applied))
    printPreview(*Found.Repair, Found.Where.File, MaxPreviewedPlaces, Run.Text,
                 OS);
  OS << '\n';
}

/// A line for each check that the user still has to act on.
void printAbridged(llvm::ArrayRef<const ReportedFinding *> Checks,
                   const Report &Run, llvm::raw_ostream &OS) {
  size_t Done = 0;
  for (const ReportedFinding *Each : Checks) {
    if (Each->Applied && (Run.Written || Run.Diffed)) {
      ++Done;
      continue;
    }
    printHeadline(Each->Found, Run.Text, OS);
    if (!Each->Found.Declined.empty())
      printRepair(*Each, Run.Written, OS);
  }
  if (Done)
    OS << "Not listed: " << counted(Done, "added error check")
       << " (--verbose lists them).\n";
  size_t Faults = Run.Result.Findings.size() - Checks.size();
  if (Faults && Checks.size() - Done > MaxErrorChecksInFull)
    OS << styled(Style::Strong,
                 "Above these error checks: " + counted(Faults, "fault") + ".")
       << " --ignore unchecked-call,unchecked-launch shows faults alone.\n";
  OS << '\n';
}

} // namespace

void printFindings(const Report &Run, llvm::raw_ostream &OS) {
  std::vector<const ReportedFinding *> Ordered = Run.byImportance();
  size_t Checks = llvm::count_if(Ordered, [&](const ReportedFinding *Each) {
    return Run.isErrorCheck(Each->Found.Rule);
  });
  size_t Abridged = Run.Verbose || Checks <= MaxErrorChecksInFull ? 0 : Checks;
  for (const auto *Each : llvm::ArrayRef(Ordered).drop_back(Abridged))
    printInFull(*Each, Run, OS);
  if (Abridged)
    printAbridged(llvm::ArrayRef(Ordered).take_back(Abridged), Run, OS);
}

void printGiveUps(const Report &Run, llvm::raw_ostream &OS) {
  const std::vector<GiveUp> &GiveUps = Run.Result.Covered.GiveUps;
  for (const auto &[Where, Reason] : GiveUps) {
    printPlace(Where, Run.Text, OS);
    OS << styled(Style::Note, "gave up: ") << printable(Reason) << '\n';
  }
  if (!GiveUps.empty())
    OS << '\n';
}

void printProposal(const Finding &Found, Sources &Text, llvm::raw_ostream &OS) {
  printHeadline(Found, Text, OS);
  printEvidence(Found, Text, OS);
  printRepair({Found, false}, false, OS);
  if (Found.Repair)
    printPreview(*Found.Repair, Found.Where.File, Found.Repair->Edits.size(),
                 Text, OS);
}

void printError(const llvm::Twine &Message, llvm::raw_ostream &OS) {
  OS << styled(Style::Strong, "cudafix: ") << styled(Style::Error, "error: ")
     << printable(llvm::StringRef(Message.str()).rtrim()) << '\n';
}

} // namespace cudafix
