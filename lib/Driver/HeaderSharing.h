// Chooses the library headers that the files of a batch precompile together.
#ifndef CUDAFIX_DRIVER_HEADERSHARING_H
#define CUDAFIX_DRIVER_HEADERSHARING_H

#include "Frontend/Parse.h"
#include "Project/IncludeScan.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>

namespace cudafix {

class HeaderSharing {
public:
  /// Groups the commands that it has not seen before.
  void plan(llvm::ArrayRef<const CompileCommand *> Commands);
  /// Null if too few files are like this one.
  const SharedHeaders *of(const CompileCommand &Command) const {
    return Chosen.lookup(&Command);
  }

private:
  IncludeScan Scan;
  std::deque<SharedHeaders> Sets;
  llvm::DenseMap<const CompileCommand *, const SharedHeaders *> Chosen;
};

} // namespace cudafix

#endif
