// Turns Clang's control-flow graph of a function into the IR.
#ifndef CUDAFIX_LOWER_GRAPHBUILDER_H
#define CUDAFIX_LOWER_GRAPHBUILDER_H

#include "IR/Graph.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseMap.h"

namespace cudafix {

/// The node that each statement, local variable and member initialiser of a
/// function became.
using SyntaxMap = llvm::DenseMap<const void *, const Node *>;

/// Nothing if Clang has no graph for the function, or a jump goes into a loop.
std::optional<ir::Graph> buildGraph(const clang::FunctionDecl &Defined,
                                    const Node &Body, const SyntaxMap &Nodes);
/// A graph that returns the value of Expression.
ir::Graph buildGraph(const Node &Expression);

} // namespace cudafix

#endif
