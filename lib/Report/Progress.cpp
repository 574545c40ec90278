#include "Report/Progress.h"

namespace cudafix {

constexpr llvm::StringLiteral EraseLine = "\r\x1b[K";

void ProgressBar::show(size_t Done, size_t Total) {
  constexpr size_t Width = 30;
  if (Total < 2)
    return;
  std::lock_guard Guard(Lock);
  size_t Filled = Width * std::min(Done, Total) / Total;
  Terminal << EraseLine << '[' << std::string(Filled, '=')
           << std::string(Width - Filled, ' ') << "] " << Done << '/' << Total;
  Terminal.flush();
  Visible = true;
}

void ProgressBar::erase() {
  std::lock_guard Guard(Lock);
  if (std::exchange(Visible, false))
    Terminal << EraseLine;
}

} // namespace cudafix
