#include "Conventions/Definitions.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cudafix {
namespace {

bool hasAny(ArrayRef<RawToken> Tokens, std::initializer_list<StringRef> Words) {
  return llvm::any_of(Tokens, [&](const RawToken &Next) {
    return llvm::is_contained(Words, Next.Text);
  });
}

bool mayRepeat(ArrayRef<RawToken> Head) {
  return hasAny(Head, {"static", "inline", "__inline", "__inline__",
                       "__forceinline__", "template", "constexpr", "typedef",
                       "using"});
}

/// The name and all that follows it, if Head declares a function.
ArrayRef<RawToken> fromFunctionName(ArrayRef<RawToken> Head) {
  for (; Head.size() > 1 && Head.front() != "="; Head = Head.drop_front()) {
    if (Head[1] != "(" || !Head.front().isWord())
      continue;
    // An attribute such as __launch_bounds__(256) may come first.
    if (!Head.front().Text.ends_with("__") && Head.front() != "alignas")
      return Head;
    Head = Head.drop_front(leadingGroup(Head.drop_front()).size());
  }
  return {};
}

bool definesVariable(ArrayRef<RawToken> Head) {
  return Head.size() > 1 && !mayRepeat(Head) &&
         fromFunctionName(Head).empty() &&
         !hasAny(Head, {"extern", "const", "struct", "class", "enum", "union",
                        "namespace", "operator"});
}

ArrayRef<RawToken> inside(ArrayRef<RawToken> Group) {
  return Group.size() < 2 ? ArrayRef<RawToken>()
                          : Group.drop_front().drop_back();
}

} // namespace

ArrayRef<RawToken> leadingBlock(ArrayRef<RawToken> Tokens) {
  int Depth = 0;
  for (auto [Index, Next] : llvm::enumerate(Tokens)) {
    Depth += (Next == "{") - (Next == "}");
    if (Depth == 0)
      return Tokens.take_front(Index + 1);
  }
  return Tokens;
}

Definitions::Definitions(ArrayRef<RawToken> Tokens) {
  while (!Tokens.empty()) {
    ArrayRef<RawToken> Line = leadingDirective(Tokens);
    if (Line.empty())
      Code.push_back(Tokens.consume_front());
    else if (Line.size() > 2 && Line[1] == "define")
      addMacro(Line.drop_front(2));
    Tokens = Tokens.drop_front(Line.size());
  }
  findFunctions();
}

void Definitions::addMacro(ArrayRef<RawToken> Line) {
  StringRef Name = Line.consume_front().Text;
  ArrayRef<RawToken> Parameters;
  if (!Line.empty() && Line.front().Text.begin() == Name.end())
    Parameters = leadingGroup(Line);
  All.push_back(
      {Name, true, inside(Parameters), Line.drop_front(Parameters.size())});
}

void Definitions::findFunctions() {
  for (ArrayRef<RawToken> Rest = Code; !Rest.empty();) {
    ArrayRef<RawToken> Head = Rest.take_until([](const RawToken &Next) {
      return Next == ";" || Next == "{" || Next == "}";
    });
    Rest = Rest.drop_front(Head.size());
    HasSymbols |= definesVariable(Head);
    bool OpensScope = hasAny(Head, {"namespace"}) ||
                      (Head.size() == 2 && Head.front() == "extern");
    if (Rest.empty() || Rest.front() != "{" || OpensScope) {
      Rest = Rest.drop_front(!Rest.empty());
      continue;
    }
    ArrayRef<RawToken> Body = leadingBlock(Rest);
    Rest = Rest.drop_front(Body.size());
    if (ArrayRef<RawToken> Named = fromFunctionName(Head); !Named.empty()) {
      All.push_back({Named.front().Text, false,
                     inside(leadingGroup(Named.drop_front())), Body});
      HasSymbols |= !mayRepeat(Head);
    }
  }
}

} // namespace cudafix
