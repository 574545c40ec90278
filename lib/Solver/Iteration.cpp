// What a loop computes from the pass before. Such a term has no algebra, but it
// is evaluated pass by pass once its operands are known.
#include "Solver/Symbols.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

constexpr size_t MaxOperands = 24;
/// Loops that compute a size or an index are short.
constexpr int64_t MaxPasses = 300;

} // namespace

std::vector<Poly> Symbols::operandsOf(const Symbol &Iteration) const {
  std::vector<Poly> All{*Iteration.Left};
  for (const Symbol *Rest = symbolOf(*Iteration.Right);
       Rest && Rest->Is == SymbolKind::List; Rest = symbolOf(*Rest->Right))
    All.push_back(*Rest->Left);
  return All;
}

std::optional<int64_t> Symbols::evaluate(const Symbol &Iteration,
                                         llvm::ArrayRef<int64_t> Operands) {
  const Recurrence &Rule = Recurrences[Iteration.Test.constantTerm()];
  int64_t Wanted = Operands.consume_front();
  if (Wanted < 0 || Wanted > MaxPasses)
    return std::nullopt;
  auto &States = Rule.States[Operands.vec()];
  if (States.empty())
    States.emplace_back(Operands.take_front(Rule.Next.size()));
  // A pass is known to go on if a later one has been evaluated.
  int64_t Known = States.size() - 1;
  PassesEvaluated += Rule.Stops ? Known : 0;
  if (!Rule.Stops && Wanted <= Known)
    return States[Wanted][0];
  for (int64_t Pass = Known; Pass <= MaxPasses; ++Pass, ++PassesEvaluated) {
    Substitution Now;
    for (auto [Index, Each] : llvm::enumerate(Rule.Unknowns))
      Now[Each] =
          Index < Rule.Next.size() ? States[Pass][Index] : Operands[Index];
    Poly Ends = Rule.Stops ? substitute(*Rule.Stops, Now) : Pass == Wanted;
    if (Ends != 0)
      return Ends == 1 ? std::optional(States[Pass][0]) : std::nullopt;
    llvm::SmallVector<int64_t, 2> Next;
    for (auto [Formula, Variable] : llvm::zip(Rule.Next, Rule.Unknowns)) {
      std::optional<int64_t> Number = substitute(Formula, Now).constant();
      // The formula does not say what a number that overflows becomes.
      if (!Number || !Table[Variable].Range.contains(*Number))
        return std::nullopt;
      Next.push_back(*Number);
    }
    States.push_back(std::move(Next));
  }
  return std::nullopt;
}

Poly Symbols::iteration(int64_t Which, const Poly &Passes, const Poly &List) {
  Symbol Made{.Left = Passes, .Right = List, .Test = Which};
  std::vector<Poly> Operands = operandsOf(Made);
  // A list that grew too deep has become one lost value.
  if (Operands.size() != Recurrences[Which].Unknowns.size() + 1)
    return fresh({.Varies = true, .Cause = lossIn(List)});
  if (Passes == 0 && !Recurrences[Which].Stops)
    return Operands[1];
  std::vector<int64_t> Numbers;
  for (const Poly &Each : Operands)
    if (std::optional<int64_t> Known = Each.constant())
      Numbers.push_back(*Known);
  bool IsKnown = Numbers.size() == Operands.size();
  if (std::optional<int64_t> Result =
          IsKnown ? evaluate(Made, Numbers) : std::nullopt)
    return *Result;
  Poly Term =
      intern(SymbolKind::Iteration, Operator::None, Passes, List, Which);
  Symbol &Kept = Table[*Term.atom()];
  if (IsKnown && !Kept.Cause)
    Kept.Cause = lose(nullptr, "the loop is too long to follow pass by pass");
  return Term;
}

std::optional<Poly> Symbols::iterate(Recurrence Rule, std::vector<Poly> First,
                                     const Poly &Passes) {
  std::vector<Poly> Formulas = Rule.Next;
  Formulas.push_back(Rule.Stops.value_or(0));
  anyLeaf(Formulas, [&](Atom Each) {
    if (!llvm::is_contained(Rule.Unknowns, Each)) {
      Rule.Unknowns.push_back(Each);
      First.push_back(Poly::of(Each));
    }
    return false;
  });
  if (First.size() > MaxOperands)
    return std::nullopt;
  Poly List = 0;
  for (const Poly &Each : llvm::reverse(First))
    List = intern(SymbolKind::List, Operator::None, Each, List);
  Recurrences.push_back(std::move(Rule));
  return iteration(Recurrences.size() - 1, Passes, List);
}

bool Symbols::lacksAlgebra(const Poly &Number) const {
  return lossIn(Number) ||
         Number.anyAtom([&](Atom Each) { return Table[Each].Iterates; });
}

} // namespace cudafix
