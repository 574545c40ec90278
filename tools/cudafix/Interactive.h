// --interactive: shows each repair and asks, as git add -p does.
#ifndef CUDAFIX_TOOL_INTERACTIVE_H
#define CUDAFIX_TOOL_INTERACTIVE_H

#include "Report/Sources.h"
#include "llvm/Support/raw_ostream.h"
#include <istream>

namespace cudafix {

class Reviewer {
public:
  Reviewer(Sources &Text, std::istream &Answers, llvm::raw_ostream &Screen)
      : Text(Text), Answers(Answers), Screen(Screen) {}

  /// The end of the input counts as "quit".
  bool accepts(const Finding &Found);

private:
  bool ask(const Finding &Found);

  Sources &Text;
  std::istream &Answers;
  llvm::raw_ostream &Screen;
  /// Answers that stand for later repairs too.
  llvm::StringMap<bool> ForFile, ForRule;
  bool Quit = false;
};

} // namespace cudafix

#endif
