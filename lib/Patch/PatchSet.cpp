#include "Patch/PatchSet.h"
#include "Core/Text.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cudafix {

PatchSet::EditedFile::EditedFile(StringRef Original)
    : Original(Original), Versions(Original), Shown(Versions.render({})) {}

PatchSet::EditedFile &PatchSet::open(const std::string &Path) {
  return Edited.try_emplace(Path, llvm::cantFail(Files.original(Path)))
      .first->second;
}

std::optional<std::string> PatchSet::whyMalformed(const Fix &Repair) const {
  if (Repair.Edits.empty() || overlapsItself(Repair))
    return "its edits contradict each other";
  for (const auto &[Range, Text] : Repair.Edits) {
    auto File = Edited.find(Range.File);
    if (Current.Headers.contains(Range.File) ||
        (File != Edited.end() &&
         File->second.Shown.cutsPrologue(Range.Begin, Range.End)))
      return "it would edit the helper code that other fixes need";
    auto Old = llvm::expectedToOptional(Files.current(Range.File));
    if (!Old || Range.Begin > Range.End || Range.End > Old->size())
      return "an edit lies outside " + Range.File;
  }
  for (const Need &Wanted : Repair.Needs)
    if (llvm::errorToBool(Files.original(Wanted.File).takeError()))
      return "cannot read " + Wanted.File;
  return std::nullopt;
}

void PatchSet::recordNeeds(const Fix &Repair, FixId Id) {
  std::vector<Need> &Needs = Fixes[Id].Needs;
  // To a later round, a helper that is already there looks like the project's.
  for (const auto &[Range, Text] : Repair.Edits)
    for (const auto &[Name, Helper] : open(Range.File).HelpersByName)
      if (containsIdentifier(Text, Name) &&
          !llvm::is_contained(Repair.Needs, Helper))
        Needs.push_back(Helper);
  for (const Need &Wanted : Repair.Needs) {
    Code.learn(Wanted);
    EditedFile &File = open(Wanted.File);
    File.Uses.try_emplace(Id);
    if (!Wanted.Code.empty())
      File.HelpersByName.try_emplace(Wanted.Name, Wanted);
    Needs.push_back(Wanted);
  }
}

Weave::NewEdit PatchSet::recordEdit(const Edit &Change,
                                    std::vector<FixId> Owners) {
  const auto &[Path, Begin, End] = Change.Range;
  EditedFile &File = open(Path);
  Span Old = toOriginal(Change.Range);
  EditId Id = OwnersOfEdit.size();
  for (FixId Owner : Owners) {
    Fixes[Owner].Edits.push_back(Id);
    llvm::append_range(Fixes[Owner].BuildsOn,
                       File.Shown.editsAround(Begin, End));
    File.Uses[Owner].push_back(Old.Begin);
  }
  OwnersOfEdit.push_back(std::move(Owners));
  return {File.Shown.withoutPrologue(Begin),
          File.Shown.withoutPrologue(End),
          matchLineEndings(Change.Text, File.Shown.text(), Begin),
          {Old.Begin, Old.End, Id}};
}

std::vector<std::optional<FixId>>
PatchSet::add(llvm::ArrayRef<const Fix *> Repairs) {
  MergedFixes Merged = mergeFixes(Repairs);
  std::vector<std::optional<FixId>> Ids(Repairs.size());
  for (auto [Index, Repair] : llvm::enumerate(Repairs)) {
    if (!Merged.Taken[Index])
      continue;
    Ids[Index] = Fixes.size();
    Fixes.emplace_back();
    recordNeeds(*Repair, *Ids[Index]);
  }

  std::map<std::string, std::vector<Weave::NewEdit>> ByFile;
  for (const auto &[Change, Indices] : Merged.Edits) {
    std::vector<FixId> Owners;
    Owners.reserve(Indices.size());
    for (size_t Index : Indices)
      Owners.push_back(*Ids[Index]);
    ByFile[Change.Range.File].push_back(recordEdit(Change, std::move(Owners)));
  }
  Enabled.resize(Fixes.size(), true);
  Current.Fixes.resize(Fixes.size());
  Current.Edits.resize(OwnersOfEdit.size());
  for (const auto &[Path, Edits] : ByFile)
    open(Path).Versions.add(Edits, Current.Edits);
  return Ids;
}

PatchSet::Selection PatchSet::select(const llvm::BitVector &Chosen) const {
  Selection Result{
      llvm::BitVector(Fixes.size()), llvm::BitVector(OwnersOfEdit.size()), {}};
  bool UseHeaders = false;
  for (FixId Id : Chosen.set_bits()) {
    if (!llvm::all_of(Fixes[Id].BuildsOn,
                      [&](EditId Earlier) { return Result.Edits[Earlier]; }))
      continue;
    Result.Fixes.set(Id);
    for (EditId Own : Fixes[Id].Edits)
      Result.Edits.set(Own);
    for (const Need &Wanted : Fixes[Id].Needs) {
      UseHeaders |= Code.callsForHeader(Wanted);
      Result.Headers[Code.headerToExtend(Wanted)].insert(Wanted.Name);
    }
  }
  Result.Headers.erase("");
  if (!UseHeaders)
    Result.Headers.clear();
  return Result;
}

