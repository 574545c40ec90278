#include "IR/Graph.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix::ir {

const Loop *Graph::loopAt(uint32_t Header) const {
  auto Found = llvm::partition_point(
      Loops, [&](const Loop &Each) { return Each.Begin < Header; });
  return Found != Loops.end() && Found->Begin == Header ? &*Found : nullptr;
}

void Graph::findAssignedVariables() {
  for (Loop &Each : Loops) {
    llvm::SetVector<const Variable *> Assigned, Declared;
    auto Assign = [&](Register Address) {
      const auto *Named = std::get_if<VariableAddress>(&(*this)[Address].Does);
      if (Named && Named->Var->Ty->isScalar())
        Assigned.insert(Named->Var);
    };
    for (uint32_t Index = Each.Begin; Index < Each.End; ++Index)
      for (const Instruction &Step : instructionsOf(Blocks[Index])) {
        if (const auto *Plain = std::get_if<Store>(&Step.Does))
          Assign(Plain->Address);
        else if (const auto *Compound = std::get_if<Update>(&Step.Does))
          Assign(Compound->Address);
        else if (const auto *Inner = std::get_if<Declare>(&Step.Does))
          Declared.insert(Inner->Var);
      }
    Assigned.set_subtract(Declared);
    Each.Assigned.assign(Assigned.begin(), Assigned.end());
  }
}

} // namespace cudafix::ir
