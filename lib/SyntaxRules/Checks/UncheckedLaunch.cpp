// unchecked-launch: a kernel launch whose error nobody reads.
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Checks/Ladders.h"
#include "SyntaxRules/Checks/LaterReads.h"
#include "SyntaxRules/Checks/LaunchCheck.h"
#include "SyntaxRules/Checks/StaleErrors.h"
#include "SyntaxRules/Rules.h"
#include "SyntaxRules/SymbolStrings.h"

using namespace clang;

namespace cudafix::syntax {

const RuleInfo UncheckedLaunchRule = {
    "unchecked-launch",
    "Nothing reads the error of a kernel launch",
    R"(A launch returns nothing. If CUDA refuses it, for its block size, its
shared memory or the lack of code for this GPU, only `cudaGetLastError` says so,
and a later synchronisation succeeds.

The last error stays until it is read. So a launch is no finding if every path
from it reads that error, in the function, a helper or its callers, whatever
lies between. A read that throws the error away does not count. Launches in
device code are no findings.)",
    R"(A check goes below the launch, which is safe. It is the project's own launch
macro if there is one, or else a check of `cudaGetLastError()`. An `if` or a
`switch` whose arms all end in launches gets one check below it. No
synchronisation is ever added, so timings and stream capture are unaffected.

The last error is never cleared before a launch. If the program survives an
earlier failure, it is cleared where that failure is handled, or else the check
only warns. [Error checks](../checks.md) has the whole choice. There is no fix
for a launch that is the operand of a `return`.)",
    "scale<<<blocks, threads>>>(d_data, n);\n",
    "scale<<<blocks, threads>>>(d_data, n);\n"
    "CHECK_CUDA_CALL(cudaGetLastError());\n",
    /*IsErrorCheck=*/true};

namespace {

class LaunchSearch {
public:
  explicit LaunchSearch(const CheckContext &Checks)
      : Checks(Checks), Code(Checks.Code),
        Reads(Code, Checks.Slot, Checks.ProjectStyle), Writer(Checks),
        // A project that checks its own launches keeps the slot clean for them.
        OthersSurvive(Checks.ProjectStyle.SurvivesFailures &&
                      Checks.ProjectStyle.LaunchChecks.empty()),
        Stale(findStaleErrors(
            Code, Checks.Slot,
            [&](const Event &Call) { return isSurvived(Call); },
            OthersSurvive)),
        AfterDoubt(findStaleErrors(
            Code, Checks.Slot,
            [&](const Event &Call) {
              return Call.Use == StatusUse::Discarded &&
                     !Checks.Limits.Doubted.about(Call).empty() &&
                     Checks.Limits.ofCall(Call).Check == CheckStrength::Doubt;
            },
            /*OthersSurvive=*/false)) {}

  std::vector<Finding> run() {
    for (const FunctionOutline &In : Code.functions()) {
      std::vector<const Event *> Unchecked;
      for (const Event &Step : Checks.Slot.events(In))
        if (Step.Kind == Event::Launch && !isRead(Step) &&
            Checks.Limits.ofPlace(Step).Check != CheckStrength::Leave)
          Unchecked.push_back(&Step);
      auto Ladders = findLadders(Code, Checks.Slot.events(In), Unchecked);
      llvm::MapVector<const Stmt *, std::vector<const Event *>> Groups;
      for (const Event *Launch : Unchecked)
        Groups[Ladders.lookup_or(Launch, Launch->Node)].push_back(Launch);
      for (const auto &[Statement, Launches] : Groups)
        report(Statement, Launches);
    }
    return Checks.agreed(std::move(Findings));
  }

private:
  /// If the project already checks its launches, a GetAttribute call that may
  /// fail in a shared header is no reason to weaken a new check.
  bool isSurvived(const Event &Call) const {
    const SourceManager &Sources = Code.Unit.sources();
    return Checks.Limits.isSurvived(Call) &&
           (Checks.ProjectStyle.LaunchChecks.empty() ||
            !Code.calleeName(Call.Node).ends_with("GetAttribute") ||
            Sources.isInMainFile(Call.Node->getBeginLoc()));
  }

  /// A program that acts on the error, on any path, must still find it there.
  bool isRead(const Event &Launch) {
    const Event *Reader =
        Checks.Slot.readerOf(Launch, *Code.owner(Launch.Node));
    return (Reader && Reader->Use == StatusUse::Handled &&
            isMeant(Launch, *Reader)) ||
           Reads.follow(Launch.Node) ||
           isReadOnLeaving(*Code.owner(Launch.Node));
  }

