// The files as one parse sees them: the project's from the snapshots, the
// system's from disk, and cudafix's own from memory.
#ifndef CUDAFIX_FRONTEND_SOURCEFILESYSTEM_H
#define CUDAFIX_FRONTEND_SOURCEFILESYSTEM_H

#include "Core/CompileCommand.h"
#include "Core/Snapshots.h"
#include "Frontend/HeaderPatches.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudafix {

class SourceFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  SourceFileSystem(const CompileCommand &Command, Snapshots &Files,
                   std::map<std::string, std::string> Members = {});

  /// Files below these are read from disk, unless they have been rewritten.
  void setSystemFolders(std::vector<std::string> Folders);
  /// Lays Text, which must outlive the parse, over an absolute path.
  void provide(llvm::StringRef Path, llvm::StringRef Text);
  /// The same, keeping the text.
  void provideCopy(llvm::StringRef Path, std::string Text);
  /// Provides Text as a system header in VirtualFolder, and returns its path.
  std::string provideHeader(llvm::StringRef Name, llvm::StringRef Text);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Output) override;

private:
  /// Path without links; for a new file, its folder's path without links.
  std::string identify(const llvm::Twine &Path);
  /// The text to serve; nothing for a file to be read from disk as it is.
  llvm::ErrorOr<std::optional<llvm::StringRef>> textOf(const llvm::Twine &Path);
  llvm::ErrorOr<std::optional<llvm::StringRef>> userText(llvm::StringRef Real);
  std::optional<llvm::StringRef> patchedText(llvm::StringRef Path);
  llvm::vfs::Status describe(const llvm::Twine &Path, llvm::StringRef Text);
  bool isInSystemFolder(llvm::StringRef Path) const;

  const CompileCommand &Command;
  Snapshots &Files;
  HeaderPatches Patches;
  std::vector<std::string> Rewritten, SystemFolders;
  llvm::StringMap<llvm::StringRef> Provided;
  std::deque<std::string> Owned;
};

} // namespace cudafix

#endif
