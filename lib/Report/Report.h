// Prints what a run found, for people and for other programs.
#ifndef CUDAFIX_REPORT_REPORT_H
#define CUDAFIX_REPORT_REPORT_H

#include "Core/Outcome.h"
#include "Core/RuleInfo.h"
#include "Report/Sources.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

struct Report {
  const Outcome &Result;
  Sources &Text;
  llvm::ArrayRef<const RuleInfo *> Rules;
  /// The applied repairs were written, not only computed.
  bool Written = false;
  /// A diff shows the repairs, so the findings need not.
  bool Diffed = false;
  /// No error check is abridged, and each give-up is listed.
  bool Verbose = false;

  bool isErrorCheck(llvm::StringRef Rule) const;
  /// Real faults first, then missing error checks.
  std::vector<const ReportedFinding *> byImportance() const;
  /// What could not be done, each led by its file if it has one.
  std::vector<std::string> errors() const;
};

size_t countFiles(const Outcome &Result, FileStatus Status);
/// The run failed, and analysed no file.
bool didNothing(const Outcome &Result);
/// "safe", "unsafe" or "none".
llvm::StringRef fixKind(const Finding &Found);

/// Findings like a compiler's. Colour follows OS.colors_enabled().
void printFindings(const Report &Run, llvm::raw_ostream &OS);
/// Each place where the analysis gave up, with its reason.
void printGiveUps(const Report &Run, llvm::raw_ostream &OS);
/// One finding with its notes and its repair as changed lines.
void printProposal(const Finding &Found, Sources &Text, llvm::raw_ostream &OS);
/// The verdict, a table by rule, and what is left to do.
void printSummary(const Report &Run, llvm::raw_ostream &OS);
void printError(const llvm::Twine &Message, llvm::raw_ostream &OS);
void printDiff(llvm::StringRef Diff, llvm::raw_ostream &OS);

void printJson(const Report &Run, llvm::raw_ostream &OS);
/// GitHub Actions' workflow commands.
void printAnnotations(const Report &Run, llvm::raw_ostream &OS);

} // namespace cudafix

#endif