  /// True if a lambda of the function, or a local's destructor, handles the
  /// last error. A scope guard runs those after the launch.
  bool isReadOnLeaving(const FunctionOutline &In) {
    auto [Known, IsNew] = Guarded.try_emplace(&In);
    if (IsNew)
      Known->second = llvm::any_of(In.Statements, [&](const Stmt *Node) {
        return makesErrorReader(Code, Checks.Slot, Node);
      });
    return Known->second;
  }

  /// True if a loop asks a function for its verdict on the size of a block or
  /// of its shared memory.
  bool isProbed(const Event &Launch) const {
    const FunctionOutline &In = *Code.owner(Launch.Node);
    const auto *Shape = cast<CUDAKernelCallExpr>(Launch.Node)->getConfig();
    auto IsGiven = [&](unsigned Index) {
      return Index < Shape->getNumArgs() &&
             anyWithin(
                 Shape->getArg(Index),
                 [](const Stmt *Part) {
                   return isa_and_nonnull<ParmVarDecl>(bareNameOf(Part));
                 });
    };
    return In.Decl->getReturnType()->isBooleanType() &&
           (IsGiven(1) || IsGiven(2)) &&
           llvm::any_of(In.CallSites, [&](const Stmt *Site) {
             return Code.outermostLoop(Site) && isTested(Code, Site);
           });
  }

  /// True in a loop that starts from more threads than any block may have.
  bool searchesForBlockSize(const Event &Launch) const {
    constexpr int64_t LargestBlock = 1024;
    const auto *Shape = cast<CUDAKernelCallExpr>(Launch.Node)->getConfig();
    return Code.outermostLoop(Launch.Node) && Shape->getNumArgs() > 1 &&
           anyWithin(Shape->getArg(1), [&](const Stmt *Part) {
             const VarDecl *Size = isa<DeclRefExpr>(Part)
                                       ? variableOf(cast<Expr>(Part))
                                       : nullptr;
             return Size && !Size->getType().isConstQualified() &&
                    Size->hasInit() &&
                    constantValue(Size->getInit(), Code.Unit.Context)
                            .value_or(0) > LargestBlock;
           });
  }

  /// False for a read in another arm of the launch's `if`.
  bool isMeant(const Event &Launch, const Event &Reader) const {
    return &Reader != Launch.Reader ||
           branchAround(Code, Reader.Node)
               .contains(Code.position(Launch.Node)) ||
           branchAround(Code, Launch.Node).contains(Code.position(Reader.Node));
  }

  /// The edits that clear the slot right after a failure; none if none can.
  std::vector<Edit> clearAfter(const Event *Failure, StringRef File) const {
    if (!Failure || Failure->Kind != Event::Call)
      return {};
    // The program itself may want to read this error.
    if (Failure->Reader && (Failure->Reader->Use != StatusUse::Stops ||
                            Failure->Use == StatusUse::Discarded))
      return {};
    if (Failure->Use == StatusUse::Discarded)
      return Checks.Limits.mayFailRightly(*Failure) ||
                     (Checks.Chosen.Failure == OnError::Auto &&
                      Checks.Limits.needsClearing(*Failure))
                 ? Checks.clearOnFailure(*Failure, File)
                 : std::vector<Edit>();
    std::optional<StringRef> Reader =
        Checks.Chooser.Visible.spell("cudaGetLastError", Failure->Node);
    const Stmt *Handler = Failure->OnFailure;
    if (!Reader || !Handler || !Handler->getBeginLoc().isFileID() ||
        (Failure->Use != StatusUse::Handled &&
         Failure->Use != StatusUse::Logged))
      return {};
    const auto *Block = dyn_cast<CompoundStmt>(Handler);
    std::optional<BodyHead> Head =
        Block ? std::nullopt : Checks.headAbove(Handler);
    std::optional<StatementText> First =
        Head ? statementText(Code.Unit, *Handler)
        : Block && !Block->body_empty()
            ? statementText(Code.Unit, *Block->body_front())
            : std::nullopt;
    if (!First || First->span().File != File)
      return {};
    std::string Clear =
        "(void)" + Reader->str() + "(); /* This failure is handled. */";
    return Head ? First->enclose(*Head, Clear, {})
                : std::vector{First->prepend(Clear)};
  }

  /// Whether a call that always fails until it is ported may come first.
  bool awaitsPort(const Event *Launch) const {
    auto Earlier = Stale.find(Launch);
    return Checks.Chosen.enables("removed-api") && Earlier != Stale.end() &&
           llvm::any_of(Earlier->second, [&](const Event *Cause) {
             return Cause && symbolNamedByString(Code, Cause->Node);
           });
  }

