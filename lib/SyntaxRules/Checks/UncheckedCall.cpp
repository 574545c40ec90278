// unchecked-call: a status that nothing reads.
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Edit/Tokens.h"
#include "SyntaxRules/Checks/CheckContext.h"
#include "SyntaxRules/Rules.h"

using namespace clang;

namespace cudafix::syntax {

const RuleInfo UncheckedCallRule = {
    "unchecked-call",
    "The status that a CUDA call returns is discarded",
    R"(A failed call that nobody notices shows up later, as a crash or a wrong
result somewhere else. The rule goes by the return type, so it covers the
runtime, the driver API, cuBLAS, cuFFT, cuRAND, cuSPARSE, cuSOLVER, cuDNN, NCCL
and the project's own functions that return one of their statuses. A status that
goes into a local variable which nothing reads again counts as discarded.

These are no findings:

- a call cast to `(void)`, a query, a bare `cudaGetLastError()`, and device code;
- a call whose pointer or handle is tested next, or whose error the program
  reads or clears next;
- a call whose failure is an answer: counting devices, enabling peer access,
  registering host memory, updating a graph, asking for a zero pivot or a
  cuBLASLt algorithm, or setting a limit that some GPUs refuse;
- a call of the runtime that a check of the last error follows directly, and a
  cache preference for the launch below it, which that launch's check covers;
- a release or a wait in a handler that is about to give up;
- a call that the project hands to a check which only some builds turn on.)",
    R"(The call is wrapped in a check, which is safe. The project's own macro or
function is used where it suits. Otherwise the check fails as the function
does: it returns, throws or exits. In a library, a destructor or a clean-up path
it at most warns. [Error checks](../checks.md) has the whole choice.

The fix is unsafe for a project function whose body is in another file, or that
returns an error code of its own choosing or one that it has dealt with. Where a
right run may have the failure, as with a setting, the check warns; the project's
own check is then an unsafe fix.

There is no fix for a call inside an expression, unless the project's check is an
expression too. A macro's body is edited only if its file defines it and one edit
suits all its expansions.)",
    "cudaMalloc(&d_in, bytes);\n",
    "CHECK_CUDA_CALL(cudaMalloc(&d_in, bytes));\n",
    /*IsErrorCheck=*/true};

