// A parsed file, with what the preprocessor saw on the way.
#ifndef CUDAFIX_FRONTEND_PARSEDUNIT_H
#define CUDAFIX_FRONTEND_PARSEDUNIT_H

#include "Core/CompileCommand.h"
#include "Core/Finding.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace cudafix {

class EarlyHeaders;

/// A library's name or a header that the toolkit lacks, and the parse supplied.
struct RemovedMention {
  std::string Name;
  clang::SourceRange Tokens;
};

class ParsedUnit {
public:
  const CompileCommand &Command;
  clang::ASTContext &Context;
  clang::Preprocessor &Preprocessor;
  /// Top-level declarations outside system headers. Walk these, never the
  /// translation unit, which would load every precompiled declaration.
  std::vector<clang::Decl *> UserDecls;
  /// Inactive #if branches outside system headers.
  std::vector<clang::SourceRange> SkippedRanges;
  std::vector<RemovedMention> RemovedMentions;
  /// Null unless the parse began with headers that its batch shares.
  const EarlyHeaders *Early = nullptr;

  const clang::SourceManager &sources() const {
    return Context.getSourceManager();
  }
  /// False in system headers, the toolkit and cudafix's parse-only headers.
  bool isUserCode(clang::SourceLocation Location) const;
  /// False in a precompiled header that the file does not include. Ask this of
  /// whatever is looked up by name.
  bool isIncluded(clang::SourceLocation Declared) const;
  /// The real, absolute path; empty for a buffer that is no file.
  llvm::StringRef pathOf(clang::FileID File) const;
};

/// True for a parse-only declaration of something that the toolkit has dropped.
bool isRemovedApi(const clang::Decl &Declaration);

/// True if it carries __attribute__((annotate(Text))), as "managed".
bool hasAnnotation(const clang::Decl &Declaration, llvm::StringRef Text);

/// Absolute, but through its links, so that a cache notices when one is moved.
inline std::string pathAsOpened(clang::FileEntryRef File,
                                const clang::SourceManager &Sources) {
  llvm::SmallString<128> Path(File.getName());
  Sources.getFileManager().makeAbsolutePath(Path);
  return Path.str().str();
}

} // namespace cudafix

#endif
