// Evaluates each kind of node.
#include "Analysis/Run/Interpreter.h"

namespace cudafix {

std::vector<const Value *>
Interpreter::evaluateAll(llvm::ArrayRef<const Node *> Operands) {
  std::vector<const Value *> Results;
  Results.reserve(Operands.size());
  for (const Node *Each : Operands)
    Results.push_back(evaluate(*Each));
  return Results;
}

const Value *Interpreter::evaluate(const Node &Expr) {
  auto Operand = [&](size_t Index) { return evaluate(*Expr.child(Index)); };
  switch (Expr.Kind) {
  case NodeKind::SizeOf:
    if (!Expr.Number)
      return unknown(Expr, false);
    [[fallthrough]];
  case NodeKind::Constant: {
    Value Result = derive(Expr);
    Result.Number = Expr.Number;
    if (Expr.Ty->Kind == TypeKind::Pointer)
      Result.Target = Store.null()->Target;
    return Store.keep(Result);
  }
  case NodeKind::Name:
    return Store.keep(
        {.Target = lookup(*Expr.Var), .Expr = &Expr, .In = Active->Call});
  case NodeKind::Callable:
    return Store.keep({.Callee = Code.resolve(Expr.Callee), .Expr = &Expr});
  case NodeKind::This:
    return Active->Call->This ? relabel(Expr, Active->Call->This)
                              : unknown(Expr, false);
  case NodeKind::ThreadIndex:
    return threadIndex(Expr);
  case NodeKind::Member: {
    const Value *Whole = Operand(0);
    Value Result =
        derive(Expr, field(Whole, Expr.Number, Expr.Var ? Expr.Ty->Size : 0));
    Result.From[0] = Whole;
    return Store.keep(Result);
  }
  case NodeKind::Subscript: {
    const Value *Base = Operand(0), *Index = Operand(1);
    if (!Base->Target || Index->Target ||
        Expr.child(0)->Ty->Kind != TypeKind::Pointer)
      return unknown(Expr, true);
    return pointerArithmetic(Expr, Operator::Add, Expr.child(0)->Ty, Base,
                             Index);
  }
  case NodeKind::Element: {
    const Value *Range = Operand(0);
    const Value *First = elements(Range, Expr.child(0)->Ty);
    if (!First) {
      expose(Range, !Expr.Ty->Const, 1);
      return unknown(Expr, true);
    }
    Value Result = derive(Expr, First);
    Result.Number = First->Number + Run.Atoms.fresh(true) * Expr.Ty->Size;
    return Store.keep(Result);
  }
  case NodeKind::Deref:
  case NodeKind::AddressOf:
    return relabel(Expr, Operand(0));
  case NodeKind::Load:
    return load(Expr, Operand(0), Expr.child(0)->Ty);
  case NodeKind::Cast:
    return convert(Expr);
  case NodeKind::Unary:
    return unary(Expr);
  case NodeKind::Binary: {
    if (Expr.is(Operator::And) || Expr.is(Operator::Or))
      return logical(Expr);
    const Value *Left = Operand(0), *Right = Operand(1);
    return Expr.is(Operator::Comma)
               ? Right
               : arithmetic(Expr, Expr.Op, Expr.child(0)->Ty, Left, Right);
  }
  case NodeKind::Assign:
  case NodeKind::Step:
    return assign(Expr);
  case NodeKind::Conditional:
    return choose(Expr);
  case NodeKind::Call:
    return call(Expr);
  case NodeKind::Launch:
    return launch(Expr);
  case NodeKind::Construct:
    return construct(Expr,
                     Store.pointerTo(create(Birth::Temporary, &Expr, Expr.Ty)));
  case NodeKind::Aggregate:
    return aggregate(Expr);
  case NodeKind::Temporary:
    return materialise(Expr);
  case NodeKind::Owned: {
    const Value *Address = Operand(0);
    Active->Temporaries.push_back({Address, &Expr, Expr.Ty});
    return Address;
  }
  case NodeKind::New:
    return allocateNew(Expr);
  case NodeKind::Delete:
    deleteObject(Expr);
    return unknown(Expr, false);
  case NodeKind::Lambda:
    return closure(Expr);
  case NodeKind::Throw:
    Alive = false;
    Ended = Ending::Exit;
    return unknown(Expr, false);
  case NodeKind::Unknown:
    for (const Node *Child : Expr.Children)
      if (const Value *Given = evaluate(*Child); Given->Target)
        expose(Given, true, 0);
    // Inline assembly is the only unknown statement with no value.
    if (Running && Expr.Ty->Kind == TypeKind::Void)
      Running->PartlyHidden = true;
    return unknown(Expr, !Expr.Children.empty() || Expr.Implicit);
  default:
    execute(&Expr);
    return unknown(Expr, true);
  }
}

} // namespace cudafix
