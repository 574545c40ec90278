#include "Edit/InactiveCode.h"
#include "Frontend/ParsedUnit.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix {

InactiveCode::InactiveCode(const ParsedUnit &Unit) : Unit(Unit) {
  for (SourceRange Branch : Unit.SkippedRanges)
    scan(Branch);
  for (auto &Word : Words)
    llvm::sort(Word.second);
}

void InactiveCode::scan(SourceRange Branch) {
  const SourceManager &Sources = Unit.sources();
  auto [File, Begin] = Sources.getDecomposedLoc(Branch.getBegin());
  StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Unit.Context.getLangOpts(),
            Text.begin(), Text.begin() + Begin, Text.end());

  std::vector<StringRef> Seen;
  Token Next;
  while (!Raw.LexFromRawLexer(Next) && Next.getLocation() < Branch.getEnd()) {
    if (Next.isNot(tok::raw_identifier))
      continue;
    Seen.push_back(Next.getRawIdentifier());
    Words[Seen.back()].push_back(Next.getLocation());
  }

  // "#ifndef X, #define X" is skipped only because X is already there.
  if (Seen.size() >= 4 && Seen[0] == "ifndef" &&
      llvm::is_contained(llvm::drop_begin(Seen, 2), Seen[1]))
    return;
  for (size_t I = 1; I < Seen.size(); ++I)
    if (Seen[I - 1] == "define")
      Macros.insert(Seen[I]);
}

bool InactiveCode::mentions(StringRef Word, SourceRange Within) const {
  auto Found = Words.find(Word);
  if (Found == Words.end())
    return false;
  CharSourceRange Range = Unit.sources().getExpansionRange(Within);
  auto First = llvm::lower_bound(Found->second, Range.getBegin());
  return First != Found->second.end() && *First <= Range.getEnd();
}

} // namespace cudafix
