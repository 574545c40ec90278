#include "Edit/Pragmas.h"
#include "llvm/ADT/STLExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cudafix {
namespace {

Pragma readDirective(ArrayRef<RawToken> Line, const MacroWords &Macros) {
  Pragma Found{textOf(Line)};
  for (const RawToken &Next : Line.drop_front(2))
    if (Next.isWord())
      Found.Unplaced.insert_range(Macros.of(Next.Text).Words.keys());
  Found.Words = Found.Unplaced;
  for (ArrayRef Rest = Line.drop_front(2); !Rest.empty();) {
    ArrayRef<RawToken> List = leadingGroup(Rest.drop_front());
    Found.Words.insert(Rest.front().Text);
    if (!List.empty()) {
      Clause &Next = Found.Clauses.emplace_back(
          Rest.front().Text, textOf(Rest.take_front(List.size() + 1)));
      for (const RawToken &Item : List)
        if (Item.isWord())
          Next.Words.push_back(Item.Text);
    }
    Rest = Rest.drop_front(List.size() + 1);
  }
  return Found;
}

Pragma readUse(ArrayRef<RawToken> Use, const MacroWords &Macros) {
  MacroWords::Expansion All = Macros.of(Use);
  if (All.BuildsPragma) {
    All.PragmaWords.insert_range(All.Words.keys());
    All.PragmaWords.insert_range(All.QuotedWords.keys());
  }
  Pragma Found{textOf(Use)};
  Found.Unplaced = All.PragmaWords;
  for (StringRef Word : All.PragmaWords.keys())
    Found.Unplaced.insert_range(Macros.of(Word).Words.keys());
  Found.Words = Found.Unplaced;
  return Found;
}

bool writesPragma(const RawToken &Next, const MacroWords &Macros) {
  return Next == "_Pragma" ||
         (Next.isWord() && Macros.of(Next.Text).Words.contains("_Pragma"));
}

} // namespace

bool Pragma::lists(StringRef Name, StringRef Word) const {
  return llvm::any_of(Clauses, [&](const Clause &Next) {
    return Next.Name == Name && llvm::is_contained(Next.Words, Word);
  });
}

std::vector<Pragma> pragmasIn(StringRef Text, const MacroWords &Macros) {
  std::vector<Pragma> Found;
  std::vector<RawToken> Tokens = tokenise(Text);
  for (ArrayRef Rest = Tokens; !Rest.empty();) {
    ArrayRef<RawToken> Line = leadingDirective(Rest);
    if (Line.size() > 1 && Line[1] == "pragma")
      Found.push_back(readDirective(Line, Macros));
    else if (writesPragma(Rest.front(), Macros))
      Found.push_back(readUse(
          Rest.take_front(leadingGroup(Rest.drop_front()).size() + 1), Macros));
    Rest = Rest.drop_front(std::max<size_t>(Line.size(), 1));
  }
  return Found;
}

} // namespace cudafix
