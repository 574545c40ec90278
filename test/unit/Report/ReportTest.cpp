#include "Report/Report.h"
#include "Report/Sarif.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <gtest/gtest.h>

using namespace cudafix;

#define EXPECT_HOLDS(Whole, Part)                                              \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, Part, Whole)
#define EXPECT_LACKS(Whole, Part)                                              \
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, Part, Whole)

namespace {

void printPlainSarif(const Report &Run, llvm::raw_ostream &OS) {
  printSarif(Run, "1.0", [](const Fix &Repair) { return Repair.Edits; }, OS);
}

class ReportTest : public testing::Test {
protected:
  void SetUp() override {
    int Descriptor = 0;
    ASSERT_FALSE(
        llvm::sys::fs::createTemporaryFile("a,b", "cu", Descriptor, Path));
    llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Source;
    Remover.setFile(Path);
  }

  Span spanOf(llvm::StringRef Word) const {
    unsigned Begin = Source.find(Word);
    return {Path.str().str(), Begin, unsigned(Begin + Word.size())};
  }

  ReportedFinding &add(llvm::StringRef Rule, llvm::StringRef Word) {
    return Result.Findings.emplace_back(
        ReportedFinding{{Rule.str(), spanOf(Word), "about " + Word.str()}});
  }

  std::string print(void (*Printer)(const Report &, llvm::raw_ostream &),
                    bool Written = false) {
    Sources Text(Files, llvm::sys::path::parent_path(Path));
    RuleInfo Check{.Name = "check", .IsErrorCheck = true};
    const RuleInfo *Rules[] = {&Check};
    std::string Printed;
    llvm::raw_string_ostream OS(Printed);
    Printer({Result, Text, Rules, Written, /*Diffed=*/false, Verbose}, OS);
    return Printed;
  }

