// The preprocessor directives of a text, in active and inactive branches alike.
#ifndef CUDAFIX_PATCH_DIRECTIVES_H
#define CUDAFIX_PATCH_DIRECTIVES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudafix {

struct Directive {
  /// As "include".
  std::string Keyword;
  /// The rest, without comments, line splices and outer spaces.
  std::string Argument;
  /// The start of the line after it.
  unsigned End = 0;
  /// No brace is open around it.
  bool IsAtFileScope = true;
};

struct DirectiveOutline {
  std::vector<Directive> Directives;
  /// The line after the comments that head the file, such as a licence.
  unsigned AfterHeading = 0;
  /// The first token outside directives; the text's size if there is none.
  unsigned FirstCode = 0;
};

DirectiveOutline scanDirectives(llvm::StringRef Text);

} // namespace cudafix

#endif
