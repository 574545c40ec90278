#include "SyntaxRules/Checks/ProjectCheck.h"
#include "Edit/SourceSpan.h"
#include "Edit/Tokens.h"
#include "SyntaxRules/Checks/MacroBody.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

bool isOneOf(StringRef Word, std::initializer_list<StringRef> Choices) {
  return llvm::is_contained(Choices, Word);
}

CheckShape shapeOf(const MacroBody &Body) {
  if (Body.at(0) == "do" && Body.Words.back() == ")")
    return CheckShape::Statement;
  return Body.has(";") || Body.has("if") ? CheckShape::Block
                                         : CheckShape::Expression;
}

/// True at the "err" of "cudaError_t err = ...".
bool declaresAt(const MacroBody &Body, size_t Index) {
  StringRef Before = Body.at(Index - 1);
  bool FollowsType =
      isOneOf(Before, {"*", "&"}) ||
      (Before == "," && Body.at(Index + 1) == "=") ||
      (isValidAsciiIdentifier(Before) &&
       !isOneOf(Before, {"return", "throw", "else", "do", "goto", "new"}));
  return FollowsType && isValidAsciiIdentifier(Body.at(Index)) &&
         isOneOf(Body.at(Index + 1), {"=", ";", "(", "{", "[", ","});
}

/// True if what follows these words runs exactly once.
bool isAlwaysReached(ArrayRef<StringRef> Words) {
  bool InTest = false;
  for (StringRef Word : Words) {
    if (isOneOf(Word, {"?", "&&", "||", "for", "while", "return"}) ||
        (InTest && isOneOf(Word, {")", ";", "{"})))
      return false;
    InTest |= Word == "if";
  }
  return true;
}

bool isKnownEverywhere(const Outline &Code, StringRef Word) {
  const IdentifierInfo *Name = Code.Unit.Preprocessor.getIdentifierInfo(Word);
  const DeclContext &Global = *Code.Unit.Context.getTranslationUnitDecl();
  const MacroInfo *Macro = Code.Unit.Preprocessor.getMacroInfo(Name);
  if (Name->getTokenID() != tok::identifier ||
      (Macro && Code.Unit.isIncluded(Macro->getDefinitionLoc())) ||
      isOneOf(Word, {"cerr", "cout", "endl"}) ||
      llvm::any_of(Global.lookup(Name), [&](const NamedDecl *Found) {
        return Code.Unit.isIncluded(Found->getLocation());
      }))
    return true;
  // C keeps no table of its file scope.
  return !Code.Unit.Context.getLangOpts().CPlusPlus &&
         (reactionOfCalling(Word) || Word.starts_with_insensitive("cu"));
}

/// Judges candidates for one kind of status.
class ReactionFinder {
public:
  ReactionFinder(const Outline &Code, const StatusUses &Uses,
                 const StatusKind &Status)
      : Code(Code), Uses(Uses), Status(Status) {
    for (const Decl *Declared : Code.Unit.UserDecls) {
      addFunction(Declared);
      if (const auto *Linkage = dyn_cast<LinkageSpecDecl>(Declared))
        for (const Decl *Inner : Linkage->decls())
          addFunction(Inner);
    }
    for (const FunctionOutline &Defined : Code.functions())
      if (!Defined.IsInstantiation)
        addFunction(Defined.Decl);
  }

  std::optional<ProjectCheck> macro(StringRef Name, const MacroInfo &Macro,
                                    bool IsInUse) {
    MacroBody Body(Code, Macro);
    if (Body.IsUncertain || Code.Inactive.redefines(Name) ||
        llvm::count(Body.Words, MacroBody::Argument) != 1 ||
        llvm::any_of(Body.Words, isWait) ||
        llvm::any_of(Body.Words, readsErrorSlot))
      return std::nullopt;
    ProjectCheck Check = describeMacro(Code, Name, Macro);
    if (!Check.Locals.empty() && !isOneOf(Body.at(0), {"do", "{", "(", "["}))
      return std::nullopt;

    size_t First =
        llvm::find(Body.Words, MacroBody::Argument) - Body.Words.begin();
    size_t Last = First;
    if (!isAlwaysReached(ArrayRef(Body.Words).take_front(First)))
      return std::nullopt;
    while (Body.at(First - 1) == "(")
      --First;
    while (Body.at(Last + 1) == ")")
      ++Last;

    std::optional<OnError> Reaction =
        forwarded(Body.at(First - 1), Check, IsInUse);
    if (!Reaction && (isOneOf(Body.at(First - 1), {"=", "if", "!=", "{"}) ||
                      Body.at(Last + 1) == "!="))
      Reaction = inlined(Body, Check);
    if (!Reaction)
      return std::nullopt;
    Check.Reaction = *Reaction;
    return Check;
  }

