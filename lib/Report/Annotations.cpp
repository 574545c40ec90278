// --format=github: workflow commands that annotate a pull request.
#include "Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

/// Percent-encodes the characters that would end a field.
std::string escaped(llvm::StringRef Text, llvm::StringRef Special = "%\r\n") {
  std::string Result;
  for (char Each : validText(Text)) {
    if (Special.contains(Each))
      Result += "%" + llvm::utohexstr(Each, /*LowerCase=*/false, /*Width=*/2);
    else
      Result += Each;
  }
  return Result;
}

std::string property(llvm::StringRef Text) { return escaped(Text, "%\r\n:,"); }

std::string describe(const Finding &Found, Sources &Text) {
  std::string Body = Found.Message;
  for (const Note &Each : Found.Notes) {
    Body += '\n';
    if (!Each.Where.File.empty())
      Body += llvm::formatv("{0}:{1}: ", Text.path(Each.Where.File),
                            Text.position(Each.Where).Line);
    Body += Each.Message;
  }
  if (Found.Repair)
    Body += llvm::formatv("\nFix ({0}): {1}", fixKind(Found),
                          Found.Repair->Summary);
  else if (!Found.Declined.empty())
    Body += "\nNo fix: " + Found.Declined;
  return Body;
}

} // namespace

void printAnnotations(const Report &Run, llvm::raw_ostream &OS) {
  for (const FileOutcome &Each : Run.Result.Files)
    if (Each.Status == FileStatus::Failed)
      OS << "::error file=" << property(Run.Text.path(Each.File))
         << ",title=cudafix::" << escaped(Each.Error) << '\n';
  for (const std::string &Each : Run.Result.Errors)
    OS << "::error title=cudafix::" << escaped(Each) << '\n';
  // GitHub shows only a step's first annotations.
  for (const ReportedFinding *Each : Run.byImportance()) {
    const Finding &Found = Each->Found;
    Position At = Run.Text.position(Found.Where);
    OS << "::warning file=" << property(Run.Text.path(Found.Where.File))
       << ",line=" << At.Line << ",col=" << At.Column
       << ",title=" << property("cudafix " + Found.Rule)
       << "::" << escaped(describe(Found, Run.Text)) << '\n';
  }
}

} // namespace cudafix
