#include "Driver/Agreement.h"
#include "Driver/FixOrder.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace cudafix {
namespace {

bool bringsOwnHelper(const Finding *Found) {
  return llvm::any_of(Found->Repair->Needs,
                      [](const Need &Wanted) { return !Wanted.Code.empty(); });
}

bool agreeInCommonFiles(const Fix &One, const Fix &Other) {
  auto Covers = [](const Fix &Whole, const Fix &Part) {
    return llvm::all_of(Part.Edits, [&](const Edit &Change) {
      return llvm::is_contained(Whole.Edits, Change) ||
             llvm::none_of(Whole.Edits, [&](const Edit &Each) {
               return Each.Range.File == Change.Range.File;
             });
    });
  };
  return Covers(One, Other) && Covers(Other, One);
}

Finding agree(const std::vector<const Finding *> &Views) {
  auto Declined =
      llvm::find_if(Views, [](const Finding *View) { return !View->Repair; });
  if (Declined != Views.end())
    return **Declined;

  // Checks differ when only some includers have a macro of the project's. One
  // that brings its own is right for all.
  auto Independent = llvm::find_if(Views, bringsOwnHelper);
  // Where one includer needs a check that only warns, the others can bear it.
  if (auto Mild = llvm::find_if(Views,
                                [](const Finding *View) {
                                  return bringsOwnHelper(View) &&
                                         !View->Notes.empty();
                                });
      Mild != Views.end())
    Independent = Mild;
  if (Independent != Views.end() &&
      stageOf((*Independent)->Rule) == Stage::ErrorCheck)
    return **Independent;

  Finding Agreed = *Views.front();
  for (const Finding *View : llvm::drop_begin(Views)) {
    // A port of a header takes along each includer's own uses of it.
    if (Agreed.Rule == "removed-api" &&
        agreeInCommonFiles(*View->Repair, *Agreed.Repair)) {
      for (const Edit &Change : View->Repair->Edits)
        if (!llvm::is_contained(Agreed.Repair->Edits, Change))
          Agreed.Repair->Edits.push_back(Change);
    } else if (View->Repair->Edits != Agreed.Repair->Edits) {
      Agreed.Repair.reset();
      Agreed.Declined = "the files or configurations that compile this code "
                        "need different repairs";
      break;
    }
    Agreed.Repair->Level = std::max(Agreed.Repair->Level, View->Repair->Level);
    for (const Need &Wanted : View->Repair->Needs)
      if (!llvm::is_contained(Agreed.Repair->Needs, Wanted))
        Agreed.Repair->Needs.push_back(Wanted);
  }
  return Agreed;
}

} // namespace

std::string repairedElsewhere(const Finding &Found) {
  if (!Found.Repair || Found.Repair->Edits.empty() ||
      llvm::any_of(Found.Repair->Edits, [&](const Edit &Change) {
        return Change.Range.File == Found.Where.File;
      }))
    return {};
  return Found.Repair->Edits.front().Range.File;
}

std::vector<Finding> reconcile(const std::vector<Occurrence> &Occurrences) {
  struct Place {
    std::vector<const Finding *> Views;
    bool IsNamed = false;
  };
  std::map<std::tuple<Span, std::string, std::string>, Place> Places;
  for (const auto &[Found, IsFromNamed] : Occurrences) {
    Place &Same =
        Places[{Found->Where, Found->Rule, repairedElsewhere(*Found)}];
    Same.Views.push_back(Found);
    Same.IsNamed |= IsFromNamed;
  }
  std::vector<Finding> Findings;
  for (const Place &Same : llvm::make_second_range(Places))
    if (Same.IsNamed)
      Findings.push_back(agree(Same.Views));
  return Findings;
}

} // namespace cudafix
