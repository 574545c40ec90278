// Places new statements so that they look like their neighbours.
#ifndef CUDAFIX_EDIT_LAYOUT_H
#define CUDAFIX_EDIT_LAYOUT_H

#include "Core/Finding.h"
#include "clang/AST/Stmt.h"

namespace cudafix {

class ParsedUnit;

/// A statement as it stands in its file.
class StatementText {
public:
  /// Nothing unless the statement and its semicolon are plain file text or
  /// whole macro expansions.
  static std::optional<StatementText> of(const ParsedUnit &Unit,
                                         const clang::Stmt &Statement);

  /// Includes the semicolon.
  const Span &span() const { return Bytes; }
  /// The whole text of the statement's file.
  llvm::StringRef file() const { return File; }
  /// What separates this statement from a new neighbour: a new line with the
  /// same indentation, or a space if it does not begin its line.
  std::string separator() const;

  /// Goes above any #pragma lines that belong to the statement.
  Edit prepend(llvm::StringRef Statement) const;
  /// Goes below a comment that ends the statement's line.
  Edit append(llvm::StringRef Statement) const;
  /// Makes a block of the unbraced body of Parent, with Before and After, which
  /// may be empty, as its first and last statement.
  std::vector<Edit> enclose(const ParsedUnit &Unit, const clang::Stmt &Parent,
                            llvm::StringRef Before,
                            llvm::StringRef After) const;

private:
  StatementText(Span Bytes, llvm::StringRef File, const clang::Stmt &Node)
      : Bytes(std::move(Bytes)), File(File), Node(&Node) {}
  bool beginsLine() const;
  Edit insertAt(size_t Offset, std::string Text) const;

  Span Bytes;
  llvm::StringRef File;
  const clang::Stmt *Node;
};

} // namespace cudafix

#endif
