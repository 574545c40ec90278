#include "SyntaxRules/Checks/CheckChooser.h"
#include "Core/Paths.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Checks/AddedCheck.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// A macro that is not yet included cannot be read, but a check's local is
/// nearly always called something like this.
bool isLikelyLocal(StringRef Name) {
  Name = Name.trim('_');
  return Name.size() == 1
             ? Name == "e" || Name == "r" || Name == "s"
             : Name.contains_insensitive("err") ||
                   Name.contains_insensitive("stat") ||
                   Name.starts_with("res") || Name.starts_with("ret") ||
                   Name == "rc" || Name == "code";
}

bool isDefinedBeside(const Outline &Code, const ProjectCheck &Found,
                     StringRef File) {
  const SourceManager &Sources = Code.Unit.sources();
  SourceLocation Where = Found.Macro ? Found.Macro->getDefinitionLoc()
                                     : Found.Checker->getLocation();
  return !isAddedCheckName(Found.Name) &&
         llvm::sys::path::parent_path(Code.Unit.pathOf(
             Sources.getFileID(Sources.getExpansionLoc(Where)))) ==
             llvm::sys::path::parent_path(File);
}

bool isInHelperHeader(const Outline &Code, const MacroInfo &Macro) {
  return isHelperName(
      Code.Unit.sources().getFilename(Macro.getDefinitionLoc()));
}

/// True if a definition in the header would meet one that the file has.
bool clashes(const Outline &Code, const CheckHeader &Header) {
  const SourceManager &Sources = Code.Unit.sources();
  Preprocessor &Macros = Code.Unit.Preprocessor;
  if (llvm::any_of(Header.SmallWords, [&](StringRef Word) {
        const MacroInfo *Own =
            Macros.getMacroInfo(Macros.getIdentifierInfo(Word));
        return Own && Code.Unit.isUserCode(Own->getDefinitionLoc());
      }))
    return true;
  return llvm::any_of(Header.Names, [&](const auto &Entry) {
    OptionalFileEntryRef File =
        Sources.getFileManager().getOptionalFileRef(Entry.first);
    return (!File || Sources.translateFile(*File).isInvalid()) &&
           llvm::any_of(Entry.second,
                        [&](StringRef Name) { return Code.isTaken(Name); });
  });
}

} // namespace

llvm::Expected<Check> CheckChooser::choose(const CheckRequest &Request) const {
  if (Request.MayStop && !Chosen.CheckMacro.empty() &&
      &Request.Status == &runtimeStatus())
    return named(Request);
  Check Result = !Request.MayStop ? reacting(Request, OnError::Log)
                 : Chosen.Failure == OnError::Auto ? cautious(Request)
                 : Chosen.Failure == OnError::Return
                     ? returning(Request)
                     : reacting(Request, Chosen.Failure);
  if (Result.Shape > Request.AllowedShape)
    return llvm::createStringError(
        "it is part of an expression, and a check is a statement of its own");
  return Result;
}

bool CheckChooser::hasProjectCheck(const CheckRequest &Request) const {
  return ProjectStyle.Header ||
         llvm::any_of(std::array{&Request.Status, &runtimeStatus()},
                      [&](const StatusKind *Status) {
                        return Visible.best(
                            {*Status, Request.At, Request.File,
                             CheckShape::Block, true, false},
                            [](const ProjectCheck &Next, Usage Used) {
                              return Used != Usage::None &&
                                     !isAddedCheckName(Next.Name);
                            });
                      });
}

bool CheckChooser::isForeignWarning(const Check &Picked,
                                    const CheckRequest &Request) const {
  return Picked.Reaction == OnError::Log && isAddedCheckName(Picked.Name) &&
         Chosen.Failure == OnError::Auto && hasProjectCheck(Request);
}

