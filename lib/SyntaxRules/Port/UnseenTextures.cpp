// A reference that is ported must be ported in every configuration. What the
// parse has skipped can only be read as tokens.
#include "Edit/Conditionals.h"
#include "Edit/SourceSpan.h"
#include "Edit/Tokens.h"
#include "SyntaxRules/Port/Port.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

struct UnseenCode {
  std::string File;
  StringRef Whole;
  bool IsHeader = false;
  std::vector<RawToken> Tokens;

  Span spanOf(const RawToken &Token) const {
    unsigned Begin = Token.Text.begin() - Whole.begin();
    return {File, Begin, unsigned(Begin + Token.Text.size())};
  }
  StringRef at(size_t Index) const {
    return Index < Tokens.size() ? Tokens[Index].Text : "";
  }
};

/// A branch for another toolkit or platform keeps what that one has.
bool namesPlatform(StringRef Word) {
  return Word.contains("VERSION") || Word.contains("_VER_") ||
         Word.contains("HIP");
}

std::vector<UnseenCode> unseenCode(const ParsedUnit &Unit,
                                   const std::set<std::string> &Files) {
  const SourceManager &Sources = Unit.sources();
  std::vector<SourceRange> Ranges;
  for (SourceRange Skipped : Unit.SkippedRanges)
    if (!isUnderTestOf(
            Unit,
            Skipped.getEnd().getLocWithOffset(-int(StringRef("endif").size())),
            namesPlatform))
      Ranges.push_back(Skipped);
  for (const auto &Entry :
       Unit.Preprocessor.macros(/*IncludeExternalMacros=*/false))
    if (const MacroInfo *Macro = Unit.Preprocessor.getMacroInfo(Entry.first);
        Macro && !Macro->isUsed() && Unit.isUserCode(Macro->getDefinitionLoc()))
      Ranges.emplace_back(Macro->getDefinitionLoc(),
                          Macro->getDefinitionEndLoc());
  std::vector<UnseenCode> All;
  for (SourceRange Each : Ranges) {
    auto [File, Begin] = Sources.getDecomposedLoc(Each.getBegin());
    StringRef Whole = Sources.getBufferData(File);
    if (std::string Path = Unit.pathOf(File).str(); Files.contains(Path))
      All.push_back(
          {Path, Whole, File != Sources.getMainFileID(),
           tokenise(Whole.slice(Begin, Sources.getFileOffset(Each.getEnd())))});
  }
  return All;
}

/// Reads "texture<...> name;".
void portDeclaration(const UnseenCode &Code, size_t Index,
                     std::set<StringRef> &Textures, std::vector<Edit> &Edits) {
  size_t End = Index;
  while (!llvm::is_contained({">", ";", ""}, Code.at(End)))
    ++End;
  if (Code.at(End) != ">")
    return;
  Span Type = Code.spanOf(Code.Tokens[Index]);
  Edits.push_back({Type, "texobj::Texture"});
  bool HasStorage =
      llvm::is_contained({"static", "extern"}, Code.at(Index - 1));
  if (Code.at(End + 2) != ";" || Code.at(Index - 1) == "typedef")
    return;
  Textures.insert(Code.at(End + 1));
  Edits.push_back(insertBefore(Type, Code.IsHeader && !HasStorage
                                         ? "static __constant__ "
                                         : "__constant__ "));
}

} // namespace

std::vector<Edit> portUnseenTextures(const ParsedUnit &Unit,
                                     const std::set<std::string> &Files,
                                     std::set<StringRef> Textures) {
  std::vector<UnseenCode> All = unseenCode(Unit, Files);
  std::vector<Edit> Edits;
  for (const UnseenCode &Code : All)
    for (size_t Index : llvm::seq(Code.Tokens.size()))
      if (Code.at(Index) == "texture" && Code.at(Index + 1) == "<" &&
          Code.at(Index - 1) != "::")
        portDeclaration(Code, Index, Textures, Edits);
  for (const UnseenCode &Code : All)
    for (auto [Index, Token] : llvm::enumerate(Code.Tokens)) {
      if (StringRef Next = successorOfTextureCall(Token.Text);
          !Next.empty() && Code.at(Index + 1) == "(")
        Edits.push_back({Code.spanOf(Token), "texobj::" + Next.str()});
      if (Textures.contains(Token.Text) && Code.at(Index + 1) == "." &&
          llvm::is_contained(
              {"addressMode", "channelDesc", "filterMode", "normalized"},
              Code.at(Index + 2)))
        llvm::append_values(
            Edits, insertBefore(Code.spanOf(Token), "texobj::settings("),
            insertAfter(Code.spanOf(Token), ")"));
    }
  return Edits;
}

} // namespace cudafix::syntax
