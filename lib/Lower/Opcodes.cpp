#include "Lower/Opcodes.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudafix {

Operator operatorOf(BinaryOperatorKind Opcode) {
  if (BinaryOperator::isCompoundAssignmentOp(Opcode))
    Opcode = BinaryOperator::getOpForCompoundAssignment(Opcode);
  return llvm::StringSwitch<Operator>(BinaryOperator::getOpcodeStr(Opcode))
      .Case("+", Operator::Add)
      .Case("-", Operator::Subtract)
      .Case("*", Operator::Multiply)
      .Case("/", Operator::Divide)
      .Case("%", Operator::Remainder)
      .Case("<<", Operator::ShiftLeft)
      .Case(">>", Operator::ShiftRight)
      .Case("&", Operator::BitAnd)
      .Case("|", Operator::BitOr)
      .Case("^", Operator::BitXor)
      .Case("<", Operator::Less)
      .Case("<=", Operator::LessEqual)
      .Case(">", Operator::Greater)
      .Case(">=", Operator::GreaterEqual)
      .Case("==", Operator::Equal)
      .Case("!=", Operator::NotEqual)
      .Case("&&", Operator::And)
      .Case("||", Operator::Or)
      .Case(",", Operator::Comma)
      .Default(Operator::None);
}

} // namespace cudafix
