// The OpenMP and OpenACC regions of a function, and what they do to a local
// array. They count whether or not this build has them switched on.
#ifndef CUDAFIX_SYNTAXRULES_STACK_PARALLELREGIONS_H
#define CUDAFIX_SYNTAXRULES_STACK_PARALLELREGIONS_H

#include "Edit/Pragmas.h"
#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

struct PrivateClause {
  /// From the name to the closing parenthesis.
  Span Bytes;
  std::vector<llvm::StringRef> Names;
};

struct Sharing {
  /// A thread or a task takes a copy of its own.
  bool IsCopied = false;
  /// The "private" clauses that list the array. Each can be "firstprivate".
  std::vector<PrivateClause> PrivateClauses;
  /// Why it must stay an array; empty if it need not.
  llvm::StringRef Obstacle;
};

class ParallelRegions {
public:
  ParallelRegions(const Outline &Code, const FunctionOutline &In);

  bool empty() const { return Regions.empty(); }
  /// True if a region's pragma begins within Bytes.
  bool beginWithin(const Span &Bytes) const;
  /// Live runs from the array's declaration to the end of its block.
  Sharing sharingOf(const clang::VarDecl &Array, const Span &Live) const;

private:
  struct Region {
    Pragma Head;
    Span Bytes;
    /// The statement below the pragma.
    Extent Body;
  };

  const Outline &Code;
  std::vector<Region> Regions;
};

} // namespace cudafix::syntax

#endif
