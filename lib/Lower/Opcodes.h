// Clang's binary operators as the summary's.
#ifndef CUDAFIX_LOWER_OPCODES_H
#define CUDAFIX_LOWER_OPCODES_H

#include "IR/Code.h"
#include "clang/AST/OperationKinds.h"

namespace cudafix {

/// A compound assignment gives its arithmetic; one with no name here, None.
Operator operatorOf(clang::BinaryOperatorKind Opcode);

} // namespace cudafix

#endif
