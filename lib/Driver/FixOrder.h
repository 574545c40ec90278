// The order in which the rules' fixes go in when they compete.
#ifndef CUDAFIX_DRIVER_FIXORDER_H
#define CUDAFIX_DRIVER_FIXORDER_H

#include "llvm/ADT/StringRef.h"

namespace cudafix {

enum class Stage {
  /// Faults in values. Their fixes write new expressions about variables.
  Flow,
  /// Other faults. Their fixes may change a variable's type and all its uses,
  /// so they must see what the first stage wrote.
  Syntax,
  ErrorCheck,
};

Stage stageOf(llvm::StringRef Rule);

} // namespace cudafix

#endif
