// Clean-up that happens even if cudafix is killed. A small shell waits on a
// pipe that only cudafix holds open, and the system closes that pipe however
// cudafix ends, so no signal handler is needed.
#ifndef CUDAFIX_PROCESS_LIFELINE_H
#define CUDAFIX_PROCESS_LIFELINE_H

#include "Process/Spawn.h"

namespace cudafix {

class Lifeline {
public:
  /// Script runs if this process ends while the Lifeline exists.
  static llvm::Expected<Lifeline> start(llvm::StringRef Script);

  Lifeline(Lifeline &&Other) noexcept
      : Keeper(std::exchange(Other.Keeper, 0)), Held(std::move(Other.Held)) {}
  /// Kills the whole group, without running Script.
  ~Lifeline();

  /// The process group that the waiting shell leads.
  pid_t group() const { return Keeper; }

private:
  Lifeline(pid_t Keeper, Descriptor Held)
      : Keeper(Keeper), Held(std::move(Held)) {}

  pid_t Keeper;
  Descriptor Held;
};

} // namespace cudafix

#endif
