// Tells the project's own files from those that it only uses.
#ifndef CUDAFIX_PROJECT_OWNFILES_H
#define CUDAFIX_PROJECT_OWNFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudafix {

/// Starts at the source folder of a CMake build, or else at the nearest folder
/// that holds all of Sources. Widens that to the checkout around it or, outside
/// one, to the current folder or the build's.
std::string findProjectRoot(llvm::StringRef BuildFolder,
                            llvm::ArrayRef<std::string> Sources);

/// True for third_party and its like, and for another project's checkout.
bool isVendoredFolder(llvm::StringRef Folder);

/// True where a build system has been configured, and no sources are kept.
bool isBuildFolder(llvm::StringRef Folder);

/// True for build, _build, build-release and their like.
bool isNamedBuild(llvm::StringRef Folder);

} // namespace cudafix

#endif
