// Chooses where new includes and helper code go: among the file's leading
// includes, above every use, under the conditions that all uses share.
#ifndef CUDAFIX_PATCH_PLACEMENT_H
#define CUDAFIX_PATCH_PLACEMENT_H

#include "Patch/Directives.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

/// What a file must gain at its top.
struct Prologue {
  /// Spelled with their delimiters, library headers first.
  std::vector<std::string> Includes;
  std::vector<std::string> Code;

  /// Skips what is empty or already there.
  void add(llvm::ArrayRef<std::string> Headers, const std::string &Piece = {});
  /// The includes, then each piece of code after a blank line.
  std::string text() const;
};

struct Insertion {
  unsigned Offset = 0;
  /// Uses "\n". Empty if the file has all that it needs.
  std::string Text;
};

/// File is the outline of Text, and Uses are offsets into it.
Insertion placePrologue(llvm::StringRef Text, const DirectiveOutline &File,
                        std::vector<unsigned> Uses, Prologue Wanted);

/// Below the definition of Macro, and outside any #if but the file's guard.
/// Nothing if there is no such place above the uses, or if an include is
/// missing, which belongs with the others.
std::optional<Insertion> placeBelowMacro(const DirectiveOutline &File,
                                         llvm::StringRef Macro,
                                         llvm::ArrayRef<unsigned> Uses,
                                         Prologue Wanted);

/// New with the line ending that Text has at Offset.
std::string matchLineEndings(llvm::StringRef New, llvm::StringRef Text,
                             unsigned Offset);

} // namespace cudafix

#endif
