// Builds and runs a program before and after its fixes, apart from the user's
// tree, and judges what the fixes did.
#ifndef CUDAFIX_VERIFY_VERIFY_H
#define CUDAFIX_VERIFY_VERIFY_H

#include "Core/CompileCommand.h"
#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "Core/Verification.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace cudafix {

struct CandidateFix {
  std::string Rule;
  /// The finding's place, in the original text.
  Span Where;
  /// The fix is in the final text. If not, it is an unsafe fix that was
  /// withheld, and is only tried apart when a run confirms its finding.
  bool Applied = true;
  bool KeepsBehaviour = false;
  bool IsErrorCheck = false;
};

/// A file that some fixes change or create.
struct RenderedFile {
  /// Real and absolute.
  std::string Path;
  std::string Text;
  /// From a byte of Text to the original byte that it came from; for new text,
  /// to where it was inserted. May be unset for a created file.
  std::function<unsigned(unsigned)> OriginalOffset;
};

struct VerifyRequest {
  VerifyOptions Options;
  std::string Root;
  /// Where the database was found; empty without one.
  std::string BuildFolder;
  /// The files that were analysed, changed or not.
  std::vector<CompileCommand> Named;
  std::vector<CandidateFix> Fixes;
  /// The text with only these of Fixes, given as ascending indices. Never
  /// called from two threads at once.
  std::function<llvm::Expected<std::vector<RenderedFile>>(
      llvm::ArrayRef<size_t>)>
      Render;
  /// Programs verified at once; 0 for one a core.
  unsigned Jobs = 0;
};

struct Culprit {
  /// Indexes VerifyRequest::Fixes.
  size_t Fix = 0;
  /// As "backed out: it breaks the build".
  std::string Reason;
};

struct VerifyResult {
  Verification Summary;
  /// The applied fixes to leave out of the final text.
  std::vector<Culprit> Culprits;
  /// What still fails, in the original text. Their rule is "runtime-error".
  std::vector<Finding> Diagnoses;
};

/// Reads original text through Files, and writes only in a scratch folder.
/// Fails when the job cannot be done, as when neither version builds.
llvm::Expected<VerifyResult> verify(const VerifyRequest &Request,
                                    Snapshots &Files);

} // namespace cudafix

#endif
