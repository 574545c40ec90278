#include "SyntaxRules/Checks/VisibleChecks.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Checks/AddedCheck.h"
#include "SyntaxRules/Checks/SuccessPath.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

SourceLocation placeOf(const Outline &Code, const Stmt *Node) {
  return Code.Unit.sources().getExpansionLoc(Node->getBeginLoc());
}

FileID fileOf(const Outline &Code, const Stmt *Node) {
  return Code.Unit.sources().getFileID(placeOf(Code, Node));
}

/// The call, or the variable that takes its status to a check.
const Stmt *checkedNode(const Outline &Code, const Event &Step) {
  const Stmt *Next = Step.Variable && Step.Node->getEndLoc().isFileID()
                         ? Code.nextMention(Step.Variable, Step.Node)
                         : nullptr;
  return Next ? Next : Step.Node;
}

/// The macro or function that the event's status goes to, or that it is.
StringRef checkOf(const Outline &Code, const Event &Step) {
  if (Step.Kind == Event::Read && Step.Node->getEndLoc().isFileID() &&
      !readsErrorSlot(Code.calleeName(Step.Node)))
    return Code.calleeName(Step.Node);
  const Stmt *Node = checkedNode(Code, Step);
  return Node->getEndLoc().isMacroID()
             ? outerMacro(Code.Unit, Node->getEndLoc())
             : Code.calleeName(Code.consumer(Node));
}

std::map<StringRef, StringRef> findAliases(const Outline &Code) {
  std::map<StringRef, StringRef> Aliases;
  Preprocessor &Macros = Code.Unit.Preprocessor;
  for (const auto &Entry : Macros.macros(/*IncludeExternalMacros=*/false)) {
    const MacroInfo *Macro = Macros.getMacroInfo(Entry.first);
    if (!Macro || Macro->isFunctionLike() || Macro->getNumTokens() != 1 ||
        !Macro->tokens().front().getIdentifierInfo() ||
        !Code.Unit.isUserCode(Macro->getDefinitionLoc()))
      continue;
    StringRef Name = Entry.first->getName();
    StringRef &Known =
        Aliases[Macro->tokens().front().getIdentifierInfo()->getName()];
    Known = Known.empty() ? Name : std::min(Known, Name);
  }
  return Aliases;
}

} // namespace

bool mentionsAny(const Stmt *Call,
                 llvm::function_ref<bool(StringRef)> IsHidden) {
  return anyWithin(Call, [&](const Stmt *Part) {
    const NamedDecl *Named = bareNameOf(Part);
    return Named && IsHidden(Named->getName());
  });
}

VisibleChecks::VisibleChecks(const Outline &Code, const StatusUses &Uses,
                             const ErrorSlot &Slot,
                             const Conventions &ProjectStyle,
                             const FailureStyles &Styles)
    : Code(Code), Uses(Uses), ProjectStyle(ProjectStyle), Styles(Styles) {
  for (const FunctionOutline &In : Code.functions())
    for (const Event &Step : Slot.events(In))
      if (Step.Use < StatusUse::CastToVoid) {
        StringRef Name = checkOf(Code, Step);
        UsedInFunction.emplace(Name, &In);
        if (const Stmt *Node = checkedNode(Code, Step);
            Node->getEndLoc().isMacroID())
          Expansions.try_emplace(macroAt(Name, Node), Node);
        if (Step.Use == StatusUse::Stops)
          UsedForStatus[Step.Status].insert(Name);
        UsedInFile.emplace(Name, fileOf(Code, Step.Node));
      }
}

Usage VisibleChecks::usageOf(StringRef Name, const Stmt *At) const {
  if (UsedInFunction.contains({Name, Code.owner(At)}))
    return Usage::InFunction;
  if (UsedInFile.contains({Name, fileOf(Code, At)}))
    return Usage::InFile;
  return llvm::is_contained(ProjectStyle.CallChecks, Name) ? Usage::InProject
                                                           : Usage::None;
}

const MacroInfo *VisibleChecks::macroAt(StringRef Name, const Stmt *At) const {
  Preprocessor &Macros = Code.Unit.Preprocessor;
  return Macros
      .getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Name),
                               placeOf(Code, At))
      .getMacroInfo();
}

StringRef VisibleChecks::aliasOf(StringRef Name, const Stmt *At) const {
  if (!Aliases)
    Aliases = findAliases(Code);
  auto Found = Aliases->find(Name);
  return Found != Aliases->end() && macroAt(Found->second, At) ? Found->second
                                                               : "";
}

/// Whether the code also builds for another GPU runtime: an inactive branch
/// redefines CUDA's names or the project's aliases for them.
bool VisibleChecks::isPortable(const Stmt *At) const {
  return llvm::any_of(
      std::array<StringRef, 3>{"cudaSuccess", "cudaGetLastError", "cudaMalloc"},
      [&](StringRef Common) {
        return Code.Inactive.redefines(Common) ||
               Code.Inactive.redefines(aliasOf(Common, At));
      });
}

std::optional<StringRef> VisibleChecks::spell(StringRef Name,
                                              const Stmt *At) const {
  if (StringRef Alias = aliasOf(Name, At); !Alias.empty())
    return Alias;
  if (isPortable(At) && !Code.Inactive.redefines(Name))
    return std::nullopt;
  return Name;
}

