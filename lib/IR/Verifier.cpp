// The rules that the engine relies on a graph to keep.
#include "IR/Graph.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix::ir {
namespace {

bool usesOnlyBelow(const auto &Whole, uint32_t Limit) {
  bool Defined = true;
  forEach<Register>(Whole, [&](Register Used) {
    Defined &= static_cast<uint32_t>(Used) < Limit;
  });
  return Defined;
}

const char *verifyInstruction(const Graph &Code, uint32_t Index) {
  const Instruction &Step = Code.Instructions[Index];
  if (!Step.At || !Step.At->Ty)
    return "has no type";
  if (!usesOnlyBelow(Step.Does, Index))
    return "uses a result before its definition";
  if (const auto *Dying = std::get_if<DestroyTemporary>(&Step.Does);
      Dying && !std::holds_alternative<OwnTemporary>(Code[Dying->Object].Does))
    return "destroys what is no temporary";
  return nullptr;
}

const char *verifyTerminator(const Graph &Code, uint32_t From) {
  const Block &Part = Code.Blocks[From];
  const char *Fault = nullptr;
  if (!usesOnlyBelow(Part.Leaves, Part.End))
    return "tests a result before its definition";
  if (const auto *Cases = std::get_if<Switch>(&Part.Leaves);
      Cases && Cases->Values.size() > Cases->Targets.size())
    return "has a case with no target";
  forEach<BlockId>(Part.Leaves, [&](BlockId Target) {
    auto To = static_cast<uint32_t>(Target);
    const Loop *Repeated = Code.loopAt(To);
    if (To >= Code.Blocks.size())
      Fault = "goes to a block that does not exist";
    else if (To <= From && (!Repeated || From >= Repeated->End))
      Fault = "goes back, but not to the header of its loop";
  });
  return Fault;
}

/// Loops nest, and are entered by their headers.
std::string verifyLoops(const Graph &Code) {
  std::vector<const Loop *> Open, Around(Code.Blocks.size());
  size_t Seen = 0;
  for (uint32_t Index = 0; Index < Code.Blocks.size(); ++Index) {
    while (!Open.empty() && Open.back()->End <= Index)
      Open.pop_back();
    Around[Index] = Open.empty() ? nullptr : Open.back();
    if (const Loop *Inner = Code.loopAt(Index)) {
      if (Inner->End <= Index || !Inner->Origin ||
          Inner->End > (Open.empty() ? Code.Blocks.size() : Open.back()->End))
        return "the loop at b" + std::to_string(Index) + " does not nest";
      Open.push_back(Inner);
      ++Seen;
    }
  }
  if (Seen != Code.Loops.size())
    return "the loops are out of order";
  std::string Fault;
  for (uint32_t From = 0; From < Code.Blocks.size(); ++From)
    forEach<BlockId>(Code.Blocks[From].Leaves, [&](BlockId Target) {
      auto To = static_cast<uint32_t>(Target);
      if (To < Around.size() && Around[To] && From < Around[To]->Begin)
        Fault = "b" + std::to_string(From) + " goes into the middle of a loop";
    });
  return Fault;
}

} // namespace

std::string verify(const Graph &Code) {
  if (Code.Blocks.empty())
    return "there is no entry block";
  if (std::string Fault = verifyLoops(Code); !Fault.empty())
    return Fault;
  uint32_t Next = 0;
  for (auto [Index, Part] : llvm::enumerate(Code.Blocks)) {
    std::string Name = "b" + std::to_string(Index);
    if (Part.Begin != Next || Part.End < Part.Begin ||
        Part.End > Code.Instructions.size())
      return Name + " does not begin where the last block ends";
    for (; Next < Part.End; ++Next)
      if (const char *Fault = verifyInstruction(Code, Next))
        return "%" + std::to_string(Next) + " " + Fault;
    if (const char *Fault = verifyTerminator(Code, Index))
      return Name + " " + Fault;
  }
  return Next == Code.Instructions.size() ? ""
                                          : "an instruction is in no block";
}

} // namespace cudafix::ir
