// The text of the project under any set of its fixes, and the way back from a
// line of that text to the original.
#ifndef CUDAFIX_VERIFY_VERSIONS_H
#define CUDAFIX_VERIFY_VERSIONS_H

#include "Core/Text.h"
#include "Verify/Verify.h"
#include <memory>
#include <set>

namespace cudafix::verifier {

/// Indices into VerifyRequest::Fixes.
using FixSet = std::set<size_t>;

class Version {
public:
  Version(std::vector<RenderedFile> Files, Snapshots &Originals);

  /// By path.
  const std::map<std::string, RenderedFile, std::less<>> &changed() const {
    return Changed;
  }
  /// Empty for a file that exists only in other versions.
  llvm::StringRef text(llvm::StringRef File) const;
  llvm::StringRef line(llvm::StringRef File, unsigned Line) const;
  /// The first word of the original line that became this version's Line.
  /// Nothing if the file is no part of the original.
  std::optional<Span> origin(llvm::StringRef File, unsigned Line) const;
  /// The number of that line; 0 if there is none.
  unsigned originalLine(llvm::StringRef File, unsigned Line) const;

private:
  std::map<std::string, RenderedFile, std::less<>> Changed;
  Snapshots &Originals;
};

/// Thread-safe.
class Versions {
public:
  Versions(const VerifyRequest &Request, Snapshots &Originals)
      : Request(Request), Originals(Originals) {}

  llvm::Expected<std::shared_ptr<const Version>> with(const FixSet &Fixes);

  /// The line of a place in the original text.
  unsigned lineOf(const Span &Where) const;
  /// As "alloc-size at a.cu:10".
  std::string describe(size_t Fix) const;

private:
  const VerifyRequest &Request;
  Snapshots &Originals;
  std::mutex Lock;
  std::map<FixSet, std::weak_ptr<const Version>> Rendered;
};

} // namespace cudafix::verifier

#endif
