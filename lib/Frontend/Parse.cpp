#include "Frontend/Parse.h"
#include "Cuda/RemovedNames.h"
#include "Frontend/EarlyHeaders.h"
#include "Frontend/ParsedUnit.h"
#include "Frontend/Preamble.h"
#include "Frontend/Precompile.h"
#include "Frontend/Prelude.h"
#include "Frontend/Review.h"
#include "clang/Frontend/FrontendAction.h"

using namespace clang;

namespace cudafix {
namespace {

/// One concession can uncover the need for another.
constexpr unsigned MaxAttempts = 12;

using UnitUser = llvm::function_ref<void(const ParsedUnit &)>;

class Recorder : public PPCallbacks {
public:
  Recorder(ParsedUnit &Unit, const OldDeclarations &Supplied,
           ParseResult &Result)
      : Unit(Unit), Supplied(Supplied), Result(Result) {}

  bool FileNotFound(StringRef Name) override {
    return Supplied.names().contains(Name.str());
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange Written, OptionalFileEntryRef,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (FileNotFound(Name) && Unit.isUserCode(Written.getBegin()))
      Unit.RemovedMentions.push_back({Name.str(), Written.getBegin()});
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (Unit.isUserCode(Range.getBegin()))
      Unit.SkippedRanges.push_back(Range);
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile)
      return;
    StringRef Path = Unit.pathOf(File);
    if (Path.empty() || Path.starts_with(VirtualFolder))
      return;
    if (SrcMgr::isSystem(Kind))
      Result.SystemFiles.push_back(pathAsOpened(
          *Unit.sources().getFileEntryRefForID(File), Unit.sources()));
    else
      Result.UserFiles.push_back(Path.str());
  }

private:
  ParsedUnit &Unit;
  const OldDeclarations &Supplied;
  ParseResult &Result;
};

/// Reads the file once. Calls Use if there is no error and nothing to concede.
class Attempt : public ASTFrontendAction {
public:
  Attempt(const CompileCommand &Command, const ParseWorkarounds &Granted,
          const ParseOptions &Options, UnitUser Use)
      : Wanted(Granted), Command(Command), Granted(Granted), Options(Options),
        Use(Use), Log(Wanted) {}

  ParseResult run(const CompilerInvocation &Invocation, Snapshots &Files,
                  const std::optional<Preamble> &Start) {
    auto View = llvm::makeIntrusiveRefCnt<SourceFileSystem>(
        Command, Files, Granted.Removed.members());
    std::string Prelude = Start ? "" : dialectPrelude(Command);
    if (!Start || !Start->HasMacros)
      Prelude += macroPrelude(Command.Macros);
    Prelude += concessionPrelude(Granted);
    std::unique_ptr Compiler = makeCompiler(
        Invocation, View->provideHeader("prelude.h", Prelude), View, Log);
    if (Start) {
      usePrecompiled(*Compiler, *View, Start->Text, Start->Compiled.Bytes);
      Result.SystemFiles = Start->Files;
      if (Start->Index)
        EarlyIndex = Start->Index->Bytes;
    }
    // Outside HIP, this mode does nothing but allow those calls.
    Compiler->getLangOpts().HIPStdPar = Granted.HostCalls;
    Log.watch(*Compiler);
    Compiler->ExecuteAction(*this);
    if (!Unit && Log.Errors.empty())
      Log.add({}, "Clang could not start on this file");

    Result.Errors = std::move(Log.Errors);
    for (auto *Paths : {&Result.UserFiles, &Result.SystemFiles}) {
      llvm::sort(*Paths);
      Paths->erase(llvm::unique(*Paths), Paths->end());
    }
    return std::move(Result);
  }

  ParseWorkarounds Wanted;
  bool EarlyHeadersInterfered = false;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<BodySkipper>(Options.ProvesFix);
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Preprocessor &Tokens = Compiler.getPreprocessor();
    Unit.emplace(Command, Compiler.getASTContext(), Tokens);
    Tokens.addPPCallbacks(
        std::make_unique<Recorder>(*Unit, Granted.Removed, Result));
    if (!EarlyIndex.empty()) {
      auto Early = std::make_unique<EarlyHeaders>(*Unit, EarlyIndex);
      Unit->Early = Early.get();
      Tokens.addPPCallbacks(std::move(Early));
    }
    TokenFilter Filter(Compiler, Granted, Log);
    // The token is the parser's own variable, which it has yet to look at.
    Tokens.setTokenWatcher(
        [&](const Token &Next) { Filter.filter(const_cast<Token &>(Next)); });
    ASTFrontendAction::ExecuteAction();
    Tokens.setTokenWatcher(nullptr);

