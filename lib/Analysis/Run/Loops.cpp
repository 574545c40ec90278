// A loop is rehearsed to learn what it writes. That is then forgotten, its
// counters become ranges, and the body runs once for all of its passes.
#include "Analysis/Run/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

/// What `i += x`, `i -= x` or `i = i + x` adds or takes away.
const Node *amountOf(const Node &Update) {
  if (!Update.is(NodeKind::Assign))
    return nullptr;
  if (Update.Op == Operator::Add || Update.Op == Operator::Subtract)
    return Update.child(1);
  const Node *Sum = withoutCasts(Update.child(1));
  bool Adds = Update.Op == Operator::None && Sum->is(Operator::Add) &&
              variableRead(Sum->child(0)) == Update.child(0)->Var;
  return Adds ? Sum->child(1) : nullptr;
}

bool mayBreak(const Node *Part, bool Nested = false) {
  if (!Part)
    return false;
  if (Part->is(NodeKind::Return) || Part->is(NodeKind::Goto) ||
      (Part->is(NodeKind::Break) && !Nested))
    return true;
  Nested |= Part->is(NodeKind::Loop) || Part->is(NodeKind::Switch);
  return llvm::any_of(Part->Children, [&](const Node *Child) {
    return mayBreak(Child, Nested);
  });
}

} // namespace

std::vector<Interpreter::Counter>
Interpreter::counters(const Node &Loop) const {
  std::vector<const Node *> Updates{Loop.child(1)};
  if (const Node *Body = Loop.child(2);
      !Updates[0] && Body->is(NodeKind::Block) && !Body->Children.empty())
    Updates[0] = Body->Children.back();
  std::vector<Counter> Found;
  while (!Updates.empty() && !Loop.Variant) {
    const Node *Update = Updates.back();
    Updates.pop_back();
    if (Update && Update->is(Operator::Comma))
      llvm::append_range(Updates, Update->Children);
    if (!Update || (!Update->is(NodeKind::Step) && !amountOf(*Update)))
      continue;
    const Node *Name = Update->child(0);
    bool ChangedElsewhere = anyNode(&Loop, [&](const Node &Part) {
      return Part.is(NodeKind::Name) && Part.Var == Name->Var &&
             &Part != Name && !Part.Parent->is(NodeKind::Load) &&
             !Part.Parent->Ty->Const;
    });
    if (Name->is(NodeKind::Name) && Name->Ty->Kind == TypeKind::Integer &&
        !ChangedElsewhere)
      Found.push_back({Name, Update});
  }
  return Found;
}

bool Interpreter::coversEveryIndex(const Poly &First, const Poly &Step) const {
  if (Step == 1 || Step == -1)
    return true;
  for (int Axis = 0; Running && Axis < 3; ++Axis) {
    const Poly &Threads = Running->Threads[Axis]->Number;
    const Poly &Blocks = Running->Blocks[Axis]->Number;
    const Poly &Thread = Running->ThreadIdx[Axis];
    const Poly &Block = Running->BlockIdx[Axis];
    for (const auto &[Index, Count] :
         {std::pair(Thread, Threads),
          {Block, Blocks},
          {Running->indexInGrid(Axis), Blocks * Threads}})
      if (Step == Count && !Run.Atoms.varies(First - Index))
        return true;
  }
  return false;
}

void Interpreter::startCounter(const Counter &Each, Path &Inside,
                               const Value *First) {
  Poly Step = Each.Update->Number;
  if (const Node *Amount = amountOf(*Each.Update)) {
    llvm::SaveAndRestore Quiet(Rehearsing, true);
    size_t Mark = Store.mark();
    Step = evaluate(*Amount)->Number *
           (Each.Update->Op == Operator::Subtract ? -1 : 1);
    Store.undo(Mark);
  }
  bool Rises = Step.isNonNegative();
  if (Run.Atoms.varies(Step) || Step == 0 || First->Target ||
      (!Rises && !(0 - Step).isNonNegative()))
    return;
  std::optional<Poly> Start = First->Number, Open;
  Atom Range = Run.Atoms.ranged(Rises ? Start : Open, Rises ? Open : Start,
                                coversEveryIndex(First->Number, Step));
  Inside.Counters.push_back(Range);
  Inside.Test = Step;
  Store.write(evaluate(*Each.Name), Each.Name->Ty,
              Store.keep({Poly::of(Range)}));
}

void Interpreter::pass(const Node &Loop, Path *Inside, Landing &Breaks) {
  Landing Continues{Store.mark()};
  llvm::SaveAndRestore BreakTo(Active->Breaks, &Breaks);
  llvm::SaveAndRestore ContinueTo(Active->Continues, &Continues);
  const Value *Condition = nullptr;
  auto Test = [&] {
    if (!Loop.child(0) || !Alive)
      return;
    Condition = complete(*Loop.child(0));
    if (truth(*Condition) != true || Rehearsing)
      Breaks.Paths.push_back(Store.changesSince(Breaks.Mark));
  };
  if (!Loop.Variant)
    Test();
  if (Condition && Inside)
    addGuards(*Inside, *Condition, true);
  execute(Loop.child(2));
  Along = Inside ? Inside : Along;
  land(Continues);
  execute(Loop.child(1));
  if (Loop.Variant)
    Test();
}

