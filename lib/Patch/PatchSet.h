// All the fixes of a run, from every round. Each can be switched off again, and
// what the fixes in effect need is worked out afresh for each rendering.
#ifndef CUDAFIX_PATCH_PATCHSET_H
#define CUDAFIX_PATCH_PATCHSET_H

#include "Core/Outcome.h"
#include "Patch/Helpers.h"
#include "Patch/Merge.h"
#include "Patch/Weave.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

/// Counts up from 0 in the order in which fixes were added.
using FixId = unsigned;

/// "The current text" is the one last published to the snapshots.
class PatchSet {
public:
  PatchSet(Snapshots &Files, HelperPolicy Policy)
      : Files(Files), Code(Files, std::move(Policy)) {}

  /// Why Repair's edits do not suit the current text; nothing if they do.
  std::optional<std::string> whyMalformed(const Fix &Repair) const;
  /// Adds and enables well-formed fixes to the current text. Gives no number
  /// to one that must wait for an earlier one (see mergeFixes).
  std::vector<std::optional<FixId>> add(llvm::ArrayRef<const Fix *> Repairs);
  void enable(FixId Id, bool Value) { Enabled[Id] = Value; }
  /// Brings the snapshots up to date.
  void publish();

  size_t size() const { return Fixes.size(); }
  /// As of the last publish: enabled, and so are the fixes that it builds on.
  bool isInEffect(FixId Id) const { return Current.Fixes[Id]; }
  auto editedFiles() const { return llvm::make_first_range(Edited); }
  /// The fixes in effect that change or create File.
  std::vector<FixId> fixesIn(const std::string &File) const;
  /// Those that no fix has ever edited, but that hold helpers for other files.
  std::set<std::string> filesWithOnlyHelpers() const;
  /// False if the fix only needs a helper there.
  bool hasEditsIn(FixId Id, const std::string &File) const {
    return !Edited.at(File).Uses.at(Id).empty();
  }
  /// The fixes that inserted the byte at Where.Begin of the current text.
  std::vector<FixId> authorsOf(const Span &Where) const;
  /// Whether Where lies in code that was added for the fixes' needs.
  bool isHelperCode(const Span &Where) const;
  /// From the current text to the original.
  Span toOriginal(const Span &Where) const;

  /// The files that differ from the original with just these fixes enabled.
  std::map<std::string, Rendering> render(const llvm::BitVector &Chosen) const;
  /// What the current text changes, by file.
  std::vector<Rewrite> rewrites() const;

private:
  struct AddedFix {
    std::vector<EditId> Edits;
    /// Earlier edits whose text it touches.
    std::vector<EditId> BuildsOn;
    std::vector<Need> Needs;
  };
  struct EditedFile {
    explicit EditedFile(llvm::StringRef Original);
    llvm::StringRef Original;
    Weave Versions;
    Rendering Shown;
    /// Each fix's edits here, as offsets into the original.
    std::map<FixId, std::vector<unsigned>> Uses;
    std::map<std::string, Need> HelpersByName;
  };
  /// All that follows from a choice of fixes.
  struct Selection {
    llvm::BitVector Fixes;
    llvm::BitVector Edits;
    /// The helpers that each header gains.
    std::map<std::string, std::set<std::string>> Headers;
  };

  EditedFile &open(const std::string &Path);
  void recordNeeds(const Fix &Repair, FixId Id);
  Weave::NewEdit recordEdit(const Edit &Change, std::vector<FixId> Owners);
  Selection select(const llvm::BitVector &Chosen) const;
  Rendering renderHeader(const std::string &Path,
                         const Selection &Chosen) const;
  Rendering renderFile(const std::string &Path, const Selection &Chosen) const;

  Snapshots &Files;
  Helpers Code;
  std::map<std::string, EditedFile> Edited;
  std::vector<AddedFix> Fixes;
  std::vector<std::vector<FixId>> OwnersOfEdit;
  llvm::BitVector Enabled;
  Selection Current;
};

} // namespace cudafix

#endif
