// Parse-only declarations of what CUDA 12 and 13 dropped, so that old code can
// be read and migrated. Each is added only once an error has shown that the
// toolkit lacks it: newer code is free to name a variable "texture".
#ifndef CUDAFIX_FRONTEND_REMOVEDAPI_H
#define CUDAFIX_FRONTEND_REMOVEDAPI_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>

namespace cudafix {

inline constexpr llvm::StringLiteral RemovedAnnotation = "cudafix-removed";

class RemovedApi {
public:
  /// These ignore a name that was never part of CUDA.
  void addUndeclared(llvm::StringRef Name);
  void addOldSignature(llvm::StringRef Function);
  void addDeviceProperty(llvm::StringRef Member);

  /// To be read after the CUDA headers.
  std::string declarations() const;
  /// To be read inside struct cudaDeviceProp.
  std::string deviceProperties() const;

  bool operator==(const RemovedApi &) const = default;

private:
  std::set<llvm::StringRef> Declarations, Properties;
};

} // namespace cudafix

#endif
