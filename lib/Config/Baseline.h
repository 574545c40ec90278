// A record of old findings. It names each by its code, so lines may move.
#ifndef CUDAFIX_CONFIG_BASELINE_H
#define CUDAFIX_CONFIG_BASELINE_H

#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "llvm/ADT/ArrayRef.h"
#include <set>

namespace cudafix {

class Baseline {
public:
  /// Files are recorded relative to Folder, which is real and absolute.
  explicit Baseline(std::string Folder) : Folder(std::move(Folder)) {}

  static llvm::Expected<Baseline> load(llvm::StringRef Path);
  static llvm::Error save(llvm::StringRef Path, llvm::ArrayRef<Finding> Found,
                          Snapshots &Files);

  /// Drops a finding for each entry that matches one. Of findings on equal
  /// lines, those with the recorded neighbours go first.
  void dropKnown(std::vector<Finding> &Found, Snapshots &Files) const;

private:
  struct Identity {
    std::string File;
    std::string Rule;
    /// A hash of the finding's line, without its spaces.
    std::string Line;

    auto operator<=>(const Identity &) const = default;
  };
  Identity identify(const Finding &Found, Snapshots &Files) const;

  std::string Folder;
  /// With a hash of the neighbouring lines for each occurrence.
  std::map<Identity, std::multiset<std::string>> Entries;
};

} // namespace cudafix

#endif
