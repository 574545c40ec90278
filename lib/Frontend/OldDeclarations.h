// Parse-only declarations of what CUDA 12 and 13 dropped, so that old code can
// be read and migrated. Each is added only once an error has shown that the
// toolkit lacks it: newer code is free to name a variable "texture".
#ifndef CUDAFIX_FRONTEND_OLDDECLARATIONS_H
#define CUDAFIX_FRONTEND_OLDDECLARATIONS_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace cudafix {

inline constexpr llvm::StringLiteral RemovedAnnotation = "cudafix-removed";

class OldDeclarations {
public:
  /// These ignore a name that was never part of CUDA.
  void addUndeclared(llvm::StringRef Name);
  void addOldSignature(llvm::StringRef Function);
  void addMember(llvm::StringRef Member);
  /// A library's name, as "cub::Max", or a header.
  void addName(llvm::StringRef Name);
  const std::set<std::string> &names() const { return Names; }

  /// To be read after the CUDA headers.
  std::string declarations() const;
  /// To be read inside the toolkit's structs, by their names.
  std::map<std::string, std::string> members() const;

  bool operator==(const OldDeclarations &) const = default;

private:
  std::string libraryDeclarations() const;

  std::set<llvm::StringRef> Declarations, Functions, Members;
  std::set<std::string> Names;
};

} // namespace cudafix

#endif
