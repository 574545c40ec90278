#include "Index/Linkage.h"
#include "Core/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <set>

namespace cudafix {
namespace {

bool isImport(const Function &Each) {
  return !Each.Body && !Each.Library && !Each.Key.empty();
}

bool isExport(const Function &Each) { return Each.Body && !Each.Key.empty(); }

/// Higher for a file that is likelier to be linked with User.
size_t affinity(const UnitSummary &User, const UnitSummary &Provider) {
  if (!User.Target.empty() && User.Target == Provider.Target)
    return SIZE_MAX;
  namespace path = llvm::sys::path;
  auto Start = path::begin(User.File);
  return std::distance(Start, std::mismatch(Start, path::end(User.File),
                                            path::begin(Provider.File),
                                            path::end(Provider.File))
                                  .first);
}

/// No linker vouches for a kernel's name, and many programs use the same one.
bool isBeside(const UnitSummary &Provider, const UnitSummary &User) {
  return isWithin(Provider.File, llvm::sys::path::parent_path(User.File));
}

class Linker {
public:
  explicit Linker(llvm::ArrayRef<const UnitSummary *> Units) : Units(Units) {
    for (auto [Index, Unit] : llvm::enumerate(Units)) {
      IsProgram.push_back(hasMain(Unit));
      if (IsProgram.back())
        continue;
      for (const Function &Each : Unit->Code->Functions)
        if (isExport(Each))
          Providers[Each.Key].push_back(Index);
    }
  }

  bool isProgram(size_t Index) const { return IsProgram[Index]; }

  /// Start and the files that it needs, directly or not.
  std::vector<size_t> closure(size_t Start) const {
    llvm::SetVector<size_t> Group;
    llvm::StringSet<> Defined;
    auto Add = [&](size_t Index) {
      Group.insert(Index);
      for (const Function &Each : Units[Index]->Code->Functions)
        if (isExport(Each))
          Defined.insert(Each.Key);
    };
    Add(Start);
    for (size_t Next = 0; Next < Group.size(); ++Next)
      for (const Function &Each : Units[Group[Next]]->Code->Functions)
        if (isImport(Each) && !Defined.contains(Each.Key))
          if (auto Found = provider(Each.Key, *Units[Start]);
              Found && (!Each.LoadedByName ||
                        isBeside(*Units[*Found], *Units[Group[Next]])))
            Add(*Found);
    return {Group.begin(), Group.end()};
  }

private:
  /// Nothing when two different files are equally likely.
  std::optional<size_t> provider(llvm::StringRef Key,
                                 const UnitSummary &User) const {
    auto Entry = Providers.find(Key);
    if (Entry == Providers.end())
      return std::nullopt;
    auto Score = [&](size_t Index) { return affinity(User, *Units[Index]); };
    size_t Best = *llvm::max_element(
        Entry->second, [&](size_t A, size_t B) { return Score(A) < Score(B); });
    for (size_t Rival : Entry->second)
      if (Score(Rival) == Score(Best) &&
          Units[Rival]->File != Units[Best]->File)
        return std::nullopt;
    return Best;
  }

  llvm::ArrayRef<const UnitSummary *> Units;
  std::vector<bool> IsProgram;
  llvm::StringMap<std::vector<size_t>> Providers;
};

} // namespace

bool hasMain(const UnitSummary *Unit) {
  return llvm::any_of(Unit->Code->Functions, [](const Function &Each) {
    return Each.Body && Each.Key == "main";
  });
}

std::vector<std::vector<size_t>>
groupIntoPrograms(llvm::ArrayRef<const UnitSummary *> Units) {
  Linker Link(Units);
  std::vector<std::vector<size_t>> Groups;
  std::vector<bool> Covered(Units.size());
  auto AddGroup = [&](size_t Start) {
    for (size_t Member : Groups.emplace_back(Link.closure(Start)))
      Covered[Member] = true;
  };
  for (size_t Index = 0; Index < Units.size(); ++Index)
    if (Link.isProgram(Index))
      AddGroup(Index);

  // Among library files, callers go first so that they take in their callees.
  std::vector<std::pair<size_t, size_t>> Libraries;
  for (size_t Index = 0; Index < Units.size(); ++Index)
    if (!Covered[Index])
      Libraries.emplace_back(Link.closure(Index).size(), Index);
  llvm::sort(Libraries, std::greater());
  for (auto [Size, Index] : Libraries)
    if (!Covered[Index])
      AddGroup(Index);
  return Groups;
}

std::vector<std::string> openNames(llvm::ArrayRef<const UnitSummary *> Units) {
  llvm::StringSet<> Defined;
  for (const UnitSummary *Unit : Units)
    for (const Function &Each : Unit->Code->Functions)
      if (isExport(Each))
        Defined.insert(Each.Key);

  bool LacksMain = llvm::none_of(Units, hasMain);
  std::set<std::string> Names;
  for (const UnitSummary *Unit : Units)
    for (const Function &Each : Unit->Code->Functions) {
      bool Lacked = isImport(Each) && !Defined.contains(Each.Key);
      bool Offered =
          LacksMain && isExport(Each) && Each.Where.File == Unit->File;
      if ((Lacked || Offered) && !Each.Name.starts_with("operator"))
        Names.insert(Each.Name.ltrim('~').str());
    }
  return {Names.begin(), Names.end()};
}

} // namespace cudafix
