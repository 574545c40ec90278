// Decides where helper code, such as the check macro, lives: in the one file
// that needs it, or in the one header that files include by relative path.
#ifndef CUDAFIX_PATCH_HELPERS_H
#define CUDAFIX_PATCH_HELPERS_H

#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "Patch/Placement.h"
#include <functional>
#include <set>

namespace cudafix {

struct HelperPolicy {
  /// Headers from earlier runs are looked for up to here.
  std::string Root;
  /// Where a new header goes; empty if none may be made.
  std::string Folder;
  /// A file that keeps the helpers that it alone needs.
  std::string LoneFile;
  /// Files that the build may reach through a link, from another folder.
  std::set<std::string, std::less<>> Linked;
  /// The paths of the run as the user gave them. Links there add to Linked.
  std::vector<std::string> Named;
  /// If set, gives a text with its includes in the order of the project's
  /// style.
  std::function<std::string(llvm::StringRef File, llvm::StringRef Text)>
      SortIncludes;
};

class Helpers {
public:
  Helpers(Snapshots &Files, HelperPolicy Policy)
      : Files(Files), Policy(std::move(Policy)) {}

  /// Must see each need before the other members do.
  void learn(const Need &Wanted);

  /// Whether Wanted is a reason to put helpers in the header.
  bool callsForHeader(const Need &Wanted) const;
  /// The header that would have to gain Wanted's code; else empty.
  std::string headerToExtend(const Need &Wanted) const;
  /// The header's text on disk; nothing if it is new.
  std::optional<llvm::StringRef> oldText(const std::string &Header) const;
  /// What goes at its end for the helpers of these names.
  std::string addition(const std::string &Header,
                       const std::set<std::string> &Names) const;

  /// What one file must gain for its needs, and where.
  Insertion prologueFor(const std::string &File,
                        llvm::ArrayRef<const Need *> Needs,
                        std::vector<unsigned> Uses, bool UseHeader) const;

private:
  struct Home {
    std::string Header;
    /// An earlier run has put the helper there.
    bool HasIt = false;
  };

  void noteLinksTo(const std::string &File);
  Home findHome(const Need &Wanted) const;
  Insertion inStyle(const std::string &File, Insertion New) const;

  Snapshots &Files;
  HelperPolicy Policy;
  /// By needing file and helper name.
  std::map<std::pair<std::string, std::string>, Home> Homes;
  /// As first seen, though another run may create a header meanwhile.
  mutable std::map<std::string, std::optional<llvm::StringRef>> OldTexts;
  /// The first need of each name that a header is to gain.
  std::map<std::string, Need> Pending;
};

} // namespace cudafix

#endif