namespace {

/// A status that a function makes up may be an answer that callers can ignore.
bool makesUpErrors(const Outline &Code, const FunctionOutline &Callee) {
  auto IsMadeUp = [&](const Stmt *Node) {
    const auto *Error = dyn_cast_or_null<EnumConstantDecl>(bareNameOf(Node));
    const auto *Test =
        dyn_cast_or_null<BinaryOperator>(Error ? Code.consumer(Node) : nullptr);
    return Error && statusKindOf(cast<Expr>(Node)->getType()) &&
           !Error->getInitVal().isZero() && !(Test && Test->isEqualityOp());
  };
  return llvm::any_of(Code.reachableFrom({&Callee}),
                      [&](const FunctionOutline *In) {
                        return statusKindOf(In->Decl->getReturnType()) &&
                               llvm::any_of(In->Statements, IsMadeUp);
                      });
}

/// A function that has dealt with a failure may return it only for information.
bool recovers(const ErrorSlot &Slot, const FunctionOutline &Callee) {
  return llvm::any_of(Slot.events(Callee), [](const Event &Step) {
    return Step.Use == StatusUse::Handled && Step.OnFailure &&
           !jumpsAway(Step.OnFailure);
  });
}

/// True if a one-argument macro would see more than one.
bool hasBareComma(StringRef Text) {
  int Depth = 0;
  return llvm::any_of(tokenise(Text), [&](const RawToken &Next) {
    Depth += (Next == "(") - (Next == ")");
    return Next == "," && Depth == 0;
  });
}

/// The arms of "c ? a() : b()" must keep one type, so it is wrapped whole.
const Stmt *wrappedWith(const Outline &Code, const Stmt *Call) {
  const Stmt *Whole = Call;
  for (const Stmt *Node = Call, *Above; isa<Expr>(Above = Code.parent(Node));
       Node = Above) {
    if (isa<ConditionalOperator>(Above) ||
        (isa<ParenExpr>(Above) && Above->getBeginLoc().isFileID() &&
         Whole == Node))
      Whole = Above;
    else if (const auto *Comma = dyn_cast<BinaryOperator>(Above);
             Comma && Comma->getLHS() == Node)
      break;
  }
  return Whole;
}

/// Moves the lines that are aligned with the call's arguments by Width.
void realign(const Span &Call, StringRef File, size_t Width,
             std::vector<Edit> &Edits) {
  StringRef Text = File.slice(Call.Begin, Call.End);
  StringRef Indentation = indentationAt(File, Call.Begin);
  size_t FirstArgument =
      Call.Begin + Text.find('(') + 1 - lineStart(File, Call.Begin);
  std::vector<RawToken> Tokens = tokenise(Text);
  for (const RawToken &Next : llvm::drop_begin(Tokens)) {
    unsigned Offset = Next.Text.begin() - File.begin();
    StringRef Own = indentationAt(File, Offset);
    // A line that tabs alone bring there depends on their width.
    if (Next.StartsLine && Own.size() >= FirstArgument &&
        Own.starts_with(Indentation) &&
        !Own.drop_front(Indentation.size()).contains('\t') &&
        lineStart(File, Offset) + Own.size() == Offset)
      Edits.push_back({{Call.File, Offset, Offset}, std::string(Width, ' ')});
  }
}

std::vector<Edit> wrap(const CheckContext &Checks, const Event &Call,
                       const Stmt *Whole, const CheckSite &Site, StringRef File,
                       const Check &Chosen) {
  bool Parenthesise =
      isa<ConditionalOperator>(Whole)
          ? Chosen.Jump || !Chosen.TakesCommas
          : !Chosen.TakesCommas &&
                hasBareComma(File.slice(Site.Bytes.Begin, Site.Bytes.End));
  std::string Open = Chosen.Name + "(", Close = ")";
  std::vector<std::string> After;
  if (Chosen.Jump) {
    StringRef Success = Call.Status->Success;
    JumpText Test(
        *Chosen.Jump, *Site.Statement,
        Checks.Chooser.Visible.spell(Success, Whole).value_or(Success));
    Open = Test.Open;
    Close = Test.Close;
    if (!Test.LastLine.empty())
      After = {Test.LastLine};
  }
  if (Parenthesise) {
    Open += "(";
    Close.insert(0, ")");
  }
  if (isa<ParenExpr>(Whole) && !Chosen.Jump && File[Site.Bytes.Begin] == '(' &&
      !Parenthesise) {
    Open = Chosen.Name;
    Close.clear();
  }
  std::vector<Edit> Edits;
  if (Chosen.Shape == CheckShape::Block && Site.UnbracedParent)
    Edits = Site.Statement->enclose(*Site.UnbracedParent, {}, After);
  else if (!After.empty())
    Edits = {Site.Statement->append(After)};
  if (!Edits.empty() && Edits.front().Range.Begin == Site.Bytes.Begin)
    Edits.front().Text += Open;
  else
    Edits.push_back(insertBefore(Site.Bytes, Open));
  if (!Close.empty())
    Edits.push_back(insertAfter(Site.Bytes, Close));
  realign(Site.Bytes, File, Open.size(), Edits);
  return Edits;
}

/// False if the call is better left alone.
bool addCheck(const CheckContext &Checks, const Event &Call,
              const CheckStrength &Limit, Finding &Found) {
  const Outline &Code = Checks.Code;
  const Stmt *Whole = wrappedWith(Code, Call.Node);
  llvm::Expected<CheckSite> Site = Checks.siteOf(Whole);
  if (!Site) {
    setRepair(Found, Site.takeError());
    return true;
  }
  StringRef File = fileTextAt(Code.Unit, Whole->getEndLoc());
  if (!directivesIn(File.slice(Site->Bytes.Begin, Site->Bytes.End)).empty()) {
    Found.Declined = "it has a preprocessor directive inside";
    return true;
  }
  CheckRequest Request{*Call.Status,       Whole,
                       Site->Bytes.File,   Site->AllowedShape,
                       Limit.mayStop(),
                       /*WrapsNode=*/true, Site->Statement.has_value(),
                       Limit.doubt()};
  llvm::Expected<Check> Picked = Checks.Chooser.choose(Request);
  if (Picked && Checks.Chooser.isForeignWarning(*Picked, Request))
    return false;
  setCheck(Found, std::move(Picked), [&](const Check &Chosen) {
    return wrap(Checks, Call, Whole, *Site, File, Chosen);
  });
  const FunctionDecl *Callee = Code.callee(Call.Node);
  if (Found.Repair && Code.Unit.isUserCode(Callee->getLocation()) &&
      (!Call.Callee || makesUpErrors(Code, *Call.Callee) ||
       recovers(Checks.Slot, *Call.Callee)))
    Found.Repair->Level = Safety::Unsafe;
  return true;
}

/// False if the call gets an ordinary check.
bool addClearing(const CheckContext &Checks, const Event &Call,
                 Finding &Found) {
  if (Checks.Chosen.Failure != OnError::Auto ||
      !Checks.Limits.needsClearing(Call))
    return false;
  std::vector<Edit> Edits = Checks.clearOnFailure(Call, Found.Where.File);
  if (Edits.empty())
    return false;
  Found.Notes.clear();
  Found.Repair = Fix{Safety::Safe, "go on with the first device if it fails",
                     std::move(Edits)};
  return true;
}

/// True if the call is a statement that puts its status into a local variable,
/// which nothing reads afterwards.
bool isNeverRead(const Outline &Code, const Event &Call) {
  const Stmt *Node = Call.Node;
  const Stmt *Store = Code.consumer(Node);
  if (!Call.IsOnlyStored || !Call.Variable->hasLocalStorage() ||
      Call.Variable->getType()->isReferenceType() ||
      !isa_and_nonnull<CompoundStmt>(Code.parent(Store)) ||
      Store->getEndLoc().isMacroID() ||
      Code.Inactive.mentions(Call.Variable->getName(),
                             Code.owner(Store)->Body->getSourceRange()))
    return false;
  const Stmt *Loop = Code.outermostLoop(Store);
  auto MayRead = [&](const Stmt *Mention) {
    const Stmt *User = Code.parent(Mention);
    while (isa_and_nonnull<ParenExpr>(User))
      User = Code.parent(User);
    if (const auto *Again = dyn_cast_or_null<BinaryOperator>(User);
        Again && Again->getOpcode() == BO_Assign &&
        Again->getLHS()->IgnoreParens() == Mention)
      return false;
    // Any use but a load may leave a pointer or a reference behind.
    const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(User);
    return Code.owner(Mention) != Code.owner(Store) || !Load ||
           Load->getCastKind() != CK_LValueToRValue ||
           Code.position(Mention) > Code.extent(Loop ? Loop : Store).First;
  };
  return llvm::none_of(Code.mentions(Call.Variable), MayRead) &&
         llvm::none_of(Code.owner(Store)->Statements, llvm::IsaPred<GotoStmt>);
}

/// False if the call is better left alone.
bool checkVariable(const CheckContext &Checks, const Event &Call,
                   const CheckStrength &Limit, Finding &Found) {
  const Stmt *Node = Call.Node;
  const Stmt *Store = Checks.Code.consumer(Node);
  std::optional<StatementText> Text = statementText(Checks.Code.Unit, *Store);
  if (!Text ||
      Checks.Code.Unit.isUserCode(Checks.Code.callee(Call.Node)->getLocation()))
    return false;
  CheckRequest Request{*Call.Status, isa<Expr>(Store) ? Store : Call.Node,
                       Text->span().File, CheckShape::Block, Limit.mayStop()};
  Request.Doubt = Limit.doubt();
  llvm::Expected<Check> Picked = Checks.Chooser.choose(Request);
  if (Picked && Checks.Chooser.isForeignWarning(*Picked, Request))
    return false;
  setCheck(Found, std::move(Picked), [&](const Check &Chosen) {
    return std::vector{Text->append(Chosen.Name + "(" +
                                    Call.Variable->getNameAsString() + ");")};
  });
  return true;
}

/// A macro may use its argument once for its effect and once for its value.
std::set<Span> readInMacros(const CheckContext &Checks,
                            const FunctionOutline &In) {
  std::set<Span> Read;
  for (const Event &Call : Checks.Slot.events(In))
    if (Call.Kind == Event::Call && Call.Use != StatusUse::Discarded &&
        Call.Node->getEndLoc().isMacroID())
      if (auto Bytes =
              editableSpan(Checks.Code.Unit, Call.Node->getSourceRange()))
        Read.insert(*Bytes);
  return Read;
}

/// True if the block goes straight on to a check of the last error, past at
/// most other such calls.
bool isCheckedBelow(const Outline &Code, const Event &Call) {
  const Event *Reader = Call.Reader;
  const auto *Block = dyn_cast<CompoundStmt>(Code.parent(Call.Node));
  if (!Block || !Reader || Reader->Use != StatusUse::Stops ||
      Call.Status != &runtimeStatus() || Call.Callee)
    return false;
  const Event *Next = Call.Next;
  for (const Stmt *Below : llvm::make_range(
           llvm::find(Block->body(), Call.Node) + 1, Block->body_end())) {
    if (Next == Reader)
      return Code.extent(Below).contains(Code.position(Reader->Node)) &&
             !isa<SwitchCase>(Below) &&
             branchAround(Code, Reader->Node)
                 .contains(Code.position(Call.Node));
    if (Next->Node != Below || Next->Kind != Event::Call)
      return false;
    Next = Next->Next;
  }
  return false;
}

/// A cache preference belongs to the launch below it, whose check would see its
/// failure.
bool isHintForLaunch(const Outline &Code, const Event &Call) {
  return Call.Next && Call.Next->Kind == Event::Launch &&
         Code.parent(Call.Next->Node) == Code.parent(Call.Node) &&
         isa<CompoundStmt>(Code.parent(Call.Node)) &&
         Code.calleeName(Call.Node) == "cudaFuncSetCacheConfig";
}

/// True in "#define CHECK(call) { call; test(cudaGetLastError()); }", and where
/// the macro tests a status only in some builds or runs.
bool isCheckedByItsMacro(const Outline &Code, const Event &Call) {
  const SourceManager &Sources = Code.Unit.sources();
  SourceLocation Last = Call.Node->getEndLoc();
  if (Last.isFileID())
    return false;
  if (Call.Reader && Call.Reader->Use < StatusUse::CastToVoid &&
      Sources.getExpansionLoc(Last) ==
          Sources.getExpansionLoc(Call.Reader->Node->getEndLoc()))
    return true;
  SourceLocation Written = Sources.getFileLoc(Call.Node->getBeginLoc());
  StringRef Macro = outerMacro(Code.Unit, Last);
  std::vector<RawToken> Use =
      tokenise(coveringText(Code.Unit, Call.Node->getSourceRange()));
  bool IsFirstArgument =
      Sources.isMacroArgExpansion(Last) && Use.size() > 2 &&
      Use[2].Text.begin() == Sources.getCharacterData(Written);
  const llvm::StringSet<> &Words = Code.Macros.of(Macro).Words;
  return IsFirstArgument && llvm::any_of(Words.keys(), [&](StringRef Word) {
           return Word == Call.Status->Success || Word == Call.Status->Type ||
                  readsErrorSlot(Word);
         });
}

} // namespace

