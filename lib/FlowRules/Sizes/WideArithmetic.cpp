#include "FlowRules/Sizes/WideArithmetic.h"
#include "FlowRules/Sizes/Wrappers.h"

namespace cudafix {
namespace {

std::optional<Edit> widenOperand(const Node &Operation, FlowContext &Context) {
  if (!Operation.is(NodeKind::Binary))
    return std::nullopt;
  const Node *First = &Operation;
  while (First->is(Operator::Multiply) && First->child(0)->Editable &&
         First->child(0)->is(Operator::Multiply))
    First = First->child(0);
  const Node *Operand = First->child(0);
  if (!Operand->Editable && !First->is(Operator::ShiftLeft))
    Operand = First->child(1);
  if (!Operand->Editable)
    return std::nullopt;
  return replace(*Operand, Context.Code.isC(Operand->Where.File)
                               ? "(size_t)" + Context.Text.postfix(*Operand)
                               : "static_cast<size_t>(" +
                                     Context.Text.of(*Operand).str() + ")");
}

/// An unsigned number is divided and compared otherwise than a negative one.
bool dependsOnSign(llvm::ArrayRef<const Value *> Route, const Symbols &Atoms) {
  return !Atoms.isNatural(Route.back()->Number) &&
         llvm::any_of(Route, [](const Value *Step) {
           return Step->is(Operator::Divide) || Step->is(Operator::Remainder) ||
                  Step->is(Operator::ShiftRight) ||
                  Step->is(NodeKind::Conditional);
         });
}

} // namespace

std::optional<Fix> computeIn64Bits(llvm::ArrayRef<const Value *> Route,
                                   llvm::StringRef What, FlowContext &Context) {
  Fix Repair{dependsOnSign(Route, Context.Run.Atoms) ? Safety::Unsafe
                                                     : Safety::Safe,
             "compute the " + What.str() + " in 64 bits"};
  for (const Value *Step : Route) {
    const Node &Expr = *Step->Expr;
    if (Step->Target || Expr.Ty->Size >= 8)
      continue;
    if (Expr.is(NodeKind::Call) || (Expr.is(NodeKind::Cast) && !Expr.Implicit))
      return std::nullopt;
    if (Expr.is(NodeKind::Load)) {
      const Variable *Holder = variableRead(&Expr);
      if (!Holder || !Holder->TypeText ||
          (Holder->Kind == Storage::Parameter &&
           Context.Code.prototypes(Step->In->Callee).size() > 1))
        return std::nullopt;
      Repair.Edits.push_back({Holder->TypeText.span(), "size_t"});
      if (Holder->Kind != Storage::Local ||
          !isOnlyASize(*Holder, *Step->In->Callee, Context.Code))
        Repair.Level = Safety::Unsafe;
    } else if (Step == Route.back() && !Expr.is(NodeKind::Cast)) {
      std::optional<Edit> Cast = widenOperand(Expr, Context);
      if (!Cast)
        return std::nullopt;
      Repair.Edits.push_back(*Cast);
    }
  }
  return Repair.Edits.empty() ? std::nullopt : std::optional(Repair);
}

} // namespace cudafix
