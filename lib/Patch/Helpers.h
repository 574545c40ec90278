// Decides where helper code, such as the check macro, lives: in the one file
// that needs it, or in a header that files include by relative path. Each
// helper has its own header, so that a file depends only on what it uses.
#ifndef CUDAFIX_PATCH_HELPERS_H
#define CUDAFIX_PATCH_HELPERS_H

#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "Patch/Placement.h"
#include <set>

namespace cudafix {

struct HelperPolicy {
  /// Headers from earlier runs are looked for up to here.
  std::string Root;
  /// Where new headers go; empty if none may be made.
  std::string Folder;
  /// Set if only one file is analysed. It keeps helpers that it alone needs.
  std::string LoneFile;
  /// Files that the build may reach through a link, from another folder.
  std::set<std::string, std::less<>> Linked;
  /// The paths of the run as the user gave them. Links there add to Linked.
  std::vector<std::string> Named;
};

class Helpers {
public:
  Helpers(Snapshots &Files, HelperPolicy Policy)
      : Files(Files), Policy(std::move(Policy)) {}

  /// Must see each need before the other members do.
  void learn(const Need &Wanted);

  /// Whether Wanted is a reason to put helpers in headers.
  bool callsForHeaders(const Need &Wanted) const;
  /// The header, not yet on disk, that would serve Wanted; else empty.
  std::string newHeaderFor(const Need &Wanted) const;
  const std::string &textOfNewHeader(const std::string &Path) const;
  /// What one file must gain for its needs.
  Prologue prologueFor(llvm::ArrayRef<const Need *> Needs,
                       bool UseNewHeaders) const;

private:
  void noteLinksTo(const std::string &File);
  std::string findEarlierHeader(const Need &Wanted) const;

  struct NewHeader {
    std::string Code;
    std::string Text;
  };

  Snapshots &Files;
  HelperPolicy Policy;
  std::map<std::string, NewHeader> NewHeaders;
  /// By needing file and helper name; empty where there is none.
  std::map<std::pair<std::string, std::string>, std::string> EarlierHeaders;
};

} // namespace cudafix

#endif
