// Statements other than loops.
#include "Analysis/Run/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {

const Value *Interpreter::complete(const Node &Expr) {
  size_t Height = Active->Temporaries.size();
  const Value *Result = evaluate(Expr);
  unwind(Active->Temporaries, Height);
  return Result;
}

void Interpreter::block(const Node &Statement) {
  size_t Height = Active->Scope.size();
  for (const Node *Each : Statement.Children)
    execute(Each);
  // The function's end destroys what a return left behind.
  if (!Statement.Implicit && !Active->Finished)
    unwind(Active->Scope, Height);
}

void Interpreter::declare(const Node &Statement) {
  const Variable &Var = *Statement.Var;
  size_t Height = Active->Temporaries.size();
  const Value *Length =
      Statement.child(1) ? evaluate(*Statement.child(1)) : nullptr;
  const Value *Initial =
      Statement.child(0) ? evaluate(*Statement.child(0)) : nullptr;
  if (!Var.Ty->Reference)
    adopt(Initial);
  Object *Declared = bind(Var, &Statement, Initial);
  if (Length && Var.Ty->Element->Size) {
    Declared->Request = Length;
    Declared->Size = Length->Number * Var.Ty->Element->Size;
  }
  unwind(Active->Temporaries, Height);
  Active->Scope.push_back({Store.pointerTo(Declared), &Statement, Var.Ty});
}

void Interpreter::select(const Node &Statement) {
  const Value *Selector = complete(*Statement.child(0));
  std::optional<int64_t> Known =
      Rehearsing ? std::nullopt : Selector->Number.constant();
  bool HasDefault = false, Matches = false;
  auto Survey = [&](auto &Self, const Node *Part) -> void {
    if (!Part || Part->is(NodeKind::Switch))
      return;
    if (Part->is(NodeKind::Case)) {
      HasDefault |= Part->Variant;
      Matches |= !Part->Variant && Part->Number == Known;
    }
    for (const Node *Child : Part->Children)
      Self(Self, Child);
  };
  Survey(Survey, Statement.child(1));

  Landing Breaks{Store.mark()}, Cases{Store.mark()};
  llvm::SaveAndRestore BreakTo(Active->Breaks, &Breaks);
  llvm::SaveAndRestore EnterBy(Active->Cases, &Cases);
  llvm::SaveAndRestore SelectBy(Active->Selector, Selector);
  llvm::SaveAndRestore Matched(Active->CaseMatched, Matches);
  llvm::SaveAndRestore Open(Active->OpenBranches, Active->OpenBranches + 1);
  llvm::SaveAndRestore Start(Along);
  jump(HasDefault || Matches ? nullptr : &Breaks);
  execute(Statement.child(1));
  Along = Start.get();
  land(Breaks);
}

void Interpreter::label(const Node &Statement) {
  if (Statement.is(NodeKind::Label)) {
    Landing &Here = Active->Labels[Statement.Number];
    land(Here);
    bool JumpedBackTo =
        anyNode(Active->Call->Callee->Body, [&](const Node &Part) {
          return Part.is(NodeKind::Goto) && Part.Number == Statement.Number &&
                 Part.Where.Begin >= Statement.Where.Begin;
        });
    if (JumpedBackTo) {
      Alive = true;
      for (const Owned &Local : Active->Scope)
        expose(Local.Address, true, 0);
      forgetGlobals();
    }
  } else if (Active->Cases) {
    std::optional<int64_t> Known =
        Rehearsing ? std::nullopt : Active->Selector->Number.constant();
    if (!Known || (Statement.Variant ? !Active->CaseMatched
                                     : Statement.Number == Known)) {
      // The cases exclude each other, as the arms of an if do.
      bool FallsThrough = Alive;
      Active->Cases->Paths.emplace_back();
      land(*Active->Cases);
      if (!Known && !FallsThrough) {
        while (Along && Along->Origin->is(NodeKind::Case) &&
               Along->Origin->Parent == Statement.Parent)
          Along = Along->Outer;
        Path *Inner = enter(Statement);
        Inner->Test = Active->Selector->Number;
        Inner->Guards.push_back({Inner->Test});
      }
    }
  }
  execute(Statement.child(0));
}

void Interpreter::leave(const Node &Statement) {
  size_t Height = Active->Temporaries.size();
  const Type *Ty = Active->Call->Callee->Result;
  const Value *Result = nullptr;
  if (Statement.Var) {
    Result = Store.pointerTo(create(Birth::Temporary, &Statement, Ty));
    Object *Elided = lookup(*Statement.Var);
    copy(Result, Store.pointerTo(Elided), Ty);
    llvm::erase_if(Active->Scope, [&](const Owned &Local) {
      return Local.Address->Target == Elided;
    });
  } else if (Statement.child(0)) {
    Result = evaluate(*Statement.child(0));
    if (!Ty->Reference)
      adopt(Result);
  }
  unwind(Active->Temporaries, Height);
  if (!Alive)
    return;
  if (Result)
    Active->Result =
        Active->Result ? Store.join(Active->Result, Result, Ty, true) : Result;
  Active->Finished = !Active->OpenBranches && Active->Labels.empty();
  // Nothing runs after a root, so what it leaves in memory is of no use.
  jump(Active->Finished || !Active->Call->Caller ? nullptr : &Active->Returns);
  Ended = Ending::Return;
}

void Interpreter::execute(const Node *Statement) {
  if (!Statement || Active->Finished)
    return;
  if (Statement->is(NodeKind::Block))
    return block(*Statement);
  if (Statement->is(NodeKind::Case) || Statement->is(NodeKind::Label))
    return label(*Statement);
  if (!Alive)
    return;
  switch (Statement->Kind) {
  case NodeKind::Declare:
    return declare(*Statement);
  case NodeKind::If:
    return branch(
        *Statement, *complete(*Statement->child(0)),
        [&] { execute(Statement->child(1)); },
        [&] { execute(Statement->child(2)); });
  case NodeKind::Loop:
    return loop(*Statement);
  case NodeKind::Switch:
    return select(*Statement);
  case NodeKind::Goto: {
    Landing &To = Active->Labels[Statement->Number];
    To.Mark = Active->Returns.Mark;
    return jump(&To);
  }
  case NodeKind::Break:
    return jump(Active->Breaks);
  case NodeKind::Continue:
    return jump(Active->Continues);
  case NodeKind::Return:
    return leave(*Statement);
  default:
    complete(*Statement);
  }
}

} // namespace cudafix