    for (Decl *Top : Unit->Context.getTranslationUnitDecl()->noload_decls())
      if (!Top->isFromASTFile() && !Top->isImplicit() &&
          Unit->isUserCode(Top->getLocation()))
        Unit->UserDecls.push_back(Top);
    for (const RemovedMention &Each : Filter.Mentions)
      if (Unit->isUserCode(Each.Tokens.getEnd()))
        Unit->RemovedMentions.push_back(Each);
    review(*Unit, Filter.Hidden, Wanted, Log);
    if (!Log.Errors.empty())
      blameWithdrawnLibrary();
    bool IsWhole = Log.Errors.empty() && Wanted == Granted;
    EarlyHeadersInterfered =
        Unit->Early && (Unit->Early->macrosDiffer() ||
                        (IsWhole && Unit->Early->declarationsDiffer()));
    if (!IsWhole || EarlyHeadersInterfered)
      return;
    Use(*Unit);
    Compiler.getFrontendOpts().DisableFree = Options.LeaksTree;
  }

  /// Code that uses a removed library cannot be parsed, so put an error first
  /// that names the library and gives advice.
  void blameWithdrawnLibrary() {
    for (const RemovedMention &Each : Unit->RemovedMentions)
      if (const RemovedHeader *Gone = findRemovedHeader(Each.Name);
          Gone && Gone->Successor.empty()) {
        TokenPlace Where =
            TokenPlace::of(Each.Tokens.getBegin(), Unit->sources());
        Log.Errors.insert(
            Log.Errors.begin(),
            {{Where.File, Where.Offset, Where.Offset},
             ("the toolkit no longer has " + Gone->Name + "; " + Gone->Advice)
                 .str()});
      }
  }

  const CompileCommand &Command;
  const ParseWorkarounds &Granted;
  const ParseOptions &Options;
  UnitUser Use;
  ErrorLog Log;
  StringRef EarlyIndex;
  ParseResult Result;
  std::optional<ParsedUnit> Unit;
};

} // namespace

void precompileFor(const CompileCommand &Command, Snapshots &Files,
                   const ParseOptions &Options) {
  IgnoringDiagConsumer Silent;
  if (std::unique_ptr Invocation = makeInvocation(Command, Silent))
    findPreamble(Command, *Invocation, Files, Options);
}

ParseResult parse(const CompileCommand &Command, Snapshots &Files,
                  const ParseOptions &Options, UnitUser Use) {
  ParseWorkarounds Granted;
  ErrorLog FlagErrors(Granted);
  std::unique_ptr Invocation = makeInvocation(Command, FlagErrors);
  if (!Invocation) {
    if (FlagErrors.Errors.empty())
      FlagErrors.add({}, "Clang cannot read this compile command");
    return {std::move(FlagErrors.Errors), {Command.File}};
  }
  std::optional<Preamble> Start =
      findPreamble(Command, *Invocation, Files, Options);
  ParseResult Result;
  for (unsigned Count = 0; Count < MaxAttempts; ++Count) {
    Attempt Reading(Command, Granted, Options, Use);
    Result = Reading.run(*Invocation, Files, Start);
    if (Reading.Wanted != Granted && !Reading.EarlyHeadersInterfered) {
      Granted = std::move(Reading.Wanted);
      if (!Granted.Removed.members().empty())
        Start.reset();
    } else if (Reading.EarlyHeadersInterfered ||
               (!Result.Errors.empty() && Start)) {
      // What was conceded may have been owed to the early headers too.
      if (Start && Start->Index) {
        Granted = {};
        Count = 0;
      }
      // Only a parse from the sources may say that a file has errors.
      Start = Reading.EarlyHeadersInterfered
                  ? findPreamble(Command, *Invocation, Files,
                                 {Options.ProvesFix, Options.CacheFolder})
                  : std::nullopt;
    } else {
      return Result;
    }
  }
  if (Result.Errors.empty())
    Result.Errors.push_back(
        {{Command.File}, "cannot reconcile this file's execution spaces"});
  return Result;
}

} // namespace cudafix