llvm::Expected<Check> CheckChooser::named(const CheckRequest &Request) const {
  StringRef Name = Chosen.CheckMacro;
  auto Refuse = [&](StringRef Why) {
    return llvm::createStringError("'" + Name +
                                   "' cannot be used here: " + Why);
  };
  const MacroInfo *Macro = Visible.macroAt(Name, Request.At);
  std::optional<ProjectCheck> Found =
      Macro ? describeMacro(Code, Name, *Macro) : describeFunction(Code, Name);
  if (Found) {
    if (Macro && Macro->getNumParams() != 1)
      return Refuse("it does not take exactly one argument");
    // The user vouches for the names in it, but a jump needs its target.
    Found->DependsOnCaller &=
        Macro && llvm::any_of(Macro->tokens(), [](const Token &Word) {
          return Word.isOneOf(tok::kw_return, tok::kw_goto);
        });
    if (StringRef Why = Visible.whyUnfit(*Found, Request); !Why.empty())
      return Refuse(Why);
    return Check{Name.str(), Found->Shape, !Macro || Macro->isVariadic()};
  }
  StringRef Header = Chosen.CheckHeader;
  if (Header.empty())
    return Refuse("it is not defined here, and no header is named for it");
  if (Request.AllowedShape != CheckShape::Block)
    return Refuse("the call is part of an expression");
  if (Request.WrapsNode && mentionsAny(Request.At, isLikelyLocal))
    return Refuse("it may declare a name that the call uses");
  std::string Include = Header.starts_with("<") || Header.starts_with("\"")
                            ? Header.str()
                            : "\"" + Header.str() + "\"";
  return Check{Name.str(),
               CheckShape::Block,
               false,
               OnError::Exit,
               {Need{Request.File, {Include}}}};
}

/// In doubt a check warns. Where that would be foreign to the project, the
/// usual check is offered as an unsafe fix.
Check CheckChooser::cautious(const CheckRequest &Request) const {
  Check Usual = automatic(Request);
  if (Request.Doubt.empty() || Usual.Reaction == OnError::Log)
    return Usual;
  Check Warning = warning(Request, Request.Doubt);
  if (!isForeignWarning(Warning, Request))
    return Warning;
  Usual.Level = Safety::Unsafe;
  Usual.Remark = "the fix is unsafe: " + Request.Doubt.str();
  return Usual;
}

Check CheckChooser::automatic(const CheckRequest &Request) const {
  const FunctionOutline &In = *Code.owner(Request.At);
  if (const ProjectCheck *Found =
          Visible.best(Request, [](const ProjectCheck &Next, Usage Used) {
            return Used == Usage::InFunction &&
                   !(isAddedCheckName(Next.Name) &&
                     Next.Reaction == OnError::Log);
          }))
    return reuse(Request, *Found);
  std::optional<OnError> Shown = Styles.shownBy(In);
  if (Shown == OnError::Return)
    return returning(Request);
  if (std::optional<Check> OfTorch = fromPyTorch(Request))
    return *OfTorch;
  if (Shown == OnError::Throw)
    return reacting(Request, OnError::Throw);
  // A check that only comes with another folder's header, and that the project
  // never uses, does not show that a library may exit.
  bool MayExit = Shown || Styles.usualFor(In) == OnError::Exit;
  if (const ProjectCheck *Found =
          Visible.best(Request, [&](const ProjectCheck &Next, Usage Used) {
            if (isAddedCheckName(Next.Name) && Next.Reaction == OnError::Log)
              return false;
            if (Next.Reaction == OnError::Log)
              return Used != Usage::None || !MayExit;
            return Used != Usage::None || MayExit ||
                   isDefinedBeside(Code, Next, Request.File) ||
                   Next.Reaction == OnError::Throw;
          }))
    return reuse(Request, *Found);
  if (std::optional<Check> Included = fromHeader(Request))
    return *Included;
  OnError Reaction = Shown.value_or(Styles.usualFor(In));
  // Another library's calls fail as the project makes the runtime's fail here.
  if (const ProjectCheck *Model =
          Visible.best({runtimeStatus(), Request.At, Request.File,
                        CheckShape::Block, true, false},
                       [](const ProjectCheck &Next, Usage Used) {
                         return Used != Usage::None &&
                                Next.Reaction <= OnError::Throw &&
                                !isAddedCheckName(Next.Name);
                       }))
    Reaction =
        Model->Reaction == OnError::Throw ? OnError::Throw : OnError::Exit;
  if (Reaction != OnError::Log)
    return reacting(Request, Reaction);
  return warning(Request, Styles.isInProgram(In)
                              ? "a caller reports failures by its result"
                              : "this may be a library, which must not exit");
}

