// The macros and functions that a file defines, found from its tokens alone.
#ifndef CUDAFIX_CONVENTIONS_DEFINITIONS_H
#define CUDAFIX_CONVENTIONS_DEFINITIONS_H

#include "Edit/Tokens.h"

namespace cudafix {

struct Definition {
  llvm::StringRef Name;
  bool IsMacro = false;
  /// Between the parentheses.
  llvm::ArrayRef<RawToken> Parameters;
  llvm::ArrayRef<RawToken> Body;
};

struct Definitions {
  explicit Definitions(llvm::ArrayRef<RawToken> Tokens);
  Definitions(const Definitions &) = delete;

  /// The tokens outside directives.
  std::vector<RawToken> Code;
  /// In every configuration. Members that are defined in a class are left out.
  std::vector<Definition> All;
  /// It defines a function or a variable that the linker sees only once.
  bool HasSymbols = false;

private:
  void addMacro(llvm::ArrayRef<RawToken> Line);
  void findFunctions();
};

/// From the brace that Tokens open with to the one that closes it.
llvm::ArrayRef<RawToken> leadingBlock(llvm::ArrayRef<RawToken> Tokens);

} // namespace cudafix

#endif