  /// The functions that can be called as "check(call)".
  void addPlainFunctions(std::vector<ProjectCheck> &Checks) {
    for (const auto &[Name, Overloads] : Functions)
      for (const FunctionDecl *Candidate : Overloads)
        if (Candidate->getMinRequiredArguments() == 1 &&
            Candidate->getDeclContext()
                ->getRedeclContext()
                ->isTranslationUnit() &&
            (Candidate->hasBody() ||
             Code.Unit.isUserCode(Candidate->getLocation())))
          if (std::optional<OnError> Reaction = checker(*Candidate))
            Checks.push_back({Candidate->getName(), nullptr, Candidate,
                              CheckShape::Expression, *Reaction});
  }

  ArrayRef<const FunctionDecl *> named(StringRef Name) const {
    const auto *Found = Functions.find(Name);
    if (Found == Functions.end())
      return {};
    return Found->second.getArrayRef();
  }

  /// Words is what Check expands to.
  std::optional<ProjectCheck> launchCheck(ArrayRef<StringRef> Words,
                                          const Conventions &ProjectStyle,
                                          ProjectCheck Check) const {
    bool Reads = false;
    std::optional<OnError> StrictestReaction;
    for (auto [Index, Word] : llvm::enumerate(Words)) {
      std::optional<OnError> Next = Word == "throw" ? OnError::Throw
                                    : Word == "return" || Word == "goto"
                                        ? OnError::Return
                                    : Word == "<<" ? OnError::Log
                                                   : reactionOfCalling(Word);
      bool IsReader = readsErrorSlot(Word);
      if (ArrayRef<const FunctionDecl *> Named = named(Word); !Named.empty()) {
        Check.Checker = Named.front();
        const FunctionOutline *Defined = Code.definition(Check.Checker);
        auto Known = ProjectStyle.ErrorReaders.find(Word);
        IsReader =
            Defined
                ? llvm::any_of(Defined->Statements,
                               [&](const Stmt *Node) {
                                 return readsErrorSlot(Code.calleeName(Node));
                               })
                : Known != ProjectStyle.ErrorReaders.end();
        if (Defined ? llvm::any_of(Defined->Statements,
                                   [&](const Stmt *Node) {
                                     return isWait(Code.calleeName(Node));
                                   })
                    : IsReader && Known->second)
          return std::nullopt;
        Next = Defined ? Uses.reaction(*Defined) : OnError::Exit;
      } else if (Word == SamplesLaunchCheck) {
        IsReader = true;
        Next = OnError::Exit;
      }
      Reads |= IsReader && isAlwaysReached(Words.take_front(Index));
      if (Next)
        StrictestReaction =
            StrictestReaction == OnError::Return || Next == OnError::Return
                ? OnError::Return
                : std::min(*Next, StrictestReaction.value_or(*Next));
    }
    if (!Reads || !StrictestReaction)
      return std::nullopt;
    Check.Reaction = *StrictestReaction;
    return Check;
  }

private:
  void addFunction(const Decl *Declared) {
    const FunctionDecl *Candidate = Declared->getAsFunction();
    if (Candidate && Candidate->getIdentifier() &&
        !isa<CXXMethodDecl>(Candidate))
      Functions[Candidate->getName()].insert(Candidate->getFirstDecl());
  }

  bool takesThisStatus(const FunctionDecl &Candidate) const {
    return Candidate.getNumParams() > 0 &&
           statusKindOf(Candidate.getParamDecl(0)->getType()) == &Status;
  }