Check CheckChooser::returning(const CheckRequest &Request) const {
  if (const ProjectCheck *Found =
          Visible.best(Request, [](const ProjectCheck &Next, Usage) {
            return Next.Reaction == OnError::Return;
          }))
    return reuse(Request, *Found);
  const FunctionDecl &In = *Code.owner(Request.At)->Decl;
  if (Styles.isInParallelRegion(Request.At))
    return warning(Request, "a return cannot leave a parallel region");
  if (Request.WrapsNode && isRelease(Code.calleeName(Request.At)))
    return warning(Request, "this is clean-up, which should run to its end");
  std::optional<Handler> Jump = Styles.handlerFor(Request.At, Request.Status);
  if (Jump && Styles.holdsVerdict(Jump->Variable, Request.At))
    return warning(Request, "a test would overwrite the function's result");
  if (!Jump && Styles.skippedCleanUp(Request.At))
    return warning(Request, "a return would skip the clean-up below");
  if (!Jump && In.isMain())
    Jump = Handler{"return 1"};
  bool ReturnsStatus = statusKindOf(In.getReturnType()) == &Request.Status;
  // A project with checks of its own would sooner have a plain test than a new
  // macro.
  if (!Jump && ReturnsStatus && Code.Unit.Context.getLangOpts().CPlusPlus &&
      hasProjectCheck(Request) && !mentionsAny(Request.At, [](StringRef Name) {
        return Name == "failure";
      }))
    Jump = Handler{
        "return failure", "failure", false,
        Visible.spell(Request.Status.Type, Request.At).value_or("auto").str()};
  if (Jump && Request.HasOwnLines)
    return {
        .Shape = CheckShape::Block, .Reaction = OnError::Return, .Jump = Jump};
  if (ReturnsStatus)
    return own(Request, OnError::Return);
  return warning(Request, "the function has no way to return this failure");
}

Check CheckChooser::reacting(const CheckRequest &Request,
                             OnError Reaction) const {
  if (Reaction == OnError::Throw && !Code.Unit.Context.getLangOpts().CPlusPlus)
    Reaction = OnError::Exit;
  if (StringRef Why =
          Reaction == OnError::Throw ? Styles.whyNoThrow(Request.At) : "";
      !Why.empty())
    return warning(Request, Why);
  // For an exit, any way of stopping will do, and so will the file's habit.
  const ProjectCheck *Found =
      Visible.best(Request, [&](const ProjectCheck &Next, Usage Used) {
        return Next.Reaction == Reaction ||
               (Reaction == OnError::Exit &&
                (Next.Reaction != OnError::Log ||
                 (Used >= Usage::InFile && !isAddedCheckName(Next.Name))));
      });
  if (Found)
    return reuse(Request, *Found);
  std::optional<Check> Written =
      Chosen.Failure == OnError::Auto && Request.HasOwnLines
          ? byHand(Request, Reaction)
          : std::nullopt;
  return Written ? *Written : own(Request, Reaction);
}

std::optional<Check> CheckChooser::byHand(const CheckRequest &Request,
                                          OnError Reaction) const {
  std::optional<Handler> Jump;
  if (Reaction == OnError::Throw)
    Jump = Styles.throwFor(Request.At, Request.Status, Request.WrapsNode);
  // The project's own way to give up serves the libraries that it has no check
  // for.
  for (const std::string &Name : ProjectStyle.FatalFunctions) {
    std::optional<ProjectCheck> Fatal =
        Reaction == OnError::Exit && !Jump &&
                &Request.Status != &runtimeStatus()
            ? describeFunction(Code, Name)
            : std::nullopt;
    if (Fatal && Visible.whyUnfit(*Fatal, Request).empty() &&
        !Code.calleeName(Request.At).empty())
      Jump =
          Handler{Name + "(\"" + writtenName(Code, Request.At) + " failed\")"};
  }
  if (!Jump || !Visible.spell(Request.Status.Success, Request.At))
    return std::nullopt;
  return Check{.Shape = CheckShape::Block, .Reaction = Reaction, .Jump = Jump};
}

Check CheckChooser::warning(const CheckRequest &Request, StringRef Why) const {
  Check Result = reacting(Request, OnError::Log);
  if (Result.Remark.empty())
    Result.Remark = "the check only warns: " + Why.str();
  return Result;
}

