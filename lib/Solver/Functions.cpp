// The functions of <cmath> that sizes are computed with. Their terms have no
// algebra, but they are evaluated once their arguments are known.
#include "Solver/Symbols.h"
#include <cmath>
#include <numeric>

namespace cudafix {
namespace {

struct Formula {
  llvm::StringRef Name;
  double (*Apply)(double, double);
  bool IsWhole = false;
};

constexpr Formula Formulas[] = {
    {"sqrt", [](double X, double) { return std::sqrt(X); }},
    {"cbrt", [](double X, double) { return std::cbrt(X); }},
    {"log", [](double X, double) { return std::log(X); }},
    {"log2", [](double X, double) { return std::log2(X); }},
    {"log10", [](double X, double) { return std::log10(X); }},
    {"exp2", [](double X, double) { return std::exp2(X); }},
    {"fabs", [](double X, double) { return std::fabs(X); }},
    {"pow", [](double X, double Y) { return std::pow(X, Y); }},
    {"ceil", [](double X, double) { return std::ceil(X); }, true},
    {"round", [](double X, double) { return std::round(X); }, true},
    {"lround", [](double X, double) { return std::round(X); }, true},
    {"__clz",
     [](double X, double) -> double {
       return llvm::countl_zero(uint32_t(int64_t(X)));
     },
     true},
    {"__ffs",
     [](double X, double) -> double {
       return X == 0 ? 0 : llvm::countr_zero(uint32_t(int64_t(X))) + 1;
     },
     true},
    {"__popc",
     [](double X, double) -> double {
       return llvm::popcount(uint32_t(int64_t(X)));
     },
     true},
    {"gcd",
     [](double X, double Y) -> double {
       return std::gcd(int64_t(X), int64_t(Y));
     },
     true},
    {"exponent", [](double X, double) { return X == 0 ? 0 : std::logb(X) + 1; },
     true},
};

} // namespace

Poly Symbols::call(int64_t Which, const Poly &Left, const Poly &Right) {
  if (auto First = realValue(Left), Second = realValue(Right); First && Second)
    return real(Formulas[Which].Apply(*First, *Second));
  Poly Result =
      intern(SymbolKind::Function, Operator::None, Left, Right, Which);
  return Formulas[Which].IsWhole ? apply(SymbolKind::Truncation, Result)
                                 : Result;
}

std::optional<Poly> Symbols::call(llvm::StringRef Name, const Poly &Left,
                                  const Poly &Right) {
  // Each has a form for floats, and the device has faster ones such as __powf.
  for (auto [Which, Each] : llvm::enumerate(Formulas))
    if (Name == Each.Name ||
        (Name.ends_with("f") && Name.ltrim('_').drop_back() == Each.Name))
      return call(Which, Left, Right);
  return std::nullopt;
}

} // namespace cudafix
