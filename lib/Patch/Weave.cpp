#include "Patch/Weave.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

bool Weave::Piece::isVisible(const llvm::BitVector &Made) const {
  return (!From.AddedBy || Made[*From.AddedBy]) &&
         llvm::none_of(RemovedBy, [&](EditId Edit) { return Made[Edit]; });
}

Weave::Piece Weave::Piece::splitOff(unsigned Length) {
  Piece Head = *this;
  Head.Text = Text.take_front(Length);
  Text = Text.drop_front(Length);
  if (From.isOriginal())
    Head.From.End = From.Begin += Length;
  return Head;
}

Weave::Weave(llvm::StringRef Original)
    : Pieces{{Original, {0, static_cast<unsigned>(Original.size())}, {}}} {}

void Weave::add(llvm::ArrayRef<NewEdit> Edits, const llvm::BitVector &Made) {
  std::vector<Piece> Woven;
  auto Next = Pieces.begin();
  unsigned Offset = 0;
  auto CopyOneUpTo = [&](unsigned Limit) {
    bool Visible = Next->isVisible(Made);
    if (Visible && Offset + Next->Text.size() > Limit)
      Woven.push_back(Next->splitOff(Limit - Offset));
    else
      Woven.push_back(std::move(*Next++));
    Offset += Visible ? Woven.back().Text.size() : 0;
  };

  for (const NewEdit &Edit : Edits) {
    while (Offset < Edit.Begin)
      CopyOneUpTo(Edit.Begin);
    while (Offset < Edit.End) {
      CopyOneUpTo(Edit.End);
      // Hidden pieces inside the range must not come back; those before it may.
      if (Offset > Edit.Begin)
        Woven.back().RemovedBy.push_back(*Edit.From.AddedBy);
    }
    Woven.push_back({InsertedTexts.emplace_back(Edit.Text), Edit.From, {}});
  }
  std::move(Next, Pieces.end(), std::back_inserter(Woven));
  Pieces = std::move(Woven);
}

Rendering Weave::render(const llvm::BitVector &Made) const {
  Rendering Result;
  for (const Piece &Next : Pieces)
    if (Next.isVisible(Made))
      Result.append(Next.Text, Next.From);
  return Result;
}

} // namespace cudafix
