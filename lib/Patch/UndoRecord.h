// What an in-place run replaced, kept outside the project until the next one.
#ifndef CUDAFIX_PATCH_UNDORECORD_H
#define CUDAFIX_PATCH_UNDORECORD_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <csignal>
#include <vector>

namespace cudafix {

/// Its old texts point into memory that others own.
struct UndoRecord {
  struct Entry {
    std::string Path;
    /// Nothing for a file that the run created.
    std::optional<llvm::StringRef> Old;
    /// A hash of the text that the run wrote.
    std::uint64_t NewDigest = 0;
    /// That text itself, while the file is being overwritten with it or back.
    std::optional<std::string> NewInFlight;

    /// Whether Text is what such a write leaves when it is cut short.
    bool isTorn(llvm::StringRef Text) const;
  };

  std::string Root;
  /// Other folders that stand for the run: where it started, its build folder.
  std::vector<std::string> Aliases;
  std::vector<Entry> Files;

  std::string encode() const;
  static llvm::Expected<UndoRecord> decode(llvm::StringRef Bytes);
};

/// The user's undo records, one for each project root. While this object lives,
/// other processes that want to rewrite files wait, and so do interrupts.
class UndoStore {
public:
  static llvm::Expected<std::unique_ptr<UndoStore>> lock();
  UndoStore(const UndoStore &) = delete;
  ~UndoStore();

  std::string pathFor(llvm::StringRef Root) const;
  /// The record of the innermost project at Place, a real path; of several
  /// runs that Place stands for, the latest. Empty if there is none.
  std::string find(llvm::StringRef Place) const;

private:
  UndoStore(std::string Folder, int Lock);

  std::string Folder;
  int Lock;
  sigset_t EarlierMask;
};

} // namespace cudafix

#endif
