// A batch's files start from one preamble, so each reads some library headers
// before it includes them, and some that it never includes. This tells whether
// that made a difference; if so, the file is read again without them.
#ifndef CUDAFIX_FRONTEND_EARLYHEADERS_H
#define CUDAFIX_FRONTEND_EARLYHEADERS_H

#include "Frontend/HeaderIndex.h"
#include "clang/Lex/PPCallbacks.h"

namespace clang {
class Decl;
} // namespace clang

namespace cudafix {

class ParsedUnit;

class EarlyHeaders : public clang::PPCallbacks {
public:
  EarlyHeaders(const ParsedUnit &Unit, llvm::StringRef IndexBytes);

  /// Whether the file's code met a macro that it had not included, or set one
  /// that a later header mentions.
  bool macrosDiffer() const { return MacrosDiffer; }
  /// Whether it uses a declaration that it had not included. Ask after the
  /// parse.
  bool declarationsDiffer() const;
  /// False inside a header that only the preamble has included.
  bool isIncluded(clang::SourceLocation Declared) const;
  bool isIncludedBefore(const clang::Decl &Declared,
                        clang::SourceLocation Use) const;

private:
  struct Header {
    /// Invalid until the file includes it.
    clang::SourceLocation IncludedAt;
    /// It mentions a macro that has been set since it was precompiled.
    bool IsConfigured = false;
  };

  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &,
                          llvm::StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *New) override;
  void MacroUndefined(const clang::Token &Name,
                      const clang::MacroDefinition &Old,
                      const clang::MacroDirective *) override;
  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Macro, clang::SourceRange,
                    const clang::MacroArgs *) override {
    use(Name, Macro);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Macro,
               clang::SourceRange) override {
    use(Name, Macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(clang::SourceLocation, const clang::Token &Name,
               const clang::MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  void Elifndef(clang::SourceLocation, const clang::Token &Name,
                const clang::MacroDefinition &Macro) override {
    use(Name, Macro);
  }

  void include(HeaderId Id, clang::SourceLocation Hash);
  bool isSame(const clang::MacroInfo &One, const clang::MacroInfo &Other) const;
  void configure(const clang::Token &Name, const clang::MacroInfo &Macro);
  void use(const clang::Token &Name, const clang::MacroDefinition &Macro);
  /// Null outside the early headers.
  const Header *headerAt(clang::SourceLocation Location) const;

  const ParsedUnit &Unit;
  HeaderIndex Index;
  llvm::DenseMap<HeaderId, Header> Headers;
  mutable llvm::DenseMap<clang::FileID, const Header *> ByFile;
  bool MacrosDiffer = false;
};

} // namespace cudafix

#endif
