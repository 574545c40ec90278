#include "SyntaxRules/Port/Port.h"
#include "Edit/SourceSpan.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// The token, and then what stands for it in each macro's body further out.
SmallVector<SourceLocation> standIns(SourceLocation Token, bool AtEnd,
                                     const SourceManager &Sources) {
  SmallVector<SourceLocation> Found;
  for (; Token.isMacroID();
       Token = AtEnd ? Sources.getImmediateExpansionRange(Token).getEnd()
                     : Sources.getImmediateExpansionRange(Token).getBegin())
    if (Sources.isMacroBodyExpansion(Token))
      Found.push_back(Token);
  return Found;
}

} // namespace

std::optional<Span> writtenSpan(const ParsedUnit &Unit, SourceRange Tokens) {
  const SourceManager &Sources = Unit.sources();
  auto AsSpelled = [&](SourceLocation First, SourceLocation Last) {
    return editableSpan(
        Unit, {Sources.getSpellingLoc(First), Sources.getSpellingLoc(Last)});
  };
  SourceLocation Begin = Tokens.getBegin(), End = Tokens.getEnd();
  if (Sources.getFileID(Begin) == Sources.getFileID(End))
    if (std::optional<Span> Own = AsSpelled(Begin, End))
      return Own;
  if (std::optional<Span> Plain = editableSpan(Unit, Tokens))
    return Plain;
  // A macro's body may hand the tokens on to another macro.
  if (Sources.isMacroArgExpansion(Begin) && Sources.isMacroArgExpansion(End) &&
      Sources.getImmediateExpansionRange(Begin).getBegin() ==
          Sources.getImmediateExpansionRange(End).getBegin())
    return writtenSpan(Unit, {Sources.getImmediateSpellingLoc(Begin),
                              Sources.getImmediateSpellingLoc(End)});
  for (SourceLocation First : standIns(Begin, false, Sources))
    for (SourceLocation Last : standIns(End, true, Sources))
      if (Sources.getFileID(First) == Sources.getFileID(Last))
        return AsSpelled(First, Last);
  return std::nullopt;
}

StringRef textOf(const ParsedUnit &Unit, const Span &Where) {
  const SourceManager &Sources = Unit.sources();
  for (const auto &[Entry, Content] :
       llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
    if (Sources.getFileManager().getCanonicalName(Entry) == Where.File)
      return Content->getBufferDataIfLoaded().value_or("").slice(Where.Begin,
                                                                 Where.End);
  return "";
}

unsigned toolkitVersion(const ParsedUnit &Unit) {
  const MacroInfo *Macro = Unit.Preprocessor.getMacroInfo(
      Unit.Preprocessor.getIdentifierInfo("CUDART_VERSION"));
  unsigned Version = 0;
  if (Macro && Macro->getNumTokens() == 1)
    llvm::to_integer(
        Unit.Preprocessor.getSpelling(Macro->getReplacementToken(0)), Version);
  return Version;
}

std::vector<const Stmt *> allStatements(const Outline &Code) {
  std::vector<const Stmt *> All = Code.fileScope().vec();
  for (const FunctionOutline &In : Code.functions())
    llvm::append_range(All, In.Statements);
  return All;
}

} // namespace cudafix::syntax
