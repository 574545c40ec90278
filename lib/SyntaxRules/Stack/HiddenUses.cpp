#include "SyntaxRules/Stack/HiddenUses.h"
#include "Edit/SourceSpan.h"

using namespace clang;

namespace cudafix::syntax {

HiddenUses::HiddenUses(const Outline &Code, const FunctionOutline &In)
    : Code(Code),
      Start(Code.Unit.sources().getExpansionLoc(In.Body->getBeginLoc())),
      Tokens(tokenise(coveringText(Code.Unit, In.Body->getSourceRange()))) {
  for (auto [Index, Next] : llvm::enumerate(Tokens))
    if (Next.isWord() && Code.Macros.of(Next.Text).IsMacro)
      MacroUses.push_back(Index);
}

SourceLocation HiddenUses::placeOf(const RawToken &Next) const {
  return Start.getLocWithOffset(
      static_cast<int>(Next.Text.begin() - Tokens.front().Text.begin()));
}

bool HiddenUses::mayName(const VarDecl &Variable, SourceRange Live) const {
  CharSourceRange Text = Code.Unit.sources().getExpansionRange(Live);
  return llvm::any_of(MacroUses, [&](size_t Use) {
    return Text.getAsRange().fullyContains(placeOf(Tokens[Use])) &&
           mayName(Variable, Live, Use);
  });
}

bool HiddenUses::mayName(const VarDecl &Variable, SourceRange Live,
                         size_t Use) const {
  StringRef Name = Variable.getName(), Macro = Tokens[Use].Text;
  const MacroWords::Expansion &Body = Code.Macros.of(Macro);
  if (Body.Words.contains(Name) &&
      (Body.Varies || Code.Inactive.mentions(Macro, Live)))
    return true;

  ArrayRef<RawToken> Group = leadingGroup(ArrayRef(Tokens).drop_front(Use + 1));
  int Depth = 0;
  for (size_t I = 1; I + 1 < Group.size(); ++I) {
    const RawToken &Before = Group[I - 1], &After = Group[I + 1];
    Depth += (Before == "(") - (Before == ")");
    if (Group[I] != Name || Before == "." || Before == "->")
      continue;
    // Another definition may measure or bind an argument that is just the name,
    // and this one may use its spelling.
    if ((Body.Varies || Body.Stringifies) && Depth == 1 &&
        (Before == "(" || Before == ",") && (After == ")" || After == ","))
      return true;
    // This definition drops the argument, as assert does under NDEBUG.
    if (llvm::none_of(Code.mentions(&Variable), [&](const Expr *Mention) {
          return Code.Unit.sources().getSpellingLoc(Mention->getExprLoc()) ==
                 placeOf(Group[I]);
        }))
      return true;
  }
  return false;
}

} // namespace cudafix::syntax
