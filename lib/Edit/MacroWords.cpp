#include "Edit/MacroWords.h"
#include "Core/Text.h"
#include "Frontend/ParsedUnit.h"
#include <deque>

using namespace clang;

namespace cudafix {

void MacroWords::add(ArrayRef<RawToken> Tokens, Expansion &Into) const {
  for (auto [Index, Next] : llvm::enumerate(Tokens)) {
    if (tok::isStringLiteral(Next.Kind))
      Into.QuotedWords.insert_range(wordsOf(Next.Text));
    if (Next.isWord() && Into.Words.insert(Next.Text).second)
      add(Next.Text, Into);
    Into.Stringifies |= Next.Kind == tok::hash;
    if (Next != "_Pragma")
      continue;
    ArrayRef<RawToken> Operand = leadingGroup(Tokens.drop_front(Index + 1));
    if (Operand.size() == 3 && tok::isStringLiteral(Operand[1].Kind))
      Into.PragmaWords.insert_range(wordsOf(Operand[1].Text));
    else
      Into.BuildsPragma = true;
  }
}

void MacroWords::add(StringRef Name, Expansion &Into) const {
  Into.Varies |= Inactive.redefines(Name);
  Into.IsMacro |= Inactive.redefines(Name);
  add(Inactive.bodiesOf(Name), Into);

  const IdentifierInfo *Macro = Unit.Preprocessor.getIdentifierInfo(Name);
  for (const MacroDirective *Step =
           Unit.Preprocessor.getLocalMacroDirectiveHistory(Macro);
       Step; Step = Step->getPrevious()) {
    const auto *Definition = dyn_cast<DefMacroDirective>(Step);
    if (!Definition)
      continue;
    Into.IsMacro = true;
    const MacroInfo &Body = *Definition->getInfo();
    std::deque<std::string> Spellings;
    std::vector<RawToken> Tokens;
    for (const Token &Next : Body.tokens()) {
      const IdentifierInfo *Word = Next.getIdentifierInfo();
      if (!Word || Body.getParameterNum(Word) < 0)
        Tokens.push_back(
            {Word ? tok::raw_identifier : Next.getKind(),
             Spellings.emplace_back(Unit.Preprocessor.getSpelling(Next))});
    }
    add(Tokens, Into);
  }
}

MacroWords::Expansion MacroWords::of(ArrayRef<RawToken> Tokens) const {
  Expansion Result;
  add(Tokens, Result);
  return Result;
}

const MacroWords::Expansion &MacroWords::of(StringRef Name) const {
  auto [Entry, IsNew] = Known.try_emplace(Name);
  if (IsNew)
    add(Name, Entry->second);
  return Entry->second;
}

} // namespace cudafix
