// Emits the instructions that compute a node, after those of its operands.
#ifndef CUDAFIX_LOWER_EMITTER_H
#define CUDAFIX_LOWER_EMITTER_H

#include "IR/Graph.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix {

class Emitter {
public:
  explicit Emitter(ir::Graph &Code) : Code(Code) {}

  /// Emits Expr unless that has been done.
  ir::Register emit(const Node &Expr);
  ir::Register add(const Node &At, ir::Operation Does);
  ir::OptionalRegister find(const Node *Expr) const;
  /// Says that the graph branches around this operand, so its parent must not
  /// emit it.
  void markConditional(const Node *Operand) { Conditional.insert(Operand); }

private:
  ir::Register translate(const Node &Expr);
  ir::Register translateNew(const Node &Expr);
  ir::Register translateUnknown(const Node &Expr);
  ir::OptionalRegister emitIfAny(const Node *Expr);
  std::vector<ir::Register> emitFrom(const Node &Expr, size_t First);

  ir::Graph &Code;
  llvm::DenseMap<const Node *, ir::Register> Emitted;
  llvm::DenseSet<const Node *> Conditional;
};

} // namespace cudafix

#endif
