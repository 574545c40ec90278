// A rewritten text that remembers where each of its bytes came from.
#ifndef CUDAFIX_PATCH_RENDERING_H
#define CUDAFIX_PATCH_RENDERING_H

#include "Core/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

using EditId = unsigned;

struct Origin {
  /// The original bytes that the text is, or that it stands in for.
  unsigned Begin = 0;
  unsigned End = 0;
  std::optional<EditId> AddedBy;
  /// The includes and helper code that the fixes need.
  bool IsPrologue = false;

  bool isOriginal() const { return !AddedBy && !IsPrologue; }
};

class Rendering {
public:
  void append(llvm::StringRef More, const Origin &From);
  /// At most once, after the last append.
  void insertPrologue(unsigned OriginalOffset, llvm::StringRef Prologue);

  const std::string &text() const { return Text; }
  Origin originOf(unsigned Offset) const;
  /// For the start of a range. New text maps to where it was put.
  unsigned originalBegin(unsigned Offset) const;
  /// For the end of a range.
  unsigned originalEnd(unsigned Offset) const;
  /// The edits whose text lies in or borders on [Begin, End).
  std::vector<EditId> editsAround(unsigned Begin, unsigned End) const;

  bool cutsPrologue(unsigned Begin, unsigned End) const;
  /// What Offset would be had no prologue been inserted.
  unsigned withoutPrologue(unsigned Offset) const;

  /// Ascending, disjoint edits that turn the original into this text.
  std::vector<Edit> netEdits(const std::string &File,
                             unsigned OriginalSize) const;

private:
  struct Run {
    unsigned Start;
    Origin From;
  };
  std::vector<Run>::const_iterator runAt(unsigned Offset) const;

  std::string Text;
  std::vector<Run> Runs;
  unsigned PrologueBegin = 0;
  unsigned PrologueSize = 0;
};

} // namespace cudafix

#endif
