#include "Frontend/Compiler.h"
#include "Core/Limits.h"
#include "Frontend/Prelude.h"
#include "clang/AST/ASTContext.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// Clang's own headers: beside an installed cudafix, else where it was built.
const std::string &resourceFolder() {
  static const std::string Folder = [] {
    std::string Program = llvm::sys::fs::getMainExecutable("", nullptr);
    std::string Installed =
        (path::parent_path(path::parent_path(Program)) + "/lib/cudafix/clang")
            .str();
    return llvm::sys::fs::exists(Installed + "/include")
               ? Installed
               : CUDAFIX_CLANG_RESOURCE_DIR;
  }();
  return Folder;
}

std::vector<std::string> driverArguments(const CompileCommand &Command) {
  std::vector<std::string> Arguments = {
      "clang", "-fsyntax-only", "--no-default-config",
      "-resource-dir=" + resourceFolder(), "-fno-spell-checking",
      "-fno-caret-diagnostics", "-ferror-limit=0",
      "-fbracket-depth=" + std::to_string(MaxBracketDepth),
      // This also lifts the errors that GCC and nvcc only warn of, such as
      // "register" and narrowing in braces.
      "-Wno-everything",
      // In C, this is all that shows a call to a removed function.
      "-Wimplicit-function-declaration",
      "-Wno-error=implicit-function-declaration"};
  if (Command.Lang == Language::Cuda)
    // The prelude includes the CUDA headers, so Clang need not know the
    // toolkit's layout; any version since 9.2 launches kernels alike.
    llvm::append_values(Arguments, "-xcuda", "--cuda-host-only", "-nocudainc",
                        "-nocudalib", "--cuda-path=" + VirtualFolder.str(),
                        "-Xclang", "-target-sdk-version=12.0", "-Xclang",
                        "-fcuda-allow-variadic-functions", "-isystem",
                        resourceFolder() + "/include/cuda_wrappers");
  else
    Arguments.emplace_back(Command.Lang == Language::C ? "-xc" : "-xc++");
  llvm::append_range(Arguments, Command.ClangFlags);
  Arguments.push_back(Command.File);
  return Arguments;
}

} // namespace

SearchPath SearchPath::of(const clang::CompilerInvocation &Invocation) {
  SearchPath Folders;
  for (const auto &Entry : Invocation.getHeaderSearchOpts().UserEntries) {
    if (Entry.Group == clang::frontend::Quoted)
      Folders.Quoted.push_back(Entry.Path);
    else if (Entry.Group == clang::frontend::Angled)
      Folders.User.push_back(Entry.Path);
    else
      Folders.System.push_back(Entry.Path);
  }
  // Like GCC, Clang ignores -I for a system folder.
  llvm::erase_if(Folders.User, [&](const std::string &Folder) {
    return llvm::is_contained(Folders.System, Folder);
  });
  return Folders;
}

std::unique_ptr<clang::CompilerInvocation>
makeInvocation(const CompileCommand &Command,
               clang::DiagnosticConsumer &Diagnostics) {
  std::vector<std::string> Arguments = driverArguments(Command);
  std::vector<const char *> Words;
  Words.reserve(Arguments.size());
  for (const std::string &Argument : Arguments)
    Words.push_back(Argument.c_str());
  clang::DiagnosticOptions DriverOptions;
  clang::CreateInvocationOptions Options;
  Options.VFS = llvm::vfs::createPhysicalFileSystem();
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      *Options.VFS, DriverOptions, &Diagnostics, /*ShouldOwnClient=*/false);
  std::unique_ptr Invocation = clang::createInvocation(Words, Options);
  if (!Invocation || Options.Diags->hasErrorOccurred())
    return nullptr;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  return Invocation;
}

std::unique_ptr<clang::CompilerInstance>
makeCompiler(const clang::CompilerInvocation &Invocation, StringRef PreludeFile,
             llvm::IntrusiveRefCntPtr<SourceFileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics) {
  auto Compiler = std::make_unique<clang::CompilerInstance>(
      std::make_shared<clang::CompilerInvocation>(Invocation));
  std::vector<std::string> &Forced = Compiler->getPreprocessorOpts().Includes;
  Forced.insert(Forced.begin(), PreludeFile.str());
  Files->setSystemFolders(SearchPath::of(Invocation).System);
  Compiler->setVirtualFileSystem(std::move(Files));
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  return Compiler;
}

bool BodySkipper::shouldSkipFunctionBody(clang::Decl *Function) {
  const clang::SourceManager &Sources =
      Function->getASTContext().getSourceManager();
  if (!Sources.isInSystemHeader(Function->getLocation()))
    return false;
  if (!ProvesFix || !Function->isTemplated())
    return true;
  const clang::DeclContext *Scope = Function->getDeclContext();
  while (!Scope->isTranslationUnit() && !Scope->isStdNamespace())
    Scope = Scope->getParent();
  return Scope->isTranslationUnit();
}

} // namespace cudafix
