#include "Verify/OverallVerdict.h"
#include "Core/Paths.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudafix::verifier {
namespace {

/// The worst verdict. A file with nothing to run does not hide those that ran.
Verdict overall(ArrayRef<ProgramVerdict> Programs) {
  std::optional<Verdict> Worst;
  for (const ProgramVerdict &Each : Programs)
    if (Each.Result != Verdict::CompiledOnly)
      Worst = std::max(Worst.value_or(Each.Result), Each.Result);
  return Worst.value_or(Verdict::CompiledOnly);
}

std::string listed(const std::set<std::string> &Files) {
  constexpr size_t Shown = 10;
  auto Names = to_vector(map_range(Files, shortPath));
  std::string Text = join(ArrayRef(Names).take_front(Shown), ", ");
  if (Names.size() > Shown)
    Text += " and " + std::to_string(Names.size() - Shown) + " more";
  return Text;
}

/// Says how far each changed file got, and doubts a verdict that misses one.
void addCoverage(const VerifySession &Session, ArrayRef<RecipeResult> Examined,
                 const Version &Final, Verification &Summary) {
  std::set<std::string> Changed, Compiled, Ran, Outputs;
  set_union(Changed, make_first_range(Final.changed()));
  for (const RecipeResult &Each : Examined) {
    set_union(Compiled, Each.Compiled);
    set_union(Ran, Each.Ran);
    set_union(Outputs, Each.Outputs);
  }
  auto Say = [&](StringRef Lead, const std::set<std::string> &Files) {
    if (!Files.empty())
      Summary.Evidence.push_back(Lead.str() + listed(Files));
    return !Files.empty();
  };
  Say("the build holds the rewritten text of ",
      set_intersection(Changed, Compiled));
  bool Doubt = Say("no build took the rewritten text of ",
                   set_difference(Changed, Compiled));
  if (!Ran.empty()) {
    Say("compiled but not run: ",
        set_difference(set_intersection(Changed, Compiled), Ran));
    std::set<std::string> Expected;
    set_union(Expected, Session.Request.Options.OutputFiles);
    Doubt |= Say("no run wrote ", set_difference(Expected, Outputs));
  }
  if (Doubt && (Summary.Result < Verdict::Inconclusive))
    Summary.Result = Verdict::Inconclusive;
  if (!Session.Machine.canRun())
    Summary.Evidence.push_back("nothing was run: " + Session.Machine.Obstacle);
  else if (Ran.empty() && Summary.Result == Verdict::CompiledOnly)
    Summary.Evidence.emplace_back(
        "none of it was run: name a command that runs it with --run");
}

} // namespace

VerifyResult summarise(const VerifySession &Session,
                       ArrayRef<RecipeResult> Examined, const Version &Final) {
  VerifyResult Result;
  Verification &Summary = Result.Summary;
  FixSet BackedOut;
  for (const RecipeResult &Each : Examined) {
    append_range(Summary.Programs, Each.Verdicts);
    append_range(Summary.Evidence, Each.Notes);
    for (const Culprit &Blamed : Each.Culprits)
      if (BackedOut.insert(Blamed.Fix).second)
        Result.Culprits.push_back(Blamed);
    for (const Finding &Failure : Each.Diagnoses)
      if (none_of(Result.Diagnoses,
                  [&](const Finding &F) { return F.Where == Failure.Where; }))
        Result.Diagnoses.push_back(Failure);
  }
  Summary.Gpu = Session.Machine.Gpu;
  Summary.Result = overall(Summary.Programs);
  addCoverage(Session, Examined, Final, Summary);
  return Result;
}

} // namespace cudafix::verifier
