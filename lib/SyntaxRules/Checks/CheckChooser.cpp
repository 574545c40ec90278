#include "SyntaxRules/Checks/CheckChooser.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Checks/OwnCheck.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

SourceLocation placeOf(const Outline &Code, const Stmt *Node) {
  return Code.Unit.sources().getExpansionLoc(Node->getBeginLoc());
}

/// The macro or function that the call is handed to.
StringRef wrapperOf(const Outline &Code, const Stmt *Call) {
  return Call->getEndLoc().isFileID()
             ? Code.calleeName(Code.consumer(Call))
             : outerMacro(Code.Unit, Call->getEndLoc());
}

bool mentionsAny(const Stmt *Call,
                 llvm::function_ref<bool(StringRef)> IsHidden) {
  return anyWithin(Call, [&](const Stmt *Part) {
    const NamedDecl *Named = bareNameOf(Part);
    return Named && IsHidden(Named->getName());
  });
}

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

} // namespace

CheckChooser::CheckChooser(const Outline &Code, const StatusUses &Uses,
                           const ErrorSlot &Slot, const Settings &Chosen)
    : Code(Code), Uses(Uses), Chosen(Chosen) {
  for (const FunctionOutline &In : Code.functions())
    for (const Event &Step : Slot.events(In))
      if (Step.Use < StatusUse::Waived) {
        StringRef Wrapper = wrapperOf(Code, Step.Node);
        UsedInFunction.emplace(Wrapper, &In);
        UsedInFile.emplace(
            Wrapper, Code.Unit.sources().getFileID(placeOf(Code, Step.Node)));
      }
}

llvm::Expected<Check> CheckChooser::choose(const CheckRequest &Request) const {
  OnError Reaction = Request.MayStop ? Chosen.Failure : OnError::Log;
  if (Reaction == OnError::Throw && !Code.Unit.Context.getLangOpts().CPlusPlus)
    Reaction = OnError::Exit;

  if (Request.MayStop && !Chosen.CheckMacro.empty() &&
      &Request.Status == &runtimeStatus()) {
    if (std::optional<Check> Named = named(Request))
      return *Named;
    if (Chosen.CheckHeader.empty() && !macroAt(Chosen.CheckMacro, Request.At) &&
        !Code.isTaken(Chosen.CheckMacro))
      return llvm::createStringError(
          "the check macro '" + Chosen.CheckMacro +
          "' is not defined here, and no header is named for it");
  }
  if (const ProjectCheck *Found = reusable(Request, Reaction))
    return Check{Found->Name.str(), Found->Shape,
                 !Found->Macro || Found->Macro->isVariadic()};
  Check Own = own(Request, Reaction);
  if (Own.Shape > Request.Room)
    return llvm::createStringError(
        "it is part of an expression, and this library's check is a statement");
  return Own;
}

const MacroInfo *CheckChooser::macroAt(StringRef Name, const Stmt *At) const {
  Preprocessor &Macros = Code.Unit.Preprocessor;
  return Macros
      .getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Name),
                               placeOf(Code, At))
      .getMacroInfo();
}

std::optional<Check> CheckChooser::named(const CheckRequest &Request) const {
  StringRef Name = Chosen.CheckMacro;
  if (const MacroInfo *Macro = macroAt(Name, Request.At)) {
    ProjectCheck Described = describeMacro(Code, Name, *Macro);
    Described.DependsOnCaller &=
        llvm::any_of(Macro->tokens(), [](const Token &Word) {
          return Word.isOneOf(tok::kw_return, tok::kw_goto);
        });
    if (Macro->getNumParams() != 1 || !fits(Described, Request))
      return std::nullopt;
    return Check{Name.str(), Described.Shape, Macro->isVariadic()};
  }
  if (Chosen.CheckHeader.empty() || Request.Room != CheckShape::Block ||
      (Request.WrapsNode && mentionsAny(Request.At, isLikelyLocal)))
    return std::nullopt;
  StringRef Header = Chosen.CheckHeader;
  std::string Include = Header.starts_with("<") || Header.starts_with("\"")
                            ? Header.str()
                            : "\"" + Header.str() + "\"";
  return Check{
      Name.str(), CheckShape::Block, false, {Need{Request.File, {Include}}}};
}

bool CheckChooser::fits(const ProjectCheck &Candidate,
                        const CheckRequest &Request) const {
  const FunctionOutline *In = Code.owner(Request.At);
  if (Candidate.Shape > Request.Room ||
      macroAt(Candidate.Name, Request.At) != Candidate.Macro ||
      (Candidate.DependsOnCaller &&
       !UsedInFunction.contains({Candidate.Name, In})))
    return false;
  if (const FunctionDecl *Checker = Candidate.Checker)
    if (Code.definition(Checker) == In ||
        !Code.Unit.sources().isBeforeInTranslationUnit(
            Checker->getLocation(), placeOf(Code, Request.At)))
      return false;
  return !Request.WrapsNode || !mentionsAny(Request.At, [&](StringRef Name) {
    return Candidate.Locals.contains(Name);
  });
}

const ProjectCheck *CheckChooser::reusable(const CheckRequest &Request,
                                           OnError Reaction) const {
  auto [Known, IsNew] = Candidates.try_emplace(&Request.Status);
  if (IsNew)
    Known->second = findProjectChecks(Code, Uses, Request.Status);

  FileID File = Code.Unit.sources().getFileID(placeOf(Code, Request.At));
  const ProjectCheck *Best = nullptr;
  int BestRank = -1;
  for (const ProjectCheck &Next : Known->second) {
    bool IsOwn = isOwnCheckName(Next.Name);
    int Rank = UsedInFunction.contains({Next.Name, Code.owner(Request.At)}) +
               UsedInFile.contains({Next.Name, File});
    // By default any way of stopping will do, and so will the file's habit.
    bool Reacts = Next.Reaction == Reaction ||
                  (Reaction == OnError::Exit &&
                   (Next.Reaction != OnError::Log || (Rank > 0 && !IsOwn)));
    // A function that is never called alone may be only a macro's helper.
    if (!Reacts ||
        (!Next.Macro && Rank == 0 && Next.Checker->getNumParams() > 1))
      continue;
    Rank = IsOwn ? 0 : Rank + 1;
    if (Rank > BestRank && fits(Next, Request)) {
      Best = &Next;
      BestRank = Rank;
    }
  }
  return Best;
}

Check CheckChooser::own(const CheckRequest &Request, OnError Reaction) const {
  std::string Name;
  Need Definition;
  for (unsigned Attempt = 0;; ++Attempt) {
    Name = ownCheckName(Request.Status, Reaction, Attempt);
    if (!Code.isTaken(Name) && !Code.isTaken(llvm::convertToCamelFromSnakeCase(
                                   StringRef(Name).lower())))
      break;
  }
  Definition = defineOwnCheck(Request.Status, Reaction, Name);
  Definition.File = Request.File;
  return {Name,
          &Request.Status == &runtimeStatus() ? CheckShape::Expression
                                              : CheckShape::Statement,
          true,
          {Definition}};
}

} // namespace cudafix::syntax