  /// A template is for this status if its body names something that is.
  bool templateSuits(const FunctionOutline &Defined) const {
    return llvm::any_of(Defined.Statements, [&](const Stmt *Node) {
      if (const auto *Mention = dyn_cast<DeclRefExpr>(Node))
        return Mention->getDecl()->getIdentifier() &&
               Mention->getDecl()->getName() == Status.Success;
      const auto *Overloads = dyn_cast<OverloadExpr>(Node);
      return Overloads && llvm::any_of(Overloads->decls(), [&](auto *Found) {
               return Found->getAsFunction() &&
                      takesThisStatus(*Found->getAsFunction());
             });
    });
  }

  std::optional<OnError> checker(const FunctionDecl &Candidate,
                                 bool IsInUse = false) const {
    if (Candidate.getNumParams() == 0)
      return std::nullopt;
    const FunctionOutline *Defined = Code.definition(&Candidate);
    bool IsGeneric =
        Candidate.getParamDecl(0)->getType()->isTemplateTypeParmType();
    if (IsGeneric ? !Defined || !(IsInUse || templateSuits(*Defined))
                  : !takesThisStatus(Candidate))
      return std::nullopt;
    if (!Defined)
      return Candidate.getReturnType()->isVoidType()
                 ? std::optional(OnError::Exit)
                 : std::nullopt;

    bool Tests = false, Waits = false;
    for (const Stmt *Node : Defined->Statements) {
      Tests |= isa<IfStmt, SwitchStmt>(Node);
      Waits |= isWait(Code.calleeName(Node));
    }
    bool IsConditional = llvm::any_of(
        directivesIn(coveringText(Code.Unit, Defined->Body->getSourceRange())),
        std::mem_fn(&DirectiveLine::opensConditional));
    return Tests && !Waits && !IsConditional ? Uses.reaction(*Defined)
                                             : std::nullopt;
  }

  std::optional<OnError> forwarded(StringRef Callee, ProjectCheck &Check,
                                   bool IsInUse) {
    auto Found = Functions.find(Callee);
    if (Found == Functions.end())
      return std::nullopt;
    for (const FunctionDecl *Candidate : Found->second)
      if (std::optional<OnError> Reaction = checker(*Candidate, IsInUse)) {
        Check.Checker = Candidate;
        return Reaction;
      }
    return std::nullopt;
  }

  std::optional<OnError> inlined(const MacroBody &Body, ProjectCheck &Check) {
    if (!Body.has("if") || !(Body.has(Status.Success) || Body.has(Status.Type)))
      return std::nullopt;
    if (Body.has("throw"))
      return OnError::Throw;
    std::optional<OnError> StrictestReaction;
    for (StringRef Word : Body.Words) {
      std::optional<OnError> Next = reactionOfCalling(Word);
      if (isOneOf(Word, {"return", "goto"}))
        return OnError::Return;
      else if (Word == "<<")
        Next = OnError::Log;
      else if (auto Found = Functions.find(Word); Found != Functions.end())
        if (const FunctionOutline *Helper =
                Code.definition(Found->second.front())) {
          Next = Uses.reaction(*Helper);
          Check.Checker = Found->second.front();
        }
      if (Next)
        StrictestReaction = std::min(*Next, StrictestReaction.value_or(*Next));
    }
    return StrictestReaction;
  }

  const Outline &Code;
  const StatusUses &Uses;
  const StatusKind &Status;
  llvm::MapVector<StringRef, llvm::SetVector<const FunctionDecl *>> Functions;
};

} // namespace

