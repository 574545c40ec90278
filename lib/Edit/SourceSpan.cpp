#include "Edit/SourceSpan.h"
#include "Frontend/ParsedUnit.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix {
namespace {

enum class Quoting { None, InMessage, AsValue };

/// True if the string at Index is streamed, or is an argument of a call.
bool isHandedOn(ArrayRef<Token> Body, size_t Index) {
  int Depth = 0;
  while (Index-- > 0) {
    const Token &Before = Body[Index];
    if (Before.is(tok::r_paren))
      ++Depth;
    else if (Before.is(tok::l_paren) && Depth-- == 0)
      return Index > 0 && Body[Index - 1].is(tok::identifier);
    else if (Depth == 0 && Before.is(tok::lessless))
      return true;
    else if (Depth == 0 && Before.is(tok::semi))
      return false;
  }
  return false;
}

/// How a macro quotes the parameter that its expansion mentions at Parameter.
Quoting quotingOf(const ParsedUnit &Unit, SourceLocation Parameter) {
  const SourceManager &Sources = Unit.sources();
  const LangOptions &Language = Unit.Context.getLangOpts();
  Preprocessor &Macros = Unit.Preprocessor;
  IdentifierInfo *Name = Macros.getIdentifierInfo(
      Lexer::getImmediateMacroName(Parameter, Sources, Language));
  const MacroInfo *Macro =
      Macros.getMacroDefinitionAtLoc(Name, Sources.getExpansionLoc(Parameter))
          .getMacroInfo();
  if (!Macro)
    return Quoting::None;

  SmallString<32> Buffer;
  StringRef Spelling = Lexer::getSpelling(Sources.getSpellingLoc(Parameter),
                                          Buffer, Sources, Language);
  ArrayRef<Token> Body = Macro->tokens();
  Quoting Result = Quoting::None;
  for (size_t I = 0; I + 1 < Body.size(); ++I) {
    const IdentifierInfo *Next = Body[I + 1].getIdentifierInfo();
    if (Body[I].isNot(tok::hash) || !Next || Next->getName() != Spelling)
      continue;
    if (!isHandedOn(Body, I))
      return Quoting::AsValue;
    Result = Quoting::InMessage;
  }
  return Result;
}

/// The strongest quoting by any of the macros that Token is passed through.
Quoting quotingAround(const ParsedUnit &Unit, SourceLocation Token) {
  Quoting Result = Quoting::None;
  SourceLocation Parameter;
  for (; Unit.sources().isMacroArgExpansion(Token, &Parameter);
       Token = Unit.sources().getImmediateSpellingLoc(Token))
    Result = std::max(Result, quotingOf(Unit, Parameter));
  return Result;
}

/// Prefers the text inside an argument to the macro call around it.
CharSourceRange fileRange(const ParsedUnit &Unit, SourceRange Tokens) {
  if (Tokens.isInvalid())
    return {};
  const SourceManager &Sources = Unit.sources();
  SourceLocation First, Last;
  if (Sources.isMacroArgExpansion(Tokens.getBegin(), &First) &&
      Sources.isMacroArgExpansion(Tokens.getEnd(), &Last) && First == Last) {
    CharSourceRange Inner =
        fileRange(Unit, {Sources.getImmediateSpellingLoc(Tokens.getBegin()),
                         Sources.getImmediateSpellingLoc(Tokens.getEnd())});
    if (Inner.isValid())
      return Inner;
  }
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                  Sources, Unit.Context.getLangOpts());
}

Span toSpan(const ParsedUnit &Unit, CharSourceRange Bytes) {
  auto [File, Begin] = Unit.sources().getDecomposedLoc(Bytes.getBegin());
  return {Unit.pathOf(File).str(), Begin,
          Unit.sources().getFileOffset(Bytes.getEnd())};
}

} // namespace

std::optional<Span> editableSpan(const ParsedUnit &Unit, SourceRange Tokens) {
  CharSourceRange Bytes = fileRange(Unit, Tokens);
  if (Bytes.isInvalid() || !Unit.isUserCode(Bytes.getBegin()) ||
      quotingAround(Unit, Tokens.getBegin()) == Quoting::AsValue)
    return std::nullopt;
  Span Result = toSpan(Unit, Bytes);
  if (Result.File.empty())
    return std::nullopt;
  return Result;
}

Span reportSpan(const ParsedUnit &Unit, SourceRange Tokens) {
  if (Tokens.getBegin().isInvalid())
    return {Unit.Command.File};
  CharSourceRange Bytes = fileRange(Unit, Tokens);
  if (Bytes.isInvalid())
    Bytes = fileRange(Unit, Unit.sources().getFileLoc(Tokens.getBegin()));
  Span Result = Bytes.isValid() ? toSpan(Unit, Bytes) : Span();
  return Result.File.empty() ? Span{Unit.Command.File} : Result;
}

std::optional<StringRef> sourceText(const ParsedUnit &Unit,
                                    SourceRange Tokens) {
  CharSourceRange Bytes = fileRange(Unit, Tokens);
  if (Bytes.isInvalid())
    return std::nullopt;
  return Lexer::getSourceText(Bytes, Unit.sources(),
                              Unit.Context.getLangOpts());
}

StringRef coveringText(const ParsedUnit &Unit, SourceRange Tokens) {
  return Lexer::getSourceText(Unit.sources().getExpansionRange(Tokens),
                              Unit.sources(), Unit.Context.getLangOpts());
}

StringRef fileTextAt(const ParsedUnit &Unit, SourceLocation Token) {
  const SourceManager &Sources = Unit.sources();
  return Sources.getBufferData(
      Sources.getFileID(Sources.getExpansionLoc(Token)));
}

StringRef outerMacro(const ParsedUnit &Unit, SourceLocation Token) {
  return Lexer::getSourceText(
      CharSourceRange::getTokenRange(Unit.sources().getExpansionLoc(Token)),
      Unit.sources(), Unit.Context.getLangOpts());
}

bool isStringified(const ParsedUnit &Unit, SourceLocation Token) {
  return quotingAround(Unit, Token) != Quoting::None;
}

} // namespace cudafix
