// Chooses where new includes and helper code go: among the file's leading
// includes, above every use, under no condition that a use is free of.
#ifndef CUDAFIX_PATCH_PLACEMENT_H
#define CUDAFIX_PATCH_PLACEMENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

/// What a file must gain at its top.
struct Prologue {
  /// Spelled with their delimiters.
  std::vector<std::string> Includes;
  std::vector<std::string> Code;

  /// The includes, then each piece of code after a blank line.
  std::string text() const;
};

struct Insertion {
  unsigned Offset = 0;
  /// Uses "\n". Empty if the file has all that it needs.
  std::string Text;
};

/// Uses are ascending offsets into Text; there is at least one.
Insertion placePrologue(llvm::StringRef Text, llvm::ArrayRef<unsigned> Uses,
                        Prologue Wanted);

/// New with the line ending that Text has at Offset.
std::string matchLineEndings(llvm::StringRef New, llvm::StringRef Text,
                             unsigned Offset);

} // namespace cudafix

#endif
