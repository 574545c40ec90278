// The words that a macro can expand to, in this configuration or another.
#ifndef CUDAFIX_EDIT_MACROWORDS_H
#define CUDAFIX_EDIT_MACROWORDS_H

#include "Edit/InactiveCode.h"

namespace cudafix {

class MacroWords {
public:
  struct Expansion {
    /// Those of its definitions and of the macros that they use. Parameters
    /// are left out.
    llvm::StringSet<> Words;
    /// Those inside its string literals.
    llvm::StringSet<> QuotedWords;
    /// Those of the literals that it hands straight to _Pragma.
    llvm::StringSet<> PragmaWords;
    /// It hands _Pragma something else, which any of its words may end up in.
    bool BuildsPragma = false;
    /// It turns an argument into a string.
    bool Stringifies = false;
    bool IsMacro = false;
    /// An inactive branch defines it, or a macro that it uses.
    bool Varies = false;
  };

  MacroWords(const ParsedUnit &Unit, const InactiveCode &Inactive)
      : Unit(Unit), Inactive(Inactive) {}

  /// Empty for a name that is never a macro.
  const Expansion &of(llvm::StringRef Name) const;
  /// The same for a piece of text, with the macros that it uses.
  Expansion of(llvm::ArrayRef<RawToken> Tokens) const;

private:
  void add(llvm::StringRef Name, Expansion &Into) const;
  void add(llvm::ArrayRef<RawToken> Tokens, Expansion &Into) const;

  const ParsedUnit &Unit;
  const InactiveCode &Inactive;
  mutable llvm::StringMap<Expansion> Known;
};

} // namespace cudafix

#endif