  /// Adds to Clears what the check needs first.
  CheckStrength strengthOf(const Event &Launch, std::set<Edit> &Clears) const {
    if (CheckStrength General = Checks.Limits.ofPlace(Launch);
        General.Check != CheckStrength::Stop)
      return General;
    if (searchesForBlockSize(Launch))
      return {CheckStrength::Warn, "the loop tries blocks that CUDA refuses"};
    if (Checks.ProjectStyle.HasEmptyLaunch)
      return {
          CheckStrength::Warn,
          "the program makes a launch with an empty grid, which CUDA refuses"};
    const FunctionOutline &In = *Code.owner(Launch.Node);
    if (isProbed(Launch))
      return {CheckStrength::Warn, "a loop tries which shapes work"};
    const Event *Reader = Checks.Slot.readerOf(Launch, In);
    if (Reader && Reader->Use >= StatusUse::CastToVoid && !Launch.WorkFollows &&
        !Launch.LaunchFollows)
      return {CheckStrength::Warn,
              "the program clears its error, so it may be allowed to fail",
              Reader->Node};
    // The check could see the kernel's own failure before the program does.
    if (const Event *Next = Launch.Next;
        Next && Next->Kind == Event::Call && Next->Use == StatusUse::Handled &&
        !Next->IsOnlyStored && !jumpsAway(Next->OnFailure) &&
        Code.calleeName(Next->Node).ends_with("Synchronize") &&
        !statusKindOf(In.Decl->getReturnType()))
      return {CheckStrength::Warn, "the program goes on if the kernel fails",
              Next->Node};
    if (OthersSurvive && !Launch.Reader && Code.hasUnseenCallers(In))
      return {CheckStrength::Warn,
              "a caller in another file may handle this error"};
    auto Earlier = Stale.find(&Launch);
    // With a check that only logs, an old error costs one wrong line.
    if (Earlier == Stale.end() || Checks.Chosen.Failure == OnError::Log)
      return {};
    std::string File =
        reportSpan(Code.Unit, Launch.Node->getSourceRange()).File;
    std::vector<const Event *> Causes(Earlier->second.begin(),
                                      Earlier->second.end());
    llvm::sort(Causes, [&](const Event *Left, const Event *Right) {
      return Code.position(Left->Node) < Code.position(Right->Node);
    });
    auto Stays = llvm::find_if(Causes, [&](const Event *Cause) {
      return clearAfter(Cause, File).empty();
    });
    // Even a warning should not repeat a failure that is no fault.
    for (const Event *Cause : Causes)
      if (Stays == Causes.end() ||
          (Cause && Cause->Use == StatusUse::Discarded))
        for (Edit &Clear : clearAfter(Cause, File))
          Clears.insert(std::move(Clear));
    if (Stays == Causes.end())
      return {};
    return {CheckStrength::Warn,
            "the last error may still be an earlier failure, which the "
            "program survives",
            *Stays ? (*Stays)->Node : nullptr};
  }

  CheckStrength doubtOf(const Event &Launch) const {
    if (StringRef Why = Checks.Limits.Doubted.about(Launch); !Why.empty())
      return {CheckStrength::Doubt, Why.str()};
    if (auto Earlier = AfterDoubt.find(&Launch);
        Earlier != AfterDoubt.end() &&
        llvm::any_of(Earlier->second, [](const Event *Cause) {
          return Cause && Cause->Kind == Event::Call;
        }))
      return {CheckStrength::Doubt,
              "the last error may still be that of an earlier call, which the "
              "program may do without"};
    return {};
  }

  /// The statement itself, or else the statement of the file that holds it.
  llvm::Expected<CheckSite> siteBelow(const Stmt *Node) const {
    llvm::Expected<CheckSite> Direct = Checks.siteOf(Node);
    if (Direct && isa<Expr>(Node) && (Direct->Statement || Direct->IsInBlock))
      return Direct;
    llvm::consumeError(Direct.takeError());
    for (; Code.parent(Node); Node = Code.parent(Node)) {
      if (anyWithin(Node, llvm::IsaPred<ReturnStmt, GotoStmt>))
        break;
      std::optional<StatementText> Whole = wholeStatement(Code.Unit, *Node);
      const Stmt *Above = Code.parent(Node);
      if (!Whole || isa<Expr, ReturnStmt>(Above) ||
          Above->getBeginLoc() == Node->getBeginLoc())
        continue;
      CheckSite Site{Whole->span(), Whole, {}, CheckShape::Block};
      Site.UnbracedParent = Checks.headAbove(Node);
      return Site;
    }
    return llvm::createStringError("no statement can follow it directly");
  }

