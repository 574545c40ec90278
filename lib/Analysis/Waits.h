// Where the host may wait for a kernel: the one definition of a wait.
#ifndef CUDAFIX_ANALYSIS_WAITS_H
#define CUDAFIX_ANALYSIS_WAITS_H

#include "Analysis/Trace.h"

namespace cudafix {

class Waits {
public:
  explicit Waits(const Trace &Run);

  /// Those of the host's accesses that may come after the launch with no wait
  /// in between, in this pass of a loop or in the next. Both are in order.
  std::vector<const Access *>
  unwaited(const Launch &Started,
           llvm::ArrayRef<const Access *> Accesses) const;

private:
  struct Wait {
    const Moment *At;
    /// The created stream that alone is waited for; null for any other wait.
    const Object *Stream = nullptr;
  };

  /// Whether Use holds for a wait between the two times that may cover the
  /// launch.
  bool any(const Launch &Started, unsigned After, unsigned Before,
           llvm::function_ref<bool(const Moment &)> Use) const;
  bool follows(const Launch &Started, const Access &Later) const;
  bool comesNextPass(const Launch &Started, const Access &Earlier) const;

  const Trace &Run;
  std::vector<Wait> All;
  /// The legacy stream orders the others, so their waits may reach through it.
  bool UsesDefaultStream = false;
};

} // namespace cudafix

#endif
