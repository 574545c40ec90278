// Sets Clang up to read one command's file.
#ifndef CUDAFIX_FRONTEND_COMPILER_H
#define CUDAFIX_FRONTEND_COMPILER_H

#include "Frontend/SourceFileSystem.h"
#include <memory>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class Decl;
} // namespace clang

namespace cudafix {

/// Clang's own headers: beside an installed cudafix, else where it was built.
const std::string &resourceFolder();

/// Reads Prelude, as a system header, and then MainFile. Null, after a
/// diagnostic, if Clang rejects the flags.
std::unique_ptr<clang::CompilerInstance>
makeCompiler(const CompileCommand &Command, llvm::StringRef MainFile,
             llvm::StringRef Prelude,
             llvm::IntrusiveRefCntPtr<SourceFileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics);

/// No rule reads a library's function bodies. A fix can only cause an error in
/// those of the standard library's templates, so its proof keeps them.
bool canSkipBody(const clang::Decl &Function, bool ProvesFix);

} // namespace cudafix

#endif
