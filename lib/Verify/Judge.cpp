#include "Verify/Judge.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudafix::verifier {
namespace {

std::string describeSuccess(const Observation &Seen) {
  std::vector<StringRef> Passed;
  for (const SanitizerResult &Check : Seen.Checks)
    if (Check.Concluded)
      Passed.push_back(Check.Tool);
  if (Passed.empty())
    return "exits 0";
  return "exits 0, with no error under " + join(Passed, ", ");
}

bool failsOnlySometimes(const Observation &Seen) {
  return !Seen.failedCheck() &&
         any_of(Seen.Runs, [](const Run &R) { return R.Ended.succeeded(); });
}

/// Only a sanitizer saw the old fault, and it could not look again.
bool lacksSecondLook(const Observation &Before, const Observation &After) {
  return !Before.failedRun() && Before.failedCheck() &&
         none_of(After.Checks, [&](const SanitizerResult &Check) {
           return Check.Concluded && Check.Tool == Before.failedCheck()->Tool;
         });
}

/// Whether none of the changed text ran; of any text, if there is no change.
bool ranNothingNew(const Trial &Rewritten) {
  std::set<std::string> Changed = Rewritten.Compiled;
  std::erase_if(Changed, [&](const std::string &File) {
    return !Rewritten.Text->changed().contains(File);
  });
  return set_is_subset(Changed.empty() ? Rewritten.Compiled : Changed,
                       Rewritten.Idle) &&
         !Rewritten.Idle.empty();
}

class Hearing {
public:
  Hearing(Witness Program, const FixSet &Fixes)
      : Program(Program), Fixes(Fixes), Before(Program.observe(Original)),
        After(Program.observe(Fixes)) {}

  ProgramVerdict conclude() {
    say((Fixes.empty() ? "with no fix, it " : "before: ") + describe(Original));
    if (!Fixes.empty())
      say("after: " + describe(Fixes));
    Verdict Result = Program.isClean(Fixes) ? weighSuccess() : weighFailure();
    for (const SanitizerResult &Check : After.Checks)
      if (!Check.Unchecked.empty() && (Check.Concluded || !After.failedRun()))
        say(Check.Concluded
                ? Check.Tool + " left unchecked " + Check.Unchecked
                : "not checked by " + Check.Tool + ": " + Check.Unchecked);
    return {Program.Lab.programs()[Program.Index].Name, Result,
            std::move(Evidence)};
  }

private:
  void say(std::string Sentence) { Evidence.push_back(std::move(Sentence)); }

  std::string describe(const FixSet &Some) const {
    return Program.isClean(Some) ? describeSuccess(Program.observe(Some))
                                 : describeFailure(Program, Some);
  }

  Verdict weighFailure() {
    const Trial &Rewritten = Program.Lab.build(Fixes);
    std::string Printed, Source;
    for (const Run &Each : After.Runs)
      Printed += Each.Ended.Err + Each.Ended.Out;
    for (const std::string &File : Rewritten.Compiled)
      Source += Rewritten.Text->text(File);
    if (auto Cause = Program.Lab.setting().Machine.blame(Printed, Source))
      say("the platform is at fault: " + *Cause);
    if (!Before.isClean())
      return Verdict::StillFailing;
    if (Program.checkReport(Fixes)) {
      say("a new check reports a failure that the original ignored");
      return Verdict::Exposed;
    }
    say("it fails only in some runs, so no one fix could be blamed");
    return Verdict::StillFailing;
  }

  Verdict weighSuccess() {
    if (ranNothingNew(Program.Lab.build(Fixes))) {
      say("it loaded nothing that was built from the rewritten text");
      return Verdict::CompiledOnly;
    }
    if (!Before.isClean())
      return weighRepair();
    if (Fixes.empty())
      return Verdict::Preserved;
    Comparison Outputs = Program.compare(Original, Fixes);
    say(Outputs.Detail);
    if (Outputs.Result == Likeness::Different)
      say("a repair changed the output; the old output may be the wrong one");
    if (Outputs.Result == Likeness::TimingsDiffer)
      say("if that is a timing, leave it out with --ignore-output");
    return Outputs.Result == Likeness::Same ? Verdict::Preserved
                                            : Verdict::Inconclusive;
  }

  Verdict weighRepair() {
    if (failsOnlySometimes(Before)) {
      say("the original fails only in some runs, so a clean one proves little");
      return Verdict::Inconclusive;
    }
    return lacksSecondLook(Before, After) ? Verdict::Inconclusive
                                          : Verdict::Repaired;
  }

  Witness Program;
  const FixSet &Fixes;
  const Observation &Before;
  const Observation &After;
  std::vector<std::string> Evidence;
};

} // namespace

std::string describeFailure(Witness Program, const FixSet &Fixes) {
  const Observation &Seen = Program.observe(Fixes);
  if (Seen.Runs.empty())
    return "does not build" + Program.Lab.build(Fixes).BuildErrors;
  const ProcessResult &Ended =
      (Seen.failedRun() ? *Seen.failedRun() : Seen.Runs.front()).Ended;
  std::string Text =
      Ended.succeeded() ? "exits 0"
      : Ended.How == Ending::TimedOut
          ? formatv("is stopped by the timeout of {0} s",
                    Program.Lab.setting().Request.Options.TimeoutSeconds)
                .str()
          : "ends with " + Ended.describeEnding();
  const SanitizerResult *Check = Seen.failedCheck();
  if (Check)
    Text += formatv(", with {0} error{1} under {2}", Check->ErrorCount,
                    Check->ErrorCount == 1 ? "" : "s", Check->Tool);
  if (std::optional<std::string> Report = Program.checkReport(Fixes))
    Text += "\n" + *Report;
  else if (!Ended.succeeded())
    Text += Program.Lab.tree().unshadow(lastWords(Ended));
  if (Check && !Check->Errors.empty())
    Text += "\n" + Check->Errors.front().describe();
  return Text;
}

ProgramVerdict judge(Witness Program, const FixSet &Fixes) {
  return Hearing(Program, Fixes).conclude();
}

} // namespace cudafix::verifier
