#include "Frontend/Parse.h"
#include "Frontend/Compiler.h"
#include "Frontend/ParsedUnit.h"
#include "Frontend/Prelude.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

using namespace clang;

namespace cudafix {
namespace {

class ErrorLog : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Note &Error = Errors.emplace_back(Span(), std::string(Message));
    if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
      return;
    const SourceManager &Sources = Info.getSourceManager();
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Info.getLocation());
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
      Error.Where = {Sources.getFileManager().getCanonicalName(*Entry).str(),
                     Offset, Offset};
  }

  std::vector<Note> Errors;
};

class Recorder : public PPCallbacks {
public:
  Recorder(ParsedUnit &Unit, ParseResult &Result)
      : Unit(Unit), Result(Result) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (Unit.isUserCode(Range.getBegin()))
      Unit.SkippedRanges.push_back(Range);
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    StringRef Path = Unit.pathOf(File);
    if (Reason == LexedFileChangeReason::EnterFile && !Path.empty() &&
        !Path.starts_with(VirtualFolder))
      (SrcMgr::isSystem(Kind) ? Result.SystemFiles : Result.UserFiles)
          .push_back(Path.str());
  }

private:
  ParsedUnit &Unit;
  ParseResult &Result;
};

class UnitBuilder : public ASTConsumer {
public:
  UnitBuilder(ParsedUnit &Unit, bool ProvesFix)
      : Unit(Unit), ProvesFix(ProvesFix) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    return canSkipBody(*Function, ProvesFix);
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
      if (!Top->isImplicit() && Unit.isUserCode(Top->getLocation()))
        Unit.UserDecls.push_back(Top);
  }

private:
  ParsedUnit &Unit;
  bool ProvesFix;
};

struct ReadAction : ASTFrontendAction {
  std::function<std::unique_ptr<ASTConsumer>(CompilerInstance &)> Start;
  std::function<void()> Finish;
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return Start(Compiler);
  }
  void EndSourceFileAction() override { Finish(); }
};

} // namespace

ParseResult parse(const CompileCommand &Command, Snapshots &Files,
                  const ParseOptions &Options,
                  llvm::function_ref<void(const ParsedUnit &)> Use) {
  ParseResult Result;
  ErrorLog Log;
  auto View = llvm::makeIntrusiveRefCnt<SourceFileSystem>(Command, Files);
  auto Compiler =
      makeCompiler(Command, Command.File,
                   dialectPrelude(Command) + macroPrelude(Command), View, Log);
  std::optional<ParsedUnit> Unit;
  ReadAction Action;
  Action.Start = [&](CompilerInstance &C) {
    Unit.emplace(Command, C.getASTContext(), C.getPreprocessor());
    C.getPreprocessor().addPPCallbacks(
        std::make_unique<Recorder>(*Unit, Result));
    return std::make_unique<UnitBuilder>(*Unit, Options.ProvesFix);
  };
  Action.Finish = [&] {
    if (Log.Errors.empty())
      Use(*Unit);
  };
  if (Compiler)
    Compiler->ExecuteAction(Action);
  Result.Errors = std::move(Log.Errors);
  for (auto *Paths : {&Result.UserFiles, &Result.SystemFiles}) {
    llvm::sort(*Paths);
    Paths->erase(llvm::unique(*Paths), Paths->end());
  }
  return Result;
}

} // namespace cudafix