Check CheckChooser::reuse(const CheckRequest &Request,
                          const ProjectCheck &Found) const {
  Check Result{Found.Name.str(), Found.Shape,
               !Found.Macro || Found.Macro->isVariadic(), Found.Reaction};
  // The file may get the helper header only under a condition, or by chance.
  if (Found.Macro && isInHelperHeader(Code, *Found.Macro)) {
    Result.Needs = {
        defineAddedCheck(Request.Status, Found.Reaction, Result.Name)};
    Result.Needs.front().File = Request.File;
  }
  return Result;
}

std::optional<Check>
CheckChooser::fromHeader(const CheckRequest &Request) const {
  const std::optional<CheckHeader> &Header = ProjectStyle.Header;
  if (!Header || &Request.Status != &runtimeStatus() ||
      Code.isTaken(Header->Check.Name) ||
      (Header->IsBeside && Request.File != Code.Unit.Command.File) ||
      Header->Names.contains(Request.File) ||
      Header->Check.Shape > Request.AllowedShape ||
      (Header->Check.Shape != CheckShape::Expression && Request.WrapsNode &&
       mentionsAny(Request.At, isLikelyLocal)) ||
      (Header->Check.Reaction == OnError::Throw &&
       !Styles.whyNoThrow(Request.At).empty()) ||
      clashes(Code, *Header))
    return std::nullopt;
  return Check{Header->Check.Name,
               Header->Check.Shape,
               false,
               Header->Check.Reaction,
               {Need{Request.File, {Header->Include}}}};
}

/// It raises a Python exception, as the callers of an extension expect.
std::optional<Check>
CheckChooser::fromPyTorch(const CheckRequest &Request) const {
  if (&Request.Status != &runtimeStatus() ||
      !Visible.macroAt("TORCH_CHECK", Request.At) ||
      !Styles.whyNoThrow(Request.At).empty() ||
      Visible.best(Request, [](const ProjectCheck &Next, Usage Used) {
        return Used == Usage::InFile && Next.Reaction == OnError::Throw &&
               !isAddedCheckName(Next.Name);
      }))
    return std::nullopt;
  Check Result{PyTorchCheck.str(), CheckShape::Statement, false,
               OnError::Throw};
  if (!Visible.macroAt(PyTorchCheck, Request.At))
    Result.Needs = {Need{Request.File, {"<c10/cuda/CUDAException.h>"}}};
  return Result;
}

Check CheckChooser::own(const CheckRequest &Request, OnError Reaction) const {
  Check Result{
      .Shape = CheckShape::Statement, .Reaction = Reaction, .IsAdded = true};
  StatusKind Kind = Request.Status;
  // An earlier release's check for cuBLAS calls a library that this may lack.
  if (Code.calleeName(Request.At).starts_with("cublasLt"))
    Kind.Library = "CUBLASLT";
  if (Visible.isPortable(Request.At)) {
    for (StringRef *Word : {&Kind.Type, &Kind.Success, &Kind.Harmless,
                            &Kind.NameOf, &Kind.DescriptionOf})
      *Word =
          Word->empty() ? "" : Visible.spell(*Word, Request.At).value_or("");
    // Every status is a number, and zero is success.
    if (Kind.Type.empty() || Kind.Success.empty() ||
        &Request.Status == &driverStatus())
      Kind = {"GPU", Reaction == OnError::Return ? "auto" : "int", "", "0"};
  }
  std::string Name;
  for (unsigned Attempt = 0; Name.empty(); ++Attempt)
    if (Name = addedCheckName(Kind, Reaction, Attempt);
        Code.isTaken(Name) && !isAddedCheck(Visible.macroAt(Name, Request.At)))
      Name.clear();
  Result.Name = Name;
  if (const MacroInfo *Earlier = Visible.macroAt(Name, Request.At);
      Earlier && !isInHelperHeader(Code, *Earlier))
    return Result;
  Result.Needs = {defineAddedCheck(Kind, Reaction, Name)};
  Need &Definition = Result.Needs.front();
  Definition.File = Request.File;
  // It goes beside the project's own check, if that is in a header above here.
  if (const MacroInfo *Macro =
          Code.homeMacro(ProjectStyle, Request.At->getBeginLoc())) {
    Definition = defineAddedCheckBeside(
        Kind, Reaction, Name, fileTextAt(Code.Unit, Macro->getDefinitionLoc()));
    std::tie(Definition.File, Definition.Below) = ProjectStyle.HelperHome;
  }
  return Result;
}

} // namespace cudafix::syntax
