// Which of nvcc's two passes sees a piece of text.
#ifndef CUDAFIX_EDIT_CONDITIONALS_H
#define CUDAFIX_EDIT_CONDITIONALS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

class ParsedUnit;

/// True if a test of __CUDA_ARCH__ alone, written between From and Where,
/// keeps Where from the device pass.
bool isOnlyInHostPass(const ParsedUnit &Unit, clang::SourceLocation From,
                      clang::SourceLocation Where);

/// True if Where, a place in a file, is under an #if that has such a word.
bool isUnderTestOf(const ParsedUnit &Unit, clang::SourceLocation Where,
                   llvm::function_ref<bool(llvm::StringRef)> Matches);

} // namespace cudafix

#endif