  const llvm::StringRef Source =
      "\xEF\xBB\xBF"
      "first();\r\n\t/* caf\xE9 \x1B */ grab(size);\r\nlast();";
  llvm::SmallString<128> Path;
  llvm::FileRemover Remover;
  Snapshots Files;
  Outcome Result;
  bool Verbose = false;
};

TEST_F(ReportTest, ShowsThePlaceTheEvidenceAndTheRepair) {
  Finding &Found = add("fault", "size").Found;
  Found.Notes = {{spanOf("first"), "because"}};
  Found.Repair =
      Fix{Safety::Unsafe, "scale it", {{spanOf("size"), "size * 4"}}};
  std::string Text = print(printFindings);
  EXPECT_HOLDS(Text, ".cu:2:20: warning: about size [fault]\n"
                     "    2 |     /* caf\uFFFD ? */ grab(size);\n"
                     "      |                       ^~~~\n");
  EXPECT_HOLDS(Text, ".cu:1:1: note: because\n    1 | first();\n");
  EXPECT_HOLDS(Text, "  unsafe fix: scale it\n"
                     "    2 -     /* caf\uFFFD ? */ grab(size);\n"
                     "      +     /* caf\uFFFD ? */ grab(size * 4);\n");
  EXPECT_HOLDS(print(printSummary), "1 more can be fixed with --unsafe-fixes.");
}

TEST_F(ReportTest, AnAddedLineIsShownBesideItsNeighbour) {
  Span End = spanOf("\r");
  End.End = End.Begin;
  add("check", "first").Found.Repair =
      Fix{Safety::Safe, "add", {{End, "\nadded();"}}};
  EXPECT_HOLDS(print(printFindings),
               "  fix: add\n    1 | first();\n      + added();\n\n");
}

TEST_F(ReportTest, ManyErrorChecksDoNotBuryAFault) {
  for (int Count = 0; Count < 30; ++Count)
    add("check", "first").Applied = true;
  add("check", "grab").Found.Declined = "it may fail";
  add("fault", "last");
  std::string Text = print(printFindings, /*Written=*/true);
  EXPECT_LT(Text.find("about last"), Text.find("about grab"));
  EXPECT_HOLDS(Text, "about grab [check]\n  no fix: it may fail\n");
  EXPECT_HOLDS(Text, "Not listed: 30 added error checks");
  EXPECT_LACKS(Text, "about first");
  EXPECT_HOLDS(print(printFindings), "Above these error checks: 1 fault.");
  EXPECT_HOLDS(print(printSummary, /*Written=*/true),
               "fault                       1        0       0         1\n"
               "check                      31       30       0         1\n");
}

TEST_F(ReportTest, JsonIsValidWhateverTheBytes) {
  add("fault", "caf\xE9");
  Result.Errors = {"\"\xFF\n"};
  auto Parsed = llvm::json::parse(print(printJson));
  ASSERT_EQ(toString(Parsed.takeError()), "");
  EXPECT_EQ(Parsed->getAsObject()->getArray("errors")->front(), "\"\uFFFD\n");
}

TEST_F(ReportTest, TheSummarySaysHowMuchWasFollowed) {
  EXPECT_LACKS(print(printSummary), "followed");
  Result.Covered.Kernels = {{spanOf("first"), true}};
  EXPECT_HOLDS(
      print(printSummary),
      "Fully followed 1 of 1 kernel and 0 of 0 launches, with no give-ups.\n");

  Result.Covered.Launches = {{spanOf("grab"), true}, {spanOf("last"), false}};
  Result.Covered.GiveUps = {{spanOf("last"), "too deep"}};
  EXPECT_HOLDS(print(printSummary),
               "1 of 2 launches, with 1 give-up (--verbose says where).\n");
  EXPECT_LACKS(print(printSummary), "too deep");
  Verbose = true;
  EXPECT_HOLDS(print(printSummary), ".cu:3:1: gave up: too deep\n");
  EXPECT_HOLDS(print(printSummary), "with 1 give-up.\n");
}

TEST_F(ReportTest, JsonListsTheGiveUps) {
  Result.Covered = {{},
                    {{spanOf("grab"), true}, {spanOf("last"), false}},
                    {{spanOf("last"), "too deep"}}};
  auto Parsed = llvm::cantFail(llvm::json::parse(print(printJson)));
  using llvm::json::Object;
  Object Listed{{"file", llvm::sys::path::filename(Path)},
                {"line", 3},
                {"column", 1},
                {"reason", "too deep"}};
  EXPECT_EQ(*Parsed.getAsObject()->getObject("analysis"),
            (Object{{"kernels", Object{{"total", 0}, {"followed", 0}}},
                    {"launches", Object{{"total", 2}, {"followed", 1}}},
                    {"give_ups", llvm::json::Array{std::move(Listed)}}}));
}

TEST_F(ReportTest, AnnotationsKeepUsersTextAsText) {
  add("fault", "last").Found.Message = "100%\n::error::x";
  std::string Text = print(printAnnotations);
  EXPECT_HOLDS(Text, "::warning file=a%2Cb-");
  EXPECT_HOLDS(Text,
               ",line=3,col=1,title=cudafix fault::100%25%0A::error::x\n");
}

TEST_F(ReportTest, SarifDoublesBracesInMessagesButNotInCode) {
  Finding &Found = add("fault", "size").Found;
  Found.Message = "dim3{0} is empty";
  Found.Repair = Fix{Safety::Safe, "fill it", {{spanOf("size"), "dim3{1}"}}};
  std::string Log = print(printPlainSarif);
  EXPECT_HOLDS(Log, R"("text": "dim3{{0}} is empty")");
  EXPECT_HOLDS(Log, R"("text": "dim3{1}")");
}

TEST_F(ReportTest, SarifLeavesOutAFixThatItCannotSpell) {
  add("fault", "size").Found.Repair =
      Fix{Safety::Safe, "move it", {{spanOf("size"), "sizeof \"caf\xE9\""}}};
  std::string Log = print(printPlainSarif);
  EXPECT_HOLDS(Log, "about size");
  EXPECT_LACKS(Log, "artifactChanges");
}

TEST_F(ReportTest, SarifDoesNotCallAFailedRunClean) {
  EXPECT_HOLDS(print(printPlainSarif), R"("results": [])");
  Result.Errors = {"no toolkit"};
  EXPECT_LACKS(print(printPlainSarif), R"("results")");
}

TEST_F(ReportTest, AVerdictComesWithItsEvidenceAndGpu) {
  Result.Verified = {Verdict::Exposed,
                     "Some GPU",
                     {"built twice"},
                     {{"./app", Verdict::Exposed, {"said:\nout of memory"}}}};
  EXPECT_HOLDS(print(printSummary), "Verification: exposed on Some GPU\n"
                                    "  - built twice\n"
                                    "  ./app: exposed\n"
                                    "    - said:\n"
                                    "      out of memory\n");
  auto Parsed = llvm::cantFail(llvm::json::parse(print(printJson)));
  EXPECT_EQ(*Parsed.getAsObject()->get("verification"),
            llvm::cantFail(llvm::json::parse(R"({
    "verdict": "exposed", "gpu": "Some GPU", "evidence": ["built twice"],
    "programs": [{"name": "./app", "verdict": "exposed",
                  "evidence": ["said:\nout of memory"]}]})")));
}

} // namespace
