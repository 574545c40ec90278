// A function as a control-flow graph of typed instructions. The engine runs
// the graph; the syntax tree beside it is for reading and rewriting the text.
#ifndef CUDAFIX_IR_GRAPH_H
#define CUDAFIX_IR_GRAPH_H

#include "IR/Instructions.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace cudafix::ir {

struct Instruction {
  /// Gives the type of the result, and the place in the source.
  const Node *At = nullptr;
  Operation Does;
};

struct Block {
  /// The range of the graph's instructions.
  uint32_t Begin = 0, End = 0;
  Terminator Leaves;
  /// The statement or operator that branches, or the break or goto that jumps.
  const Node *Origin = nullptr;
};

struct Loop {
  /// The range of the graph's blocks. The first is the header.
  uint32_t Begin = 0, End = 0;
  const Node *Origin = nullptr;
  /// The scalars from outside the loop that it assigns by name.
  std::vector<const Variable *> Assigned;
};

/// Block 0 is the entry. Every edge goes to a later block, or back to the
/// header of a loop that holds it.
struct Graph {
  std::vector<Instruction> Instructions;
  std::vector<Block> Blocks;
  /// In the order of their headers.
  std::vector<Loop> Loops;

  const Instruction &operator[](Register Result) const {
    return Instructions[static_cast<uint32_t>(Result)];
  }
  llvm::ArrayRef<Instruction> instructionsOf(const Block &Part) const {
    return llvm::ArrayRef(Instructions)
        .slice(Part.Begin, Part.End - Part.Begin);
  }
  const Loop *loopAt(uint32_t Header) const;
  /// Fills in Loop::Assigned.
  void findAssignedVariables();
};

/// What is wrong with the graph; empty if nothing is.
std::string verify(const Graph &Code);
std::string print(const Graph &Code);

} // namespace cudafix::ir

#endif
