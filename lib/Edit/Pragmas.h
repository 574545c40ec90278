// The pragmas of a piece of text. They are read as tokens, since they bind an
// edit whether or not this build knows them.
#ifndef CUDAFIX_EDIT_PRAGMAS_H
#define CUDAFIX_EDIT_PRAGMAS_H

#include "Edit/MacroWords.h"

namespace cudafix {

/// As "private(a, b)".
struct Clause {
  llvm::StringRef Name;
  /// From the name to the closing parenthesis.
  llvm::StringRef Text;
  std::vector<llvm::StringRef> Words;
};

struct Pragma {
  /// The directive, or the use of _Pragma or of a macro that can write one.
  llvm::StringRef Text;
  /// Those outside parentheses, and all of Unplaced.
  llvm::StringSet<> Words;
  std::vector<Clause> Clauses;
  /// Those that come from a macro or _Pragma, so that their clause is unknown.
  llvm::StringSet<> Unplaced;

  bool has(llvm::StringRef Word) const { return Words.contains(Word); }
  /// True if Word is surely in a clause of that name.
  bool lists(llvm::StringRef Name, llvm::StringRef Word) const;
  /// True also if a macro or _Pragma may put it there.
  bool mayList(llvm::StringRef Name, llvm::StringRef Word) const {
    return lists(Name, Word) || (has(Name) && Unplaced.contains(Word));
  }
  /// It belongs to OpenMP or OpenACC.
  bool isParallel() const { return has("omp") || has("acc"); }
};

/// In order, and with those of inactive branches. They point into Text.
std::vector<Pragma> pragmasIn(llvm::StringRef Text, const MacroWords &Macros);

} // namespace cudafix

#endif
