// Replaces a file in two steps. All that can run out of space happens in the
// first, beside the file; the second is a rename.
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

  /// Keeps the file's mode, owner and hard links.
  llvm::Error commit();

private:
  StagedFile(std::string Path, llvm::StringRef Text)
      : Path(std::move(Path)), Text(Text) {}

  /// Empty once there is nothing to clean up.
  std::string Path;
  llvm::StringRef Text;
  /// A new file cannot stand in for one with other names or another owner.
  bool MustOverwrite = false;
};

/// Why the file's permissions forbid rewriting it; nothing if they allow it.
std::optional<std::string> whyUnwritable(const std::string &Path);

} // namespace cudafix

#endif
