#include "Driver/RunScope.h"
#include "Core/Paths.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {

RunScope::RunScope(const RunRequest &Request, const Plan &Project)
    : Request(Request), Project(Project),
      NamedPaths(Project.Scope.begin(), Project.Scope.end()) {}

RunScope::FileScope &RunScope::lookUp(const std::string &File) {
  auto [Entry, IsNew] = Known.try_emplace(File);
  FileScope &Found = Entry->second;
  if (!IsNew)
    return Found;
  if (!Request.SettingsFor)
    Found.Chosen.emplace();
  else if (llvm::Error Cause = Request.SettingsFor(File).moveInto(Found.Chosen))
    Found.ConfigurationError = toString(std::move(Cause));
  for (StringRef Path = File; !Path.empty(); Path = path::parent_path(Path))
    Found.IsNamed |= NamedPaths.contains(Path);
  Found.Foreign = Project.whyReadOnly(File);
  Found.IsWatched = NamedPaths.contains(File);
  return Found;
}

void RunScope::noteRead(const std::string &File, const std::string &Main) {
  FileScope &Found = lookUp(File);
  // Main may be there only because it includes a header that was named.
  bool IsWanted = Found.IsNamed || lookUp(Main).IsNamed;
  Found.IsWatched |= IsWanted && (File == Main || !Found.Foreign);
}

void RunScope::noteUnprovable(const std::string &File, const std::string &Why) {
  if (FileScope &Found = lookUp(File); Found.Unprovable.empty())
    Found.Unprovable = Why;
}

/// Those of the finding's file if it is watched, or else of a named file that
/// holds part of the evidence or of the repair.
const Settings *RunScope::settingsOf(const Finding &Found) {
  const FileScope &Own = lookUp(Found.Where.File);
  if (!Own.Chosen)
    return nullptr;
  if (Own.IsWatched)
    return &*Own.Chosen;
  std::vector<const Span *> Places;
  if (Found.Repair)
    for (const Edit &Change : Found.Repair->Edits)
      Places.push_back(&Change.Range);
  for (const Note &Evidence : Found.Notes)
    Places.push_back(&Evidence.Where);
  for (const Span *Place : Places) {
    if (Place->File.empty())
      continue;
    const FileScope &Other = lookUp(Place->File);
    if (Other.IsWatched && Other.IsNamed && Other.Chosen)
      return &*Other.Chosen;
  }
  return nullptr;
}

bool RunScope::covers(const Finding &Found) {
  const Settings *Chosen = settingsOf(Found);
  return Chosen && Chosen->enables(Found.Rule);
}

Coverage RunScope::reportedPart(Coverage Covered) {
  auto IsOutside = [&](const auto &Item) {
    if (Item.Where.File.empty())
      return true;
    const FileScope &Found = lookUp(Item.Where.File);
    return !Found.IsWatched || !Found.Chosen;
  };
  llvm::erase_if(Covered.Kernels, IsOutside);
  llvm::erase_if(Covered.Launches, IsOutside);
  // A give-up with no place concerns the whole program.
  llvm::erase_if(Covered.GiveUps, [&](const GiveUp &Each) {
    return !Each.Where.File.empty() && IsOutside(Each);
  });
  return Covered;
}

bool RunScope::wantsRepair(const Finding &Found) {
  const Settings *Chosen = settingsOf(Found);
  return Chosen && Found.Repair &&
         (Found.Repair->Level == Safety::Safe || Chosen->UnsafeFixes);
}

std::optional<std::string> RunScope::whyUneditable(const std::string &File,
                                                   bool NeedsProof) {
  const FileScope &Found = lookUp(File);
  if (Found.Foreign)
    return "but " + *Found.Foreign;
  if (!Found.Chosen)
    return "which the configuration excludes";
  if (!Found.IsNamed && !Request.EditsUnnamed)
    return "which was not named; name it too, or its folder";
  if (NeedsProof && !Found.Unprovable.empty())
    return "but " + Found.Unprovable;
  return std::nullopt;
}

std::optional<std::string> RunScope::whyForbidden(const Fix &Repair) {
  std::set<std::string> Paths;
  for (const Edit &Change : Repair.Edits)
    Paths.insert(Change.Range.File);
  for (const Need &Wanted : Repair.Needs)
    if (Wanted.Below.empty())
      Paths.insert(Wanted.File);
  for (const std::string &Path : Paths)
    if (std::optional<std::string> Why =
            whyUneditable(Path, /*NeedsProof=*/true))
      return "the fix must edit " + shortPath(Path) + ", " + *Why;
  return std::nullopt;
}

} // namespace cudafix
