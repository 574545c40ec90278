#include "Frontend/Precompile.h"
#include "Frontend/HeaderIndex.h"
#include "Frontend/ParsedUnit.h"
#include "Frontend/Prelude.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudafix {
namespace {

constexpr StringRef HeaderName = "precompiled.h";

/// Clang wants a main file; all the text is in a header before it.
std::string provideMainFile(SourceFileSystem &Files) {
  std::string Path = (VirtualFolder + "/empty").str();
  Files.provide(Path, "");
  return Path;
}

class DependencyRecorder : public PPCallbacks {
public:
  DependencyRecorder(const SourceManager &Sources, PrecompiledHeader &Result)
      : Sources(Sources), Result(Result) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef Folder,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    StringRef Beside = llvm::sys::path::parent_path(Sources.getFilename(Hash));
    if (!llvm::sys::path::is_absolute(Name) && (IsAngled || Folder != Beside))
      Result.Sought.insert(Name.str());
    if (File && !File->getName().starts_with(VirtualFolder))
      Result.Files.insert(pathAsOpened(*File, Sources));
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Result.Sought.insert(Name.str());
  }

private:
  const SourceManager &Sources;
  PrecompiledHeader &Result;
};

class IndexRecorder : public PPCallbacks {
public:
  IndexRecorder(const SourceManager &Sources, size_t EarlyBytes,
                HeaderIndexBuilder &Index)
      : Sources(Sources), EarlyBytes(EarlyBytes), Index(Index) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    auto [Home, Offset] = Sources.getDecomposedLoc(Hash);
    OptionalFileEntryRef Includer = Sources.getFileEntryRefForID(Home);
    // Only Clang's wrapper names cuda.h by its path; nvcc does not read it.
    if (!File || !Includer || llvm::sys::path::is_absolute(Name))
      return;
    if (!Includer->getName().starts_with(VirtualFolder))
      Index.addInclude(identify(*Includer), identify(*File));
    else if (Offset + EarlyBytes < Sources.getFileIDSize(Home))
      Index.addInclude(std::nullopt, identify(*File));
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
        Entry && !Entry->getName().starts_with(VirtualFolder))
      Index.addText(identify(*Entry), Sources.getBufferData(File));
  }

private:
  const SourceManager &Sources;
  size_t EarlyBytes;
  HeaderIndexBuilder &Index;
};

/// Clang would load every declaration on these lists at the end of each parse,
/// for diagnostics about the libraries that are never shown.
class EndOfFileListClearer : public SemaConsumer {
  void InitializeSema(Sema &Given) override { Semantics = &Given; }
  void HandleTranslationUnit(ASTContext &) override {
    Semantics->UnusedFileScopedDecls = {};
    Semantics->DeclsToCheckForDeferredDiags.clear();
  }

  Sema *Semantics = nullptr;
};

class PrecompileAction : public ASTFrontendAction {
public:
  PrecompileAction(PrecompiledHeader &Result, size_t EarlyBytes, bool ProvesFix)
      : Result(Result), EarlyBytes(EarlyBytes), ProvesFix(ProvesFix) {}

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<DependencyRecorder>(Compiler.getSourceManager(),
                                             Result));
    if (EarlyBytes)
      Compiler.getPreprocessor().addPPCallbacks(std::make_unique<IndexRecorder>(
          Compiler.getSourceManager(), EarlyBytes, Index));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<BodySkipper>(ProvesFix));
    Consumers.push_back(std::make_unique<EndOfFileListClearer>());
    Consumers.push_back(std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "", "", Output,
        Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>()));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    if (Output->IsComplete)
      Result.Bytes.assign(Output->Data.data(), Output->Data.size());
    Result.Index = Index.finish();
  }

  PrecompiledHeader &Result;
  size_t EarlyBytes;
  bool ProvesFix;
  HeaderIndexBuilder Index;
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
};

} // namespace

PrecompiledHeader precompile(const CompileCommand &Command,
                             CompilerInvocation Invocation,
                             const PreambleText &Text, bool ProvesFix) {
  Snapshots Unchanged;
  auto Files = llvm::makeIntrusiveRefCnt<SourceFileSystem>(Command, Unchanged);
  FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs.front();
  Input = {provideMainFile(*Files), Input.getKind()};
  llvm::erase_if(Invocation.getHeaderSearchOpts().UserEntries,
                 [](const HeaderSearchOptions::Entry &Folder) {
                   return Folder.Group < frontend::System;
                 });
  Invocation.getPreprocessorOpts().Includes.clear();
  Invocation.getLangOpts().CompilingPCH = true;
  Invocation.getLangOpts().PCHInstantiateTemplates = true;

  IgnoringDiagConsumer Silent;
  PrecompiledHeader Result;
  PrecompileAction Action(Result, Text.Early.size(), ProvesFix);
  makeCompiler(Invocation, Files->provideHeader(HeaderName, Text.whole()),
               Files, Silent)
      ->ExecuteAction(Action);
  return Result;
}

void usePrecompiled(CompilerInstance &Compiler, SourceFileSystem &Files,
                    StringRef Text, StringRef Bytes) {
  provideMainFile(Files);
  Files.provideHeader(HeaderName, Text);
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  Options.ImplicitPCHInclude = (VirtualFolder + "/precompiled.pch").str();
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::All;
  Files.provide(Options.ImplicitPCHInclude, Bytes);
}

} // namespace cudafix