std::vector<Finding> findUncheckedCalls(const CheckContext &Checks) {
  const Outline &Code = Checks.Code;
  std::vector<std::pair<const Stmt *, Finding>> Findings;
  for (const FunctionOutline &In : Code.functions()) {
    std::set<Span> Read = readInMacros(Checks, In);
    for (const Event &Call : Checks.Slot.events(In)) {
      if (Call.Kind != Event::Call)
        continue;
      bool IsStored = isNeverRead(Code, Call);
      if (!IsStored &&
          (Call.Use != StatusUse::Discarded ||
           isCheckedByItsMacro(Code, Call) || isCheckedBelow(Code, Call) ||
           isHintForLaunch(Code, Call)))
        continue;
      CheckStrength Limit = Checks.Limits.ofCall(Call);
      if (Limit.Check == CheckStrength::Leave)
        continue;
      Finding Found = Checks.describe(
          Call.Node,
          llvm::formatv("the {0} that '{1}' returns is {2}", Call.Status->Type,
                        writtenName(Code, Call.Node),
                        IsStored ? "stored but never read" : "discarded"),
          Limit);
      if (Read.contains(Found.Where))
        continue;
      if ((!IsStored && addClearing(Checks, Call, Found)) ||
          (IsStored ? checkVariable : addCheck)(Checks, Call, Limit, Found))
        Findings.emplace_back(Call.Node, std::move(Found));
    }
  }
  return Checks.agreed(std::move(Findings));
}

} // namespace cudafix::syntax
