// Replaces a file in two steps. All that can run out of space happens in the
// first, beside the file; the second is a rename, where that can serve.
#ifndef CUDAFIX_PATCH_STAGEDFILE_H
#define CUDAFIX_PATCH_STAGEDFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace cudafix {

class StagedFile {
public:
  /// Path is real, so symbolic links to it stay. Text must outlive the result.
  /// Fails for a read-only file.
  static llvm::Expected<StagedFile> stage(const std::string &Path,
                                          llvm::StringRef Text);
  /// Removes what a process that was killed had staged for Path.
  static void removeLeftover(llvm::StringRef Path);

  StagedFile(StagedFile &&Other) noexcept;
  ~StagedFile();

  /// A new file cannot stand in for one with other names or another owner. Such
  /// a one is overwritten, so a commit that is cut short leaves it torn.
  bool overwrites() const { return MustOverwrite; }
  /// Keeps the file's mode, owner and hard links.
  llvm::Error commit();
  /// Also waits until the disk holds the file.
  llvm::Error commitDurably();

private:
  StagedFile(std::string Path, llvm::StringRef Text)
      : Path(std::move(Path)), Text(Text) {}

  /// Empty once there is nothing to clean up.
  std::string Path;
  llvm::StringRef Text;
  bool MustOverwrite = false;
};

/// Why the file's permissions forbid rewriting it; nothing if they allow it.
std::optional<std::string> whyUnwritable(const std::string &Path);

} // namespace cudafix

#endif
