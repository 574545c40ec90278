#include "Edit/InactiveCode.h"
#include "Frontend/ParsedUnit.h"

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
  StringRef Text = Sources.getBufferData(File).slice(
      Begin, Sources.getFileOffset(Branch.getEnd()));
  std::vector<StringRef> Seen;
  for (const RawToken &Next : tokenise(Text))
    if (Next.isWord()) {
      Seen.push_back(Next.Text);
      Words[Next.Text].push_back(Branch.getBegin().getLocWithOffset(
          static_cast<int>(Next.Text.begin() - Text.begin())));
    }

  // "#ifndef X, #define X" is skipped only because X is already there.
  if (Seen.size() >= 4 && Seen[0] == "ifndef" &&
      llvm::is_contained(llvm::drop_begin(Seen, 2), Seen[1]))
    return;
  for (const DirectiveLine &Next : directivesIn(Text))
    if (Next.Name == "define" && !Next.Operands.empty())
      addDefinition(Next.Operands);
}

void InactiveCode::addDefinition(ArrayRef<RawToken> Operands) {
  StringRef Name = Operands.consume_front().Text;
  ArrayRef<RawToken> Parameters = leadingGroup(Operands);
  // After a space, the parenthesis belongs to the body.
  if (!Parameters.empty() && Parameters.front().Text.begin() != Name.end())
    Parameters = {};
  llvm::copy_if(Operands.drop_front(Parameters.size()),
                std::back_inserter(Macros[Name]), [&](const RawToken &Next) {
                  return !llvm::is_contained(Parameters, Next.Text);
                });
}

ArrayRef<RawToken> InactiveCode::bodiesOf(StringRef Macro) const {
  auto Found = Macros.find(Macro);
  if (Found == Macros.end())
    return {};
  return Found->second;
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
