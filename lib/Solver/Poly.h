// The symbolic form of a number: a sum of products of constants and unknowns.
#ifndef CUDAFIX_SOLVER_POLY_H
#define CUDAFIX_SOLVER_POLY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>

namespace cudafix {

/// An unknown number. Symbols says what is known about it.
using Atom = unsigned;

class Poly {
public:
  struct Term {
    /// Sorted; empty for the constant term.
    llvm::SmallVector<Atom, 2> Atoms;
    int64_t Factor = 0;

    bool operator==(const Term &) const = default;
  };

  Poly(int64_t Constant = 0);
  static Poly of(Atom Unknown);

  llvm::ArrayRef<Term> terms() const { return Terms; }
  /// True after overflow or too many terms. Such a form equals nothing.
  bool isBroken() const { return Broken; }
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  /// The atom, if the form is nothing more.
  std::optional<Atom> atom() const;
  bool mentions(Atom Unknown) const;
  bool anyAtom(llvm::function_ref<bool(Atom)> Test) const;
  /// Whether no term is negative; unknowns are taken to be positive.
  bool isNonNegative() const;

  /// The C for which the form is C * Unknown + the rest, if it is linear.
  std::optional<Poly> coefficient(Atom Unknown) const;
  Poly substitute(Atom Unknown, const Poly &Replacement) const;
  /// The exact quotient, if there is one and Divisor is a single term or the
  /// quotient a constant.
  std::optional<Poly> dividedBy(const Poly &Divisor) const;

  /// The greatest common divisor of the terms that have atoms; 0 if none has.
  int64_t commonFactor() const;
  /// Divided by commonFactor, with the constant term rounded down. It is
  /// negative for the same atoms as the whole form.
  Poly reduced() const;

  friend Poly operator+(const Poly &Left, const Poly &Right);
  friend Poly operator*(const Poly &Left, const Poly &Right);
  friend Poly operator-(const Poly &Left, const Poly &Right) {
    return Left + Right * -1;
  }
  bool operator==(const Poly &Other) const {
    return !Broken && !Other.Broken && Terms == Other.Terms;
  }
  size_t hash() const;
  /// An arbitrary order, for maps.
  bool operator<(const Poly &Other) const;

private:
  void add(const Term &Extra);

  llvm::SmallVector<Term, 1> Terms;
  bool Broken = false;
};

/// Whether Left is greater for every input: by a constant, or by a ratio.
/// Anything looser could rest on an unknown that is really zero.
bool exceeds(const Poly &Left, const Poly &Right);
inline bool fits(const Poly &Needed, const Poly &Available) {
  return (Available - Needed).isNonNegative();
}

} // namespace cudafix

#endif
