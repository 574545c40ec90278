// Every version of one file in a single sequence: the original's bytes and all
// that edits ever inserted, each marked with the edits that add and remove it.
// Any subset of the edits, from any rounds, is then rendered in one pass.
#ifndef CUDAFIX_PATCH_WEAVE_H
#define CUDAFIX_PATCH_WEAVE_H

#include "Patch/Rendering.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>

namespace cudafix {

class Weave {
public:
  struct NewEdit {
    /// Offsets into the rendering that the edit was made against.
    unsigned Begin;
    unsigned End;
    std::string Text;
    /// AddedBy is the edit's own number.
    Origin From;
  };

  /// Original must outlive the weave.
  explicit Weave(llvm::StringRef Original);
  Weave(const Weave &) = delete;

  /// Edits are ascending and disjoint, and refer to render(Made).
  void add(llvm::ArrayRef<NewEdit> Edits, const llvm::BitVector &Made);
  /// Made is indexed by EditId.
  Rendering render(const llvm::BitVector &Made) const;

private:
  struct Piece {
    llvm::StringRef Text;
    Origin From;
    llvm::SmallVector<EditId, 1> RemovedBy;

    bool isVisible(const llvm::BitVector &Made) const;
    Piece splitOff(unsigned Length);
  };

  std::vector<Piece> Pieces;
  std::deque<std::string> InsertedTexts;
};

} // namespace cudafix

#endif