bool VisibleChecks::isHiddenIn(const ProjectCheck &Candidate,
                               const FunctionOutline &In) const {
  auto Hides = [&](const Decl *Declared) {
    const auto *Named = dyn_cast<NamedDecl>(Declared);
    return isa<ValueDecl, FunctionTemplateDecl, UsingDecl>(Declared) &&
           Named->getIdentifier() &&
           (Candidate.Macro ? Candidate.Globals.contains(Named->getName())
                            : Named->getName() == Candidate.Name);
  };
  auto HidesNothing = [&](const DeclContext *Scope) {
    return llvm::none_of(Scope->decls(), Hides);
  };
  // A function is the context of its parameters and of all its locals.
  for (const DeclContext *Scope = In.Decl; !Scope->isTranslationUnit();
       Scope = Scope->getParent()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    // A macro may be written for the names of its namespace.
    if (Scope->isNamespace()
            ? !Candidate.Macro &&
                  !Scope->lookup(Candidate.Checker->getDeclName()).empty()
            : !isa<LinkageSpecDecl>(Scope) && !HidesNothing(Scope))
      return true;
    if (Class && !Class->hasAnyDependentBases() &&
        !Class->forallBases(HidesNothing))
      return true;
  }
  return llvm::any_of(In.Decl->parameters(), Hides);
}

bool VisibleChecks::hasSideEffects(const ProjectCheck &Candidate) const {
  auto [Known, IsNew] =
      SideEffects.try_emplace({Candidate.Macro, Candidate.Checker});
  if (!IsNew)
    return Known->second;
  if (const Stmt *Use =
          Candidate.Macro ? Expansions.lookup(Candidate.Macro) : nullptr)
    Known->second = expansionActsOnSuccess(Code, Use);
  // The helper of a macro that tests the status itself runs only on a failure.
  else if (Candidate.Shape == CheckShape::Expression)
    Known->second = actsOnSuccess(Code, Candidate.Checker);
  return Known->second;
}

StringRef VisibleChecks::whyUnfit(const ProjectCheck &Candidate,
                                  const CheckRequest &Request) const {
  const FunctionOutline *In = Code.owner(Request.At);
  if (Candidate.Shape > Request.AllowedShape)
    return "it is a statement, and the call is part of an expression";
  const FunctionDecl *Checker = Candidate.Checker;
  if (macroAt(Candidate.Name, Request.At) != Candidate.Macro ||
      (Checker && !Code.Unit.sources().isBeforeInTranslationUnit(
                      Checker->getLocation(), placeOf(Code, Request.At))))
    return "it is not defined above this line";
  if (Candidate.Name.ends_with("_CUBLAS_CALL") &&
      isAddedCheckName(Candidate.Name) &&
      Code.calleeName(Request.At).starts_with("cublasLt"))
    return "it needs cuBLAS, which the program may not link";
  if (const FunctionOutline *Body = Code.definition(Checker);
      Body && Code.reachableFrom({Body}).contains(In))
    return "it would call itself";
  if (llvm::any_of(Candidate.Globals.keys(), [&](StringRef Name) {
        return Styles.holdsVerdict(Name, Request.At);
      }))
    return "it would overwrite a status that the function has set";
  if (Candidate.LeavesLoop)
    return "it skips to the next pass of a loop";
  if (usageOf(Candidate.Name, Request.At) != Usage::InFunction &&
      isHiddenIn(Candidate, *In))
    return "a variable here hides a name that it needs";
  if (Candidate.DependsOnCaller &&
      usageOf(Candidate.Name, Request.At) != Usage::InFunction &&
      !(Candidate.ReturnsStatus &&
        statusKindOf(In->Decl->getReturnType()) == &Request.Status))
    return "it returns, jumps or uses variables, and this function does not "
           "use it yet";
  if (Candidate.ReturnsStatus && (Styles.skippedCleanUp(Request.At) ||
                                  Styles.isInParallelRegion(Request.At)))
    return "its return would skip the clean-up below";
  if (Candidate.Reaction == OnError::Throw &&
      usageOf(Candidate.Name, Request.At) < Usage::InFile &&
      !Styles.whyNoThrow(Request.At).empty())
    return "it throws, and this code may not";
  if (Request.WrapsNode && mentionsAny(Request.At, [&](StringRef Name) {
        return Candidate.Locals.contains(Name);
      }))
    return "it declares a name that the call uses";
  return "";
}

const ProjectCheck *VisibleChecks::best(
    const CheckRequest &Request,
    llvm::function_ref<bool(const ProjectCheck &, Usage)> Accepts) const {
  auto [Known, IsNew] = Candidates.try_emplace(&Request.Status);
  if (IsNew)
    Known->second = findProjectChecks(Code, Uses, Request.Status,
                                      UsedForStatus[&Request.Status]);
  const ProjectCheck *Best = nullptr;
  std::tuple<bool, Usage, ptrdiff_t> BestRank;
  for (const ProjectCheck &Next : Known->second) {
    Usage Used = usageOf(Next.Name, Request.At);
    // A function that is never called alone may be only a macro's helper.
    if (!Next.Macro && Used == Usage::None &&
        (Next.Checker->getNumParams() > 1 || !Next.Checker->hasBody()))
      continue;
    std::tuple Rank{!isAddedCheck(Next.Macro), Used,
                    ProjectStyle.CallChecks.end() -
                        llvm::find(ProjectStyle.CallChecks, Next.Name)};
    if ((!Best || Rank > BestRank) && Accepts(Next, Used) &&
        whyUnfit(Next, Request).empty() && !hasSideEffects(Next)) {
      Best = &Next;
      BestRank = Rank;
    }
  }
  return Best;
}

} // namespace cudafix::syntax
