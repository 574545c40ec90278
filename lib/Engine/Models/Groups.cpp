// The ranks and sizes of cooperative groups, in terms of the launch's shape.
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

Poly rankIn(const std::array<Poly, 3> &Index,
            const std::array<const Value *, 3> &Extent) {
  return (Index[2] * Extent[1]->Number + Index[1]) * Extent[0]->Number +
         Index[0];
}

} // namespace

const Value *Interpreter::groupCall(const Node &Expr, const Function &Callee) {
  const Type *Group = Expr.child(0)->Subject;
  if (!Running || !Group || Expr.Ty->Kind != TypeKind::Integer)
    return nullptr;
  auto [Qualified, Arguments] = Group->Name.split('<');
  llvm::StringRef Class = Qualified.rsplit("::").second, Name = Callee.Name;
  Poly Rank = rankIn(Running->ThreadIdx, Running->Threads),
       Size = Running->threadsPerBlock();
  int64_t Tile = 0;
  if (Class == "grid_group") {
    Rank = rankIn(Running->BlockIdx, Running->Blocks) * Size + Rank;
    Size = Running->threadCount();
    if (Name != "thread_rank")
      Running->ReadsGridSize = {true, true, true};
  } else if (Class == "thread_block_tile" &&
             !Arguments.consumeInteger(10, Tile)) {
    bool OfTiles = Name.consume_front("meta_group_");
    if (OfTiles && !Arguments.ends_with("::thread_block>"))
      return nullptr;
    Rank = Atoms.apply(OfTiles ? Operator::Divide : Operator::Remainder, Rank,
                       Tile);
    Size =
        OfTiles ? Atoms.apply(Operator::Divide, Size + Tile - 1, Tile) : Tile;
  } else if (Class != "thread_block") {
    return nullptr;
  }
  if (!llvm::is_contained({"thread_rank", "rank", "size", "num_threads"}, Name))
    return nullptr;
  Value Result = derive(Expr);
  Result.Number = Name.ends_with("rank") ? Rank : Size;
  return Store.keep(Result);
}

} // namespace cudafix
