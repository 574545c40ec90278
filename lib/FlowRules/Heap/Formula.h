// Writes a demand's size as a product in size_t, in the names of a host
// function.
#ifndef CUDAFIX_FLOWRULES_HEAP_FORMULA_H
#define CUDAFIX_FLOWRULES_HEAP_FORMULA_H

#include "FlowRules/FlowRule.h"
#include "FlowRules/Heap/Demand.h"
#include "FlowRules/Spelling.h"

namespace cudafix::heap {

/// Factors, each in parentheses if it needs them.
using Product = std::vector<std::string>;

/// The factors joined by `*`, the first of them a size_t.
std::string inSizeT(Product Factors);

class Formula {
public:
  /// At is a point on the host, as momentBefore gives it.
  Formula(const Moment &At, const FlowContext &Context);

  /// Each gives nothing if the value cannot be named at At.
  std::optional<Spelled> value(const Value *Number, const Moment &Known) const;
  std::optional<Product> product(llvm::ArrayRef<Factor> Factors,
                                 const Launch &Grid) const;
  std::optional<Product> bytesEach(const Demand &Held) const;
  /// A heap size that holds the demands together, with headroom.
  std::optional<std::string>
  limit(llvm::ArrayRef<const Demand *> Demands) const;

private:
  void read(llvm::StringRef File, llvm::ArrayRef<llvm::StringRef> Folders);
  bool knows(llvm::StringRef Expression) const;
  std::optional<Spelled> inParts(const Value *Number,
                                 const Moment &Known) const;
  /// Prefers `grid.x` where Number is one of the launch's dimensions.
  std::optional<Spelled> extent(const Value *Number, const Launch &Grid) const;
  std::optional<Product> term(const Demand &Held) const;

  Moment At;
  const FlowContext &Context;
  /// The text above At, and that of the headers that it includes, by path.
  llvm::StringMap<llvm::StringRef> Visible;
};

} // namespace cudafix::heap

#endif
