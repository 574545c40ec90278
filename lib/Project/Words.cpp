#include "Project/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {

using Words = std::vector<std::string>;

// LLVM's own tokenizer drops the backslashes that the shell keeps in quotes.
Words splitShellWords(StringRef Text) {
  Words Split(1);
  char Quote = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char Character = Text[At];
    bool Escapes = Character == '\\' && At + 1 < Text.size() &&
                   (!Quote || (Quote == '"' &&
                               StringRef("\"\\$`").contains(Text[At + 1])));
    if (Escapes)
      Split.back() += Text[++At];
    else if (Quote ? Character == Quote : Character == '"' || Character == '\'')
      Quote = Quote ? 0 : Character;
    else if (Quote || !llvm::isSpace(Character))
      Split.back() += Character;
    else if (!Split.back().empty())
      Split.emplace_back();
  }
  llvm::erase(Split, "");
  return Split;
}

Words splitList(StringRef Value) {
  Words Items(1);
  bool Quoted = false;
  for (size_t At = 0; At < Value.size(); ++At) {
    Quoted ^= Value[At] == '"';
    if (Value.substr(At).starts_with("\\,"))
      Items.back() += Value[++At];
    else if (Value[At] == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += Value[At];
  }
  llvm::erase(Items, "");
  return Items;
}

StringRef unquote(StringRef Value) {
  bool Quoted = Value.size() > 1 && Value.front() == '"' && Value.back() == '"';
  return Quoted ? Value.drop_front().drop_back() : Value;
}

} // namespace cudafix