  std::string subjectOf(ArrayRef<const Event *> Launches) const {
    StringRef Kernel = Code.calleeName(Launches.front()->Node);
    bool IsOne = llvm::all_of(Launches, [&](const Event *Each) {
      return Code.calleeName(Each->Node) == Kernel;
    });
    // One use of a macro gets one check, however many kernels it holds.
    return IsOne && !Kernel.empty() &&
                   Launches.front()->Node->getEndLoc().isFileID()
               ? Kernel.str()
           : Code.owner(Launches.front()->Node)->Decl->getIdentifier() &&
                   Launches.front()->Node->getEndLoc().isFileID()
               ? Code.owner(Launches.front()->Node)->Decl->getName().str()
               : "kernel";
  }

  void report(const Stmt *Statement, ArrayRef<const Event *> Launches) {
    std::set<Edit> Clears;
    CheckStrength Limit;
    for (const Event *Launch : Launches)
      for (const CheckStrength &Own :
           {strengthOf(*Launch, Clears), doubtOf(*Launch)})
        if (Own.Check > Limit.Check)
          Limit = Own;
    Finding Shared;
    llvm::Expected<CheckSite> Site = siteBelow(Statement);
    bool InMacro = Site && !Site->Statement;
    if (!addCheck(std::move(Site), Launches, Limit, Clears, Shared))
      return;
    if (llvm::any_of(Launches,
                     [&](const Event *Each) { return awaitsPort(Each); })) {
      Shared.Repair.reset();
      Shared.Declined =
          "a call that names a symbol by a string must be ported first";
    }
    for (const Event *Launch : Launches) {
      Finding Found = Checks.describe(Launch->Node, messageFor(*Launch), Limit);
      for (const Note &Remark : Shared.Notes)
        Found.Notes.push_back({Found.Where, Remark.Message});
      Found.Repair = Shared.Repair;
      Found.Declined = Shared.Declined;
      Findings.emplace_back(InMacro ? Launch->Node : nullptr, std::move(Found));
    }
  }

  /// False if the launches are better left alone.
  bool addCheck(llvm::Expected<CheckSite> Site,
                ArrayRef<const Event *> Launches, const CheckStrength &Limit,
                const std::set<Edit> &Clears, Finding &Found) {
    if (!Site) {
      setRepair(Found, Site.takeError());
      return true;
    }
    CheckRequest Request{runtimeStatus(),     Launches.back()->Node,
                         Site->Bytes.File,    Site->AllowedShape,
                         Limit.mayStop(),
                         /*WrapsNode=*/false, Site->Statement.has_value(),
                         Limit.doubt()};
    llvm::Expected<LaunchCheck> Chosen =
        Writer.choose(Request, *Site, subjectOf(Launches));
    if (!Chosen) {
      setRepair(Found, Chosen.takeError());
      return true;
    }
    if (Checks.Chooser.isForeignWarning(*Chosen, Request))
      return false;
    setCheck(Found, *Chosen, [&](const Check &) {
      std::vector<Edit> Edits;
      StringRef First = Chosen->Lines.front();
      // A macro below a launch in the file may be what supplies its semicolon.
      if (!Site->Statement && Launches.front()->Node->getEndLoc().isFileID())
        Edits = {insertAfter(
            Site->Bytes,
            ";\n" +
                indentationAt(
                    fileTextAt(Code.Unit, Launches.front()->Node->getEndLoc()),
                    Site->Bytes.Begin)
                    .str() +
                First.str())};
      else if (!Site->Statement)
        Edits = {insertAfter(Site->Bytes, "; " + First.rtrim(';').str())};
      else if (Site->UnbracedParent)
        Edits =
            Site->Statement->enclose(*Site->UnbracedParent, {}, Chosen->Lines);
      else
        Edits = {Site->Statement->append(Chosen->Lines)};
      if (!Limit.mayStop() || Chosen->Reaction != OnError::Log)
        llvm::append_range(Edits, Clears);
      return Edits;
    });
    return true;
  }

  std::string messageFor(const Event &Launch) const {
    const Expr *Kernel = cast<CallExpr>(Launch.Node)->getCallee();
    StringRef Name = Code.calleeName(Launch.Node);
    if (Name.empty())
      Name =
          sourceText(Code.Unit, Kernel->getSourceRange()).value_or("a kernel");
    return ("the launch of '" + Name + "' is not checked").str();
  }

  const CheckContext &Checks;
  const Outline &Code;
  LaterReads Reads;
  LaunchChecks Writer;
  bool OthersSurvive;
  llvm::DenseMap<const FunctionOutline *, bool> Guarded;
  std::map<const Event *, Failures> Stale, AfterDoubt;

  std::vector<std::pair<const Stmt *, Finding>> Findings;
};

} // namespace

std::vector<Finding> findUncheckedLaunches(const CheckContext &Checks) {
  return LaunchSearch(Checks).run();
}

} // namespace cudafix::syntax
