// Which lines git says are new since a branch left a ref.
#ifndef CUDAFIX_CONFIG_CHANGEDLINES_H
#define CUDAFIX_CONFIG_CHANGEDLINES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <vector>

namespace cudafix {

class ChangedLines {
public:
  /// Compares the working tree with the merge base of Ref and HEAD, in the
  /// repository that holds Folder.
  static llvm::Expected<ChangedLines> since(llvm::StringRef Ref,
                                            llvm::StringRef Folder);

  /// Whether a line from First to Last is new. All are in a file that git does
  /// not track.
  bool touches(const std::string &File, unsigned First, unsigned Last);

private:
  /// Lines [Begin, End).
  struct Range {
    unsigned Begin = 0;
    unsigned End = 0;
  };
  ChangedLines(std::string Commit, std::string Folder)
      : Commit(std::move(Commit)), Folder(std::move(Folder)) {}
  std::vector<Range> askGit(const std::string &File) const;

  std::string Commit;
  std::string Folder;
  std::map<std::string, std::vector<Range>> Known;
};

} // namespace cudafix

#endif
