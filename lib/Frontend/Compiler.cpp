#include "Frontend/Compiler.h"
#include "Core/Limits.h"
#include "Frontend/Prelude.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// What nvcc and GCC accept, and Clang by default refuses.
constexpr const char *Leniencies[] = {
    "-Wno-everything",
    "-Wno-register",
    "-Wno-c++11-narrowing",
    "-Wno-reserved-user-defined-literal",
    "-Wno-non-pod-varargs",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
};

std::vector<std::string> driverArguments(const CompileCommand &Command,
                                         StringRef MainFile) {
  std::vector<std::string> Arguments = {"clang",
                                        "-fsyntax-only",
                                        "--no-default-config",
                                        "-resource-dir=" + resourceFolder(),
                                        "-fno-spell-checking",
                                        "-fno-caret-diagnostics",
                                        "-ferror-limit=0",
                                        "-fbracket-depth=" +
                                            std::to_string(MaxBracketDepth)};
  llvm::append_range(Arguments, Leniencies);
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
  Arguments.push_back(MainFile.str());
  return Arguments;
}

std::vector<std::string>
systemFolders(const clang::HeaderSearchOptions &Search) {
  std::vector<std::string> Folders;
  for (const auto &Entry : Search.UserEntries)
    if (Entry.Group >= clang::frontend::System)
      Folders.push_back(Entry.Path);
  return Folders;
}

} // namespace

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

std::unique_ptr<clang::CompilerInstance>
makeCompiler(const CompileCommand &Command, StringRef MainFile,
             StringRef Prelude,
             llvm::IntrusiveRefCntPtr<SourceFileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics) {
  std::vector<std::string> Arguments = driverArguments(Command, MainFile);
  std::vector<const char *> Words;
  Words.reserve(Arguments.size());
  for (const std::string &Argument : Arguments)
    Words.push_back(Argument.c_str());
  clang::DiagnosticOptions DriverOptions;
  clang::CreateInvocationOptions Options;
  Options.VFS = llvm::vfs::createPhysicalFileSystem();
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      *Options.VFS, DriverOptions, &Diagnostics, /*ShouldOwnClient=*/false);
  std::shared_ptr Invocation = clang::createInvocation(Words, Options);
  if (!Invocation || Options.Diags->hasErrorOccurred())
    return nullptr;

  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  std::string PreludeFile = (VirtualFolder + "/prelude.h").str();
  Files->provideCopy(PreludeFile,
                     ("#pragma clang system_header\n" + Prelude).str());
  std::vector<std::string> &Forced = Invocation->getPreprocessorOpts().Includes;
  Forced.insert(Forced.begin(), PreludeFile);
  Files->setSystemFolders(systemFolders(Invocation->getHeaderSearchOpts()));

  auto Compiler = std::make_unique<clang::CompilerInstance>(Invocation);
  Compiler->setVirtualFileSystem(std::move(Files));
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  return Compiler;
}

bool canSkipBody(const clang::Decl &Function, bool ProvesFix) {
  const clang::SourceManager &Sources =
      Function.getASTContext().getSourceManager();
  if (!Sources.isInSystemHeader(Function.getLocation()))
    return false;
  if (!ProvesFix || !Function.isTemplated())
    return true;
  const clang::DeclContext *Scope = Function.getDeclContext();
  while (!Scope->isTranslationUnit() && !Scope->isStdNamespace())
    Scope = Scope->getParent();
  return Scope->isTranslationUnit();
}

} // namespace cudafix
