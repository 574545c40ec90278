// Sets Clang up to read one command's file.
#ifndef CUDAFIX_FRONTEND_COMPILER_H
#define CUDAFIX_FRONTEND_COMPILER_H

#include "Frontend/SourceFileSystem.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

namespace cudafix {

/// The folders that an #include searches, in order.
struct SearchPath {
  std::vector<std::string> Quoted, User, System;

  static SearchPath of(const clang::CompilerInvocation &Invocation);
};

/// Null, after a diagnostic, if Clang rejects the flags.
std::unique_ptr<clang::CompilerInvocation>
makeInvocation(const CompileCommand &Command,
               clang::DiagnosticConsumer &Diagnostics);

/// Reads PreludeFile before any other file.
std::unique_ptr<clang::CompilerInstance>
makeCompiler(const clang::CompilerInvocation &Invocation,
             llvm::StringRef PreludeFile,
             llvm::IntrusiveRefCntPtr<SourceFileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics);

/// No rule reads a library's function bodies. A fix can cause an error only in
/// those of the standard library's templates, so its proof keeps these. Clang
/// itself keeps the bodies that a constant or a deduced type depends on.
class BodySkipper : public clang::ASTConsumer {
public:
  explicit BodySkipper(bool ProvesFix) : ProvesFix(ProvesFix) {}

  bool shouldSkipFunctionBody(clang::Decl *Function) override;

private:
  bool ProvesFix;
};

} // namespace cudafix

#endif
