// A macro's body as words, with the macros inside it expanded.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_MACROBODY_H
#define CUDAFIX_SYNTAXRULES_CHECKS_MACROBODY_H

#include "SyntaxRules/Outline.h"

namespace cudafix::syntax {

struct MacroBody {
  /// Stands for each evaluation of the argument.
  static constexpr llvm::StringRef Argument = "<argument>";
  /// Stands for any literal, a stringified argument included.
  static constexpr llvm::StringRef Literal = "<literal>";

  MacroBody(const Outline &Code, const clang::MacroInfo &Macro);

  /// Empty outside the body.
  llvm::StringRef at(size_t Index) const {
    return Index < Words.size() ? Words[Index] : "";
  }
  bool has(llvm::StringRef Word) const {
    return llvm::is_contained(Words, Word);
  }

  std::vector<llvm::StringRef> Words;
  /// It pastes tokens, or uses a macro that another configuration redefines.
  bool IsUncertain = false;
};

} // namespace cudafix::syntax

#endif
