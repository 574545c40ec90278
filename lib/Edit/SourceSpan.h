// From tokens in the AST to bytes in the user's files, through macros.
#ifndef CUDAFIX_EDIT_SOURCESPAN_H
#define CUDAFIX_EDIT_SOURCESPAN_H

#include "Core/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

class ParsedUnit;

/// The file text of exactly these tokens: plain text, a part of one macro
/// argument, or whole macro expansions. Nothing otherwise, outside user code,
/// or where a macro turns the argument into a string that is not a message.
std::optional<Span> editableSpan(const ParsedUnit &Unit,
                                 clang::SourceRange Tokens);

/// Where to show these tokens. Those of a macro's body stand at its use.
Span reportSpan(const ParsedUnit &Unit, clang::SourceRange Tokens);

/// The text of the tokens where editableSpan would find it, in any file.
std::optional<llvm::StringRef> sourceText(const ParsedUnit &Unit,
                                          clang::SourceRange Tokens);

/// The file text that gives rise to the tokens, with any macro's use taken
/// whole. Empty unless it lies in one file.
llvm::StringRef coveringText(const ParsedUnit &Unit, clang::SourceRange Tokens);

/// The whole text of the file in which the token, or its macro, is written.
llvm::StringRef fileTextAt(const ParsedUnit &Unit, clang::SourceLocation Token);

/// The macro whose use in the file gives rise to the token.
llvm::StringRef outerMacro(const ParsedUnit &Unit, clang::SourceLocation Token);

/// True if the token lies in an argument that a macro also makes a string of.
bool isStringified(const ParsedUnit &Unit, clang::SourceLocation Token);

inline Edit insertBefore(const Span &Where, std::string Text) {
  return {{Where.File, Where.Begin, Where.Begin}, std::move(Text)};
}
inline Edit insertAfter(const Span &Where, std::string Text) {
  return {{Where.File, Where.End, Where.End}, std::move(Text)};
}

} // namespace cudafix

#endif
