#include "Engine/ObjectMap.h"

namespace cudafix {

ObjectMap::Subtree ObjectMap::Subtree::child(unsigned Index,
                                             unsigned Level) const {
  if (!Top || Height < Level)
    return {Index ? nullptr : Top, Height};
  return {static_cast<const Branch *>(Top)->Children[Index], Height - 1};
}

const Contents *ObjectMap::lookup(unsigned Slot) const {
  const void *At = Slot >> (Bits * Root.Height) ? nullptr : Root.Top;
  for (unsigned Level = Root.Height; At && Level--;)
    At = static_cast<const Branch *>(At)
             ->Children[(Slot >> (Bits * Level)) % Width];
  return static_cast<const Contents *>(At);
}

void ObjectMap::set(unsigned Slot, const Contents *State, Arena &Owner) {
  for (; Slot >> (Bits * Root.Height); ++Root.Height)
    if (Root.Top)
      Root.Top = new (Owner.Nodes) Branch{Owner.Epoch, {Root.Top}};
  const void **At = &Root.Top;
  for (unsigned Level = Root.Height; Level--;) {
    auto *Own = static_cast<Branch *>(const_cast<void *>(*At));
    if (!Own || Own->Epoch != Owner.Epoch) {
      *At = Own = new (Owner.Nodes) Branch(Own ? *Own : Branch());
      Own->Epoch = Owner.Epoch;
    }
    At = &Own->Children[(Slot >> (Bits * Level)) % Width];
  }
  *At = State;
}

void ObjectMap::compare(Subtree Mine, Subtree Theirs, unsigned Level,
                        unsigned Prefix, bool Unmatched, Visitor Use) {
  if (Mine.Top == Theirs.Top || (!Theirs.Top && !Unmatched))
    return;
  if (!Level)
    return Use(Prefix, static_cast<const Contents *>(Mine.Top),
               static_cast<const Contents *>(Theirs.Top));
  for (unsigned Index = 0; Index < Width; ++Index)
    compare(Mine.child(Index, Level), Theirs.child(Index, Level), Level - 1,
            Prefix * Width + Index, Unmatched, Use);
}

void ObjectMap::compare(const ObjectMap &Other, bool Unmatched,
                        Visitor Use) const {
  compare(Root, Other.Root, std::max(Root.Height, Other.Root.Height), 0,
          Unmatched, Use);
}

} // namespace cudafix
