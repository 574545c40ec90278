// --format=json: one object, whose fields are a contract.
#include "llvm/Support/JSON.h"
#include "Report/Report.h"

namespace cudafix {
namespace {

using llvm::json::OStream;

llvm::StringRef statusName(FileStatus Status) {
  switch (Status) {
  case FileStatus::Analysed:
    return "analysed";
  case FileStatus::Changed:
    return "changed";
  case FileStatus::Failed:
    return "failed";
  }
  llvm_unreachable("every status has a name");
}

void writePlace(const Span &Where, Sources &Text, OStream &Json) {
  Position At = Text.position(Where);
  Json.attribute("file", validText(Text.path(Where.File)));
  Json.attribute("line", At.Line);
  Json.attribute("column", At.Column);
}

void writeFinding(const ReportedFinding &Each, const Report &Run,
                  OStream &Json) {
  const Finding &Found = Each.Found;
  Json.attribute("rule", Found.Rule);
  writePlace(Found.Where, Run.Text, Json);
  Json.attribute("message", validText(Found.Message));
  Json.attribute("fix", fixKind(Found));
  Json.attribute("applied", Each.Applied && Run.Written);
  if (Found.Repair)
    Json.attribute("repair", validText(Found.Repair->Summary));
  if (!Found.Declined.empty())
    Json.attribute("declined", validText(Found.Declined));
  Json.attributeArray("notes", [&] {
    for (const Note &Evidence : Found.Notes)
      Json.object([&] {
        if (!Evidence.Where.File.empty())
          writePlace(Evidence.Where, Run.Text, Json);
        Json.attribute("message", validText(Evidence.Message));
      });
  });
}

void writeFile(const FileOutcome &Each, const Report &Run, OStream &Json) {
  Json.attribute("file", validText(Run.Text.path(Each.File)));
  Json.attribute("status", statusName(Each.Status));
  if (!Each.Error.empty())
    Json.attribute("error", validText(Each.Error));
}

void writeTexts(llvm::StringRef Key, llvm::ArrayRef<std::string> Texts,
                OStream &Json) {
  Json.attributeArray(Key, [&] {
    for (const std::string &Each : Texts)
      Json.value(validText(Each));
  });
}

void writeVerification(const Verification &Verified, OStream &Json) {
  Json.attribute("verdict", verdictName(Verified.Result));
  if (!Verified.Gpu.empty())
    Json.attribute("gpu", validText(Verified.Gpu));
  writeTexts("evidence", Verified.Evidence, Json);
  Json.attributeArray("programs", [&] {
    for (const ProgramVerdict &Program : Verified.Programs)
      Json.object([&] {
        Json.attribute("name", validText(Program.Name));
        Json.attribute("verdict", verdictName(Program.Result));
        writeTexts("evidence", Program.Evidence, Json);
      });
  });
}

void writeSites(llvm::StringRef Key, llvm::ArrayRef<FollowedSite> Sites,
                OStream &Json) {
  Json.attributeObject(Key, [&] {
    Json.attribute("total", Sites.size());
    Json.attribute("followed", countFollowed(Sites));
  });
}

void writeCoverage(const Report &Run, OStream &Json) {
  const Coverage &Covered = Run.Result.Covered;
  writeSites("kernels", Covered.Kernels, Json);
  writeSites("launches", Covered.Launches, Json);
  Json.attributeArray("give_ups", [&] {
    for (const GiveUp &Each : Covered.GiveUps)
      Json.object([&] {
        if (!Each.Where.File.empty())
          writePlace(Each.Where, Run.Text, Json);
        Json.attribute("reason", validText(Each.Reason));
      });
  });
}

} // namespace

void printJson(const Report &Run, llvm::raw_ostream &OS) {
  OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attributeArray("findings", [&] {
      for (const ReportedFinding &Each : Run.Result.Findings)
        Json.object([&] { writeFinding(Each, Run, Json); });
    });
    Json.attributeArray("files", [&] {
      for (const FileOutcome &Each : Run.Result.Files)
        Json.object([&] { writeFile(Each, Run, Json); });
    });
    writeTexts("errors", Run.Result.Errors, Json);
    Json.attributeObject("analysis", [&] { writeCoverage(Run, Json); });
    if (const auto &Verified = Run.Result.Verified)
      Json.attributeObject("verification",
                           [&] { writeVerification(*Verified, Json); });
  });
  OS << '\n';
}

} // namespace cudafix