ProjectCheck describeMacro(const Outline &Code, StringRef Name,
                           const MacroInfo &Macro) {
  MacroBody Body(Code, Macro);
  ProjectCheck Check{Name, &Macro, nullptr, shapeOf(Body)};
  for (auto [Index, Word] : llvm::enumerate(Body.Words)) {
    if (declaresAt(Body, Index))
      Check.Locals.insert(Word);
    else if (Word == "return" && Check.Locals.contains(Body.at(Index + 1)) &&
             Body.at(Index + 2) == ";")
      Check.ReturnsStatus = true;
    else if (isOneOf(Word, {"return", "goto", "break", "continue", "this"}))
      Check.DependsOnCaller = true;
    else if (isValidAsciiIdentifier(Word) && !Check.Locals.contains(Word) &&
             !isOneOf(Body.at(Index - 1), {"::", ".", "->"}))
      Check.Globals.insert(Word);
  }
  Check.DependsOnCaller |=
      llvm::any_of(Check.Globals.keys(), [&](StringRef Word) {
        return !isKnownEverywhere(Code, Word);
      });
  Check.LeavesLoop =
      Body.has("continue") ||
      (Body.has("break") && !Body.has("do") && !Body.has("switch"));
  Check.ReturnsStatus &= !Check.DependsOnCaller;
  Check.DependsOnCaller |= Check.ReturnsStatus;
  return Check;
}

std::optional<ProjectCheck> describeFunction(const Outline &Code,
                                             StringRef Name) {
  StatusUses Uses(Code);
  ReactionFinder Functions(Code, Uses, runtimeStatus());
  for (const FunctionDecl *Candidate : Functions.named(Name))
    if (Candidate->getNumParams() > 0 &&
        Candidate->getMinRequiredArguments() <= 1)
      return ProjectCheck{Candidate->getName(), nullptr, Candidate};
  return std::nullopt;
}

std::optional<ProjectCheck> findLaunchCheck(const Outline &Code,
                                            const StatusUses &Uses,
                                            const Conventions &ProjectStyle,
                                            StringRef Name,
                                            const MacroInfo *Macro) {
  ProjectCheck Check{Name};
  std::vector<StringRef> Words{Name};
  if (Macro) {
    MacroBody Body(Code, *Macro);
    bool OthersRead =
        !Code.Inactive.redefines(Name) ||
        llvm::any_of(Code.Inactive.bodiesOf(Name), [&](const RawToken &Next) {
          return Next.Text.ends_with("LastError") ||
                 ProjectStyle.ErrorReaders.contains(Next.Text);
        });
    if (Body.IsUncertain || !OthersRead || llvm::any_of(Body.Words, isWait))
      return std::nullopt;
    Check = describeMacro(Code, Name, *Macro);
    if (!Check.Locals.empty() && !isOneOf(Body.at(0), {"do", "{", "("}))
      return std::nullopt;
    Words = Body.Words;
  }
  return ReactionFinder(Code, Uses, runtimeStatus())
      .launchCheck(Words, ProjectStyle, std::move(Check));
}

std::vector<ProjectCheck> findProjectChecks(const Outline &Code,
                                            const StatusUses &Uses,
                                            const StatusKind &Status,
                                            const std::set<StringRef> &InUse) {
  const Preprocessor &Macros = Code.Unit.Preprocessor;
  std::vector<std::pair<const IdentifierInfo *, const MacroInfo *>> Defined;
  for (const auto &Entry : Macros.macros(/*IncludeExternalMacros=*/false))
    for (const MacroDirective *Step =
             Macros.getLocalMacroDirectiveHistory(Entry.first);
         Step; Step = Step->getPrevious())
      if (const auto *Definition = dyn_cast<DefMacroDirective>(Step);
          Definition && Definition->getInfo()->getNumParams() == 1 &&
          Code.Unit.isUserCode(Definition->getLocation()))
        Defined.emplace_back(Entry.first, Definition->getInfo());
  llvm::sort(Defined, [&](const auto &Left, const auto &Right) {
    return Code.Unit.sources().isBeforeInTranslationUnit(
        Left.second->getDefinitionLoc(), Right.second->getDefinitionLoc());
  });

  ReactionFinder Candidates(Code, Uses, Status);
  std::vector<ProjectCheck> Checks;
  for (auto [Name, Macro] : Defined)
    if (std::optional<ProjectCheck> Sound = Candidates.macro(
            Name->getName(), *Macro, InUse.contains(Name->getName())))
      Checks.push_back(std::move(*Sound));
  Candidates.addPlainFunctions(Checks);
  return Checks;
}

} // namespace cudafix::syntax
