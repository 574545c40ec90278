// What the inactive #if branches mention. An edit must stay right under them,
// though they are not in the AST.
#ifndef CUDAFIX_EDIT_INACTIVECODE_H
#define CUDAFIX_EDIT_INACTIVECODE_H

#include "Edit/Tokens.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <vector>

namespace cudafix {

class ParsedUnit;

class InactiveCode {
public:
  explicit InactiveCode(const ParsedUnit &Unit);

  bool mentions(llvm::StringRef Word) const { return Words.contains(Word); }
  bool mentions(llvm::StringRef Word, clang::SourceRange Within) const;
  /// True if another configuration gives the macro a definition of its own.
  bool redefines(llvm::StringRef Macro) const { return Macros.contains(Macro); }
  /// The tokens of all those definitions, without the parameters.
  llvm::ArrayRef<RawToken> bodiesOf(llvm::StringRef Macro) const;

private:
  void scan(clang::SourceRange Branch);
  void addDefinition(llvm::ArrayRef<RawToken> Operands);

  const ParsedUnit &Unit;
  /// Each word's places, sorted.
  llvm::StringMap<std::vector<clang::SourceLocation>> Words;
  llvm::StringMap<std::vector<RawToken>> Macros;
};

} // namespace cudafix

#endif