void Interpreter::loop(const Node &Statement) {
  const Node *Condition = Statement.child(0);
  llvm::SaveAndRestore Start(Along);
  llvm::SaveAndRestore Open(Active->OpenBranches, Active->OpenBranches + 1);
  if (Statement.Variant && withoutCasts(Condition)->is(NodeKind::Constant) &&
      !withoutCasts(Condition)->Number) {
    // The do { } while (0) of a macro.
    Landing Breaks{Store.mark()};
    llvm::SaveAndRestore BreakTo(Active->Breaks, &Breaks);
    llvm::SaveAndRestore ContinueTo(Active->Continues, &Breaks);
    execute(Statement.child(2));
    return land(Breaks);
  }

  size_t Mark = Store.mark();
  std::vector<Counter> Counters = counters(Statement);
  std::vector<const Value *> Firsts;
  Firsts.reserve(Counters.size());
  for (const Counter &Each : Counters)
    Firsts.push_back(Store.read(*evaluate(*Each.Name), Each.Name->Ty));
  bool Nested = Rehearsing;
  Memory::Changes Written;
  {
    llvm::SaveAndRestore Quiet(Rehearsing, true);
    if (!Nested && Condition && !Statement.Variant &&
        !anyNode(Condition,
                 [](const Node &Part) {
                   return Part.is(NodeKind::Call) ||
                          Part.is(NodeKind::Assign) ||
                          Part.is(NodeKind::Step) || Part.is(Operator::And) ||
                          Part.is(Operator::Or) ||
                          Part.is(NodeKind::Conditional);
                 }) &&
        truth(*evaluate(*Condition)) == false)
      return;
    // What a rehearsal returns or jumps with is not what the function does.
    Activation Scratch{Active->Call, {Mark}};
    Scratch.OpenBranches = 1;
    llvm::SaveAndRestore Borrowed(Active, &Scratch);
    for (const Counter &Each : Counters)
      Store.write(evaluate(*Each.Name), Each.Name->Ty,
                  Store.unknown(Each.Name->Ty, true));
    Landing Breaks{Mark};
    pass(Statement, nullptr, Breaks);
    Breaks.Paths.push_back(Store.changesSince(Mark));
    Written = Breaks.Paths.back();
    Store.undo(Mark);
    Along = Start.get();
    if (Nested) {
      Alive = true;
      Breaks.Paths.emplace_back();
      return merge(Mark, Breaks.Paths, Memory::Blend::Passes);
    }
  }

  Alive = true;
  Path *Inside = enter(Statement);
  Inside->IsLoop = true;
  Inside->MayBreak = mayBreak(Statement.child(2));
  merge(Mark, {Memory::Changes(), Written}, Memory::Blend::Passes);
  for (auto [Each, First] : llvm::zip(Counters, Firsts))
    startCounter(Each, *Inside, First);
  Landing Breaks{Mark};
  pass(Statement, Inside, Breaks);
  countPasses(*Inside);

  // The loop ends after no pass or after some, never in the state that stood
  // for all of them; a counter's last value is not known.
  if (Condition && !Statement.Variant && !Breaks.Paths.empty())
    Breaks.Paths.front() = {};
  Along = Start.get();
  bool Ends = !Breaks.Paths.empty();
  land(Breaks);
  for (const Counter &Each : Counters) {
    const Value *Address = evaluate(*Each.Name);
    Store.write(Address, Each.Name->Ty, Store.unknown(Each.Name->Ty, true));
    noteAssignment(*Address->Target, nullptr, nullptr);
  }
  if (Condition &&
      anyNode(Condition,
              [](const Node &Part) {
                return Part.is(NodeKind::Call) || Part.is(NodeKind::Assign) ||
                       Part.is(NodeKind::Step);
              }) &&
      Ends) {
    // The test that ends the loop has its effects too.
    llvm::SaveAndRestore Quiet(Rehearsing, true);
    complete(*Condition);
  }
  Alive = Ends;
}

void Interpreter::countPasses(Path &Inside) {
  Poly Step = std::exchange(Inside.Test, 0);
  if (Inside.Counters.size() != 1 || Inside.Guards.size() != 1)
    return;
  Atom Range = Inside.Counters[0];
  const std::optional<Poly> &First = Run.Atoms[Range].Left;
  Guard &Bound = Inside.Guards[0];
  // `i != n` stops a counter that rises by one just as `i < n` does.
  if (const Value *Test = Bound.Comparison;
      Test->is(Operator::NotEqual) && Step == 1 &&
      Test->From[0]->Number == Poly::of(Range))
    Bound = {Test->From[1]->Number - Poly::of(Range) - 1, true, Test};
  if (First && Bound.Linear && Bound.Slack.coefficient(Range) == Poly(-1))
    Inside.Passes = Run.Atoms.apply(
        Operator::Divide, Bound.Slack.substitute(Range, *First) + Step, Step);
}

} // namespace cudafix
