#include "Report/Report.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

bool Report::isErrorCheck(llvm::StringRef Rule) const {
  return llvm::any_of(Rules, [&](const RuleInfo *Info) {
    return Info->Name == Rule && Info->IsErrorCheck;
  });
}

std::vector<const ReportedFinding *> Report::byImportance() const {
  std::vector<const ReportedFinding *> Ordered;
  for (bool Checks : {false, true})
    for (const ReportedFinding &Each : Result.Findings)
      if (isErrorCheck(Each.Found.Rule) == Checks)
        Ordered.push_back(&Each);
  return Ordered;
}

std::vector<std::string> Report::errors() const {
  std::vector<std::string> All;
  for (const FileOutcome &Each : Result.Files)
    if (Each.Status == FileStatus::Failed)
      All.push_back(Text.path(Each.File) + ": " + Each.Error);
  llvm::append_range(All, Result.Errors);
  return All;
}

size_t countFiles(const Outcome &Result, FileStatus Status) {
  return llvm::count_if(Result.Files, [&](const FileOutcome &Each) {
    return Each.Status == Status;
  });
}

bool didNothing(const Outcome &Result) {
  size_t Failed = countFiles(Result, FileStatus::Failed);
  return Failed == Result.Files.size() && (Failed || !Result.Errors.empty());
}

llvm::StringRef fixKind(const Finding &Found) {
  if (!Found.Repair)
    return "none";
  return Found.Repair->Level == Safety::Safe ? "safe" : "unsafe";
}

} // namespace cudafix
