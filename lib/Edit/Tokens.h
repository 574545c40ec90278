// Source text as tokens, for what the AST does not hold: directives, inactive
// branches and spelling. Comments and the insides of strings are never seen.
#ifndef CUDAFIX_EDIT_TOKENS_H
#define CUDAFIX_EDIT_TOKENS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

/// Not preprocessed: a keyword or a macro's name is a word like any other.
struct RawToken {
  clang::tok::TokenKind Kind;
  /// A part of the text that was read, so it also tells the place.
  llvm::StringRef Text;
  bool StartsLine = false;

  bool isWord() const { return Kind == clang::tok::raw_identifier; }
  bool operator==(llvm::StringRef Spelling) const { return Text == Spelling; }
};

std::vector<RawToken> tokenise(llvm::StringRef Text);

/// From the first token to the last; empty if there is none.
llvm::StringRef textOf(llvm::ArrayRef<RawToken> Tokens);

/// Text with each "//" comment turned into a block comment, and no space at its
/// ends, so that more can follow it on the line.
std::string withBlockComments(llvm::StringRef Text);

/// From the bracket that Tokens open with to the one that closes it, or to the
/// end if none does. Empty unless they open with "(" or "[".
llvm::ArrayRef<RawToken> leadingGroup(llvm::ArrayRef<RawToken> Tokens);

/// The line that Tokens open with, if it is a directive; otherwise empty.
llvm::ArrayRef<RawToken> leadingDirective(llvm::ArrayRef<RawToken> Tokens);

struct DirectiveLine {
  /// As "ifdef" or "pragma".
  llvm::StringRef Name;
  std::vector<RawToken> Operands;

  /// From the "#" to the last token.
  llvm::StringRef Text;

  bool opensConditional() const { return Name.starts_with("if"); }
};

/// In active and inactive branches alike.
std::vector<DirectiveLine> directivesIn(llvm::StringRef Text);

} // namespace cudafix

#endif
