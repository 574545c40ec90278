// A progress bar that redraws one line of a terminal and then erases it.
#ifndef CUDAFIX_REPORT_PROGRESS_H
#define CUDAFIX_REPORT_PROGRESS_H

#include "llvm/Support/raw_ostream.h"
#include <mutex>

namespace cudafix {

/// Thread-safe.
class ProgressBar {
public:
  explicit ProgressBar(llvm::raw_ostream &Terminal) : Terminal(Terminal) {}

  void show(size_t Done, size_t Total);
  void erase();

private:
  llvm::raw_ostream &Terminal;
  std::mutex Lock;
  bool Visible = false;
};

} // namespace cudafix

#endif
