#include "Edit/Conditionals.h"
#include "Edit/SourceSpan.h"
#include "Frontend/ParsedUnit.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudafix {

bool isOnlyInHostPass(const ParsedUnit &Unit, SourceLocation From,
                      SourceLocation Where) {
  const SourceManager &Sources = Unit.sources();
  StringRef Text = sourceText(Unit, {Sources.getExpansionLoc(From),
                                     Sources.getExpansionLoc(Where)})
                       .value_or("");
  llvm::Regex TestsPass(
      "^if(n?def|[ \t!]+defined)[ \t(]+__CUDA_ARCH__[ \t)]*(/.*)?$");
  // The host pass is what was parsed, so an open branch of such a test is its.
  std::vector<bool> Open;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.trim();
    if (!Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    if (Line.starts_with("if"))
      Open.push_back(TestsPass.match(Line));
    else if (Line.starts_with("endif") && !Open.empty())
      Open.pop_back();
  }
  return llvm::is_contained(Open, true);
}

} // namespace cudafix
