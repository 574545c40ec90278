// Places new statements so that they look like their neighbours.
#ifndef CUDAFIX_CORE_STATEMENTTEXT_H
#define CUDAFIX_CORE_STATEMENTTEXT_H

#include "Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// The offsets of the `if (...)`, `else` or loop that an unbraced body follows.
struct BodyHead {
  unsigned Begin = 0;
  /// Nothing where no brace can go there, as in a macro.
  std::optional<unsigned> End;
};

/// A statement as it stands in its file. It only ever inserts around it, so
/// the same fix may edit the statement too.
class StatementText {
public:
  /// Statements and comments, not indented.
  using Lines = llvm::ArrayRef<std::string>;

  /// Bytes include the semicolon. File is the file's whole text.
  StatementText(Span Bytes, llvm::StringRef File)
      : Bytes(std::move(Bytes)), File(File) {}

  const Span &span() const { return Bytes; }
  llvm::StringRef file() const { return File; }
  /// What separates this statement from a new neighbour: a new line with the
  /// same indentation, or a space if it does not begin its line.
  std::string separator() const;
  /// The `//` comment that ends its line, with the space before it.
  llvm::StringRef trailingComment() const;

  /// Goes above the comments and pragmas that belong to the statement.
  Edit prepend(Lines New) const;
  /// The same, where the caller knows that they begin at the offset Lead.
  Edit prepend(Lines New, unsigned Lead) const;
  /// Goes below a comment that ends the statement's line.
  Edit append(Lines New) const;
  /// Makes a block of an unbraced body. Before and After may be empty.
  std::vector<Edit> enclose(const BodyHead &Head, Lines Before,
                            Lines After) const;
  /// Takes the line too, if nothing else is on it.
  Edit remove() const;

private:
  bool beginsLine() const;
  /// The end of its last line, if only a comment lies between.
  std::optional<unsigned> quietEnd() const;
  /// The start of the first line that belongs to it.
  unsigned top() const;
  std::string separatorFor(Lines New) const;
  Edit insertAt(unsigned Offset, std::string Text) const;

  Span Bytes;
  llvm::StringRef File;
};

} // namespace cudafix

#endif