Rendering PatchSet::renderFile(const std::string &Path,
                               const Selection &Chosen) const {
  const EditedFile &File = Edited.at(Path);
  Rendering Result = File.Versions.render(Chosen.Edits);
  std::vector<const Need *> Needs;
  std::vector<unsigned> Uses;
  for (const auto &[Id, Offsets] : File.Uses) {
    if (!Chosen.Fixes[Id])
      continue;
    for (const Need &Wanted : Fixes[Id].Needs) {
      if (Wanted.File != Path)
        continue;
      Needs.push_back(&Wanted);
      llvm::append_range(Uses, Offsets);
    }
  }
  if (Needs.empty())
    return Result;
  auto [Offset, Text] =
      Code.prologueFor(Path, Needs, std::move(Uses), !Chosen.Headers.empty());
  Result.insertPrologue(Offset, Text);
  return Result;
}

Rendering PatchSet::renderHeader(const std::string &Path,
                                 const Selection &Chosen) const {
  StringRef Old = Code.oldText(Path).value_or("");
  auto End = static_cast<unsigned>(Old.size());
  Rendering Result;
  Result.append(Old, {0, End});
  Result.insertPrologue(End, Code.addition(Path, Chosen.Headers.at(Path)));
  return Result;
}

void PatchSet::publish() {
  Selection Previous = std::exchange(Current, select(Enabled));
  llvm::BitVector Toggled = Previous.Fixes;
  Toggled ^= Current.Fixes;
  bool HelpersMoved = Previous.Headers.empty() != Current.Headers.empty();

  for (auto &[Path, File] : Edited) {
    if (!HelpersMoved && llvm::none_of(llvm::make_first_range(File.Uses),
                                       [&](FixId Id) { return Toggled[Id]; }))
      continue;
    Rendering Before = std::exchange(File.Shown, renderFile(Path, Current));
    if (Before.text() == File.Shown.text())
      continue;
    if (File.Shown.text() == File.Original)
      Files.revert(Path);
    else
      Files.replace(Path, File.Shown.text());
  }
  for (const std::string &Path : llvm::make_first_range(Previous.Headers))
    if (!Current.Headers.contains(Path))
      Files.revert(Path);
  for (const auto &[Path, Names] : Current.Headers)
    if (Previous.Headers[Path] != Names)
      Files.replace(Path, renderHeader(Path, Current).text());
}

std::vector<FixId> PatchSet::fixesIn(const std::string &File) const {
  std::vector<FixId> Ids;
  if (auto Known = Edited.find(File); Known != Edited.end())
    for (FixId Id : llvm::make_first_range(Known->second.Uses))
      if (isInEffect(Id))
        Ids.push_back(Id);
  if (Current.Headers.contains(File))
    for (FixId Id : Current.Fixes.set_bits())
      if (llvm::any_of(Fixes[Id].Needs, [&](const Need &Wanted) {
            return Code.headerToExtend(Wanted) == File;
          }))
        Ids.push_back(Id);
  return Ids;
}

std::set<std::string> PatchSet::filesWithOnlyHelpers() const {
  std::set<std::string> Paths;
  for (const auto &[Path, File] : Edited)
    if (File.Shown.text() != File.Original &&
        llvm::all_of(File.Uses,
                     [](const auto &Use) { return Use.second.empty(); }))
      Paths.insert(Path);
  return Paths;
}

std::vector<FixId> PatchSet::authorsOf(const Span &Where) const {
  auto File = Edited.find(Where.File);
  if (File == Edited.end())
    return {};
  std::optional<EditId> Id = File->second.Shown.originOf(Where.Begin).AddedBy;
  return Id ? OwnersOfEdit[*Id] : std::vector<FixId>();
}

bool PatchSet::isHelperCode(const Span &Where) const {
  auto File = Edited.find(Where.File);
  return File == Edited.end()
             ? Current.Headers.contains(Where.File)
             : File->second.Shown.originOf(Where.Begin).IsPrologue;
}

Span PatchSet::toOriginal(const Span &Where) const {
  auto File = Edited.find(Where.File);
  if (File == Edited.end())
    return Where;
  unsigned Begin = File->second.Shown.originalBegin(Where.Begin);
  unsigned End = File->second.Shown.originalEnd(Where.End);
  return {Where.File, Begin, std::max(Begin, End)};
}

std::map<std::string, Rendering>
PatchSet::render(const llvm::BitVector &Chosen) const {
  Selection Selected = select(Chosen);
  std::map<std::string, Rendering> Result;
  for (const auto &[Path, File] : Edited)
    if (Rendering New = renderFile(Path, Selected); New.text() != File.Original)
      Result[Path] = std::move(New);
  for (const std::string &Path : llvm::make_first_range(Selected.Headers))
    Result[Path] = renderHeader(Path, Selected);
  return Result;
}

std::vector<Rewrite> PatchSet::rewrites() const {
  std::vector<Rewrite> Result;
  for (const std::string &Path : llvm::make_first_range(Current.Headers)) {
    std::optional<StringRef> Old = Code.oldText(Path);
    Result.push_back(
        {Path, !Old,
         renderHeader(Path, Current).netEdits(Path, Old ? Old->size() : 0)});
  }
  for (const auto &[Path, File] : Edited)
    if (File.Shown.text() != File.Original)
      Result.push_back(
          {Path, false, File.Shown.netEdits(Path, File.Original.size())});
  return Result;
}

} // namespace cudafix
