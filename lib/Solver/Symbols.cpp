#include "Solver/Symbols.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cudafix {
namespace {

std::optional<bool> compare(Operator Op, int64_t Difference) {
  switch (Op) {
  case Operator::Less:
    return Difference < 0;
  case Operator::LessEqual:
    return Difference <= 0;
  case Operator::Greater:
    return Difference > 0;
  case Operator::GreaterEqual:
    return Difference >= 0;
  case Operator::Equal:
    return Difference == 0;
  case Operator::NotEqual:
    return Difference != 0;
  default:
    return std::nullopt;
  }
}

std::optional<int64_t> fold(Operator Op, int64_t Left, int64_t Right) {
  switch (Op) {
  case Operator::Remainder:
    return Right ? std::optional(Left % Right) : std::nullopt;
  case Operator::BitAnd:
    return Left & Right;
  case Operator::BitOr:
    return Left | Right;
  case Operator::BitXor:
    return Left ^ Right;
  default:
    return std::nullopt;
  }
}

} // namespace

Poly Symbols::fresh(bool Varies, bool Real) {
  Table.push_back({.Varies = Varies, .Real = Real});
  return Poly::of(Table.size() - 1);
}

Atom Symbols::ranged(std::optional<Poly> Low, std::optional<Poly> High,
                     bool Dense) {
  Table.push_back({Meaning::Ranged, Operator::None, std::move(Low),
                   std::move(High), true, false, Dense});
  return Table.size() - 1;
}

Poly Symbols::intern(Meaning Is, Operator Op, const Poly &Left,
                     const Poly &Right) {
  bool Varies = varies(Left) || varies(Right);
  if (Left.isBroken() || Right.isBroken())
    return fresh(Varies);
  auto [Entry, IsNew] =
      Interned.try_emplace({Is, Op, Left, Right}, Table.size());
  if (IsNew)
    Table.push_back({Is, Op, Left, Right, Varies, Is == Meaning::Ratio});
  return Poly::of(Entry->second);
}

Poly Symbols::divide(const Poly &Left, const Poly &Right) {
  if (std::optional<Poly> Exact = Left.dividedBy(Right))
    return *Exact;
  if (std::optional<int64_t> Divisor = Right.constant(); Divisor > 0) {
    if (std::optional<int64_t> Dividend = Left.constant())
      return *Dividend / *Divisor;
    int64_t Rest = Left.constantTerm();
    if (std::optional<Poly> Whole = (Left - Rest).dividedBy(Right))
      return *Whole + llvm::divideFloorSigned(Rest, *Divisor);
  } else if (std::optional<Poly> Whole = (Left + 1).dividedBy(Right)) {
    return *Whole - 1;
  }
  return intern(Meaning::Operation, Operator::Divide, Left, Right);
}

Poly Symbols::apply(Operator Op, const Poly &Left, const Poly &Right) {
  std::optional<int64_t> First = Left.constant(), Second = Right.constant();
  if (Op == Operator::Add)
    return Left + Right;
  if (Op == Operator::Subtract)
    return Left - Right;
  if (Op == Operator::Multiply)
    return Left * Right;
  if (Op == Operator::Divide)
    return divide(Left, Right);
  if (Op == Operator::ShiftLeft && Second >= 0 && Second < 63)
    return Left * (int64_t(1) << *Second);
  if (Op == Operator::ShiftRight && Second >= 0 && Second < 63 &&
      First.value_or(0) >= 0)
    return divide(Left, int64_t(1) << *Second);
  if (Op == Operator::Remainder || Op == Operator::BitAnd)
    Dividends.insert(Left);
  if (Op == Operator::Remainder && Left.dividedBy(Right))
    return 0;
  if (First && Second)
    if (std::optional<int64_t> Folded = fold(Op, *First, *Second))
      return *Folded;
  if (std::optional<int64_t> Difference = (Left - Right).constant())
    if (std::optional<bool> Truth = compare(Op, *Difference))
      return *Truth;
  return intern(Meaning::Operation, Op, Left, Right);
}

Poly Symbols::apply(Meaning Is, const Poly &Left, const Poly &Right) {
  if (Is == Meaning::Ratio) {
    if (std::optional<Poly> Exact = Left.dividedBy(Right))
      return *Exact;
  } else if (Is == Meaning::Truncation) {
    if (!isReal(Left))
      return Left;
    if (auto Only = Left.atom(); Only && Table[*Only].Is == Meaning::Ratio &&
                                 !isReal(*Table[*Only].Left) &&
                                 !isReal(*Table[*Only].Right))
      return divide(*Table[*Only].Left, *Table[*Only].Right);
  } else if (std::optional<int64_t> Gap = (Left - Right).constant()) {
    return (*Gap < 0) == (Is == Meaning::Minimum) ? Left : Right;
  }
  return intern(Is, Operator::None, Left, Right);
}

Poly Symbols::ceiling(const Poly &Number) {
  if (!isReal(Number))
    return Number;
  std::optional<Atom> Only = Number.atom();
  if (!Only || Table[*Only].Is != Meaning::Ratio ||
      isReal(*Table[*Only].Left + *Table[*Only].Right))
    return fresh(varies(Number));
  const Symbol &Ratio = Table[*Only];
  return divide(*Ratio.Left + *Ratio.Right - 1, *Ratio.Right);
}

std::optional<Poly> Symbols::roundedUp(const Poly &Floor) {
  const Symbol *Division = quotient(Floor);
  if (!Division || !takesRemainderOf(*Division->Left))
    return std::nullopt;
  RoundedUp.insert(*Division->Left);
  return divide(*Division->Left + *Division->Right - 1, *Division->Right);
}

bool Symbols::varies(const Poly &Number) const {
  return Number.anyAtom([&](Atom Each) { return Table[Each].Varies; });
}

bool Symbols::isReal(const Poly &Number) const {
  return Number.anyAtom([&](Atom Each) { return Table[Each].Real; });
}

const Symbol *Symbols::quotient(const Poly &Number) const {
  std::optional<Atom> Only = Number.atom();
  return Only && Table[*Only].Op == Operator::Divide ? &Table[*Only] : nullptr;
}

bool Symbols::takesRemainderOf(const Poly &Number) const {
  return Dividends.contains(Number);
}

bool Symbols::requiresMultiple(const Poly &Number) const {
  return takesRemainderOf(Number) && !RoundedUp.contains(Number);
}

Poly Symbols::bounded(Poly Number, bool Upper) const {
  std::vector<Atom> Divisions;
  Number.anyAtom([&](Atom Each) {
    if (Table[Each].Op == Operator::Divide)
      Divisions.push_back(Each);
    return false;
  });
  for (Atom Each : Divisions) {
    const Symbol &Division = Table[Each];
    std::optional<Poly> Factor = Number.coefficient(Each);
    std::optional<Poly> Times =
        Factor ? Factor->dividedBy(*Division.Right) : std::nullopt;
    if (!Times || (!Times->isNonNegative() && !(0 - *Times).isNonNegative()))
      continue;
    Poly Product = Times->isNonNegative() == Upper
                       ? *Division.Left
                       : *Division.Left - *Division.Right + 1;
    Number = Number.substitute(Each, 0) + *Times * Product;
  }
  return Number;
}

} // namespace cudafix
