// unchecked-call: a status that nothing reads.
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
and the project's own functions that return one of their statuses.

These are no findings: a call cast to `(void)`, `cudaStreamQuery` and
`cudaEventQuery`, a bare `cudaGetLastError()`, and device code.)",
    R"(The call is wrapped in a check, which is safe. The project's own macro or
function is used where it is defined at that line, takes one argument, evaluates
it once, checks in every configuration, suits the function and declares no name
that the call mentions. Otherwise cudafix defines `CHECK_CUDA_CALL`, or its like
for another library. `--on-error` chooses what that does; C files exit instead
of throwing.

The check only warns (`WARN_CUDA_CALL`) in destructors, deleters, exit handlers
and what they call, in a function that only releases and may be called from
another file, in clean-up after a failure or a reset, for prefetches and
advice, and for `cudaSetDevice` of a fixed device other than the first. The fix
is unsafe for a project function whose body is in another file, or that
returns an error code of its own choosing.

There is no fix where the program expects a failure: it clears or reads the
error next, or tests the call's output. Nor is there one for a call whose failure
is an answer: counting devices, enabling peer access, registering host memory,
updating a graph, asking for a zero pivot or a cuBLASLt algorithm, or setting a
limit that some GPUs refuse. Cast such a call to `(void)` to say so.

A macro's body is edited only if its file defines it and one edit suits all its
expansions, and a `__host__ __device__` function only under
`#ifndef __CUDA_ARCH__`.)",
    "cudaMalloc(&d_in, bytes);\n",
    "CHECK_CUDA_CALL(cudaMalloc(&d_in, bytes));\n",
    /*IsErrorCheck=*/true};

namespace {

/// A status that a function makes up may be an answer that callers can ignore.
bool returnsOwnError(const Stmt *Body) {
  if (const auto *Return = dyn_cast_or_null<ReturnStmt>(Body)) {
    const Expr *Status = Return->getRetValue();
    const auto *Named = dyn_cast_or_null<DeclRefExpr>(
        Status ? Status->IgnoreParenImpCasts() : nullptr);
    const auto *Error =
        Named ? dyn_cast<EnumConstantDecl>(Named->getDecl()) : nullptr;
    return Error && !Error->getInitVal().isZero();
  }
  return Body && llvm::any_of(Body->children(), returnsOwnError);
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

llvm::Expected<Fix> wrap(const CheckContext &Checks, const Event &Call,
                         const Tolerance &Limit) {
  const Outline &Code = Checks.Code;
  const Stmt *Whole = wrappedWith(Code, Call.Node);
  llvm::Expected<CheckSite> Site = Checks.siteOf(Whole);
  if (!Site)
    return Site.takeError();
  const SourceManager &Sources = Code.Unit.sources();
  StringRef Text = Sources
                       .getBufferData(Sources.getFileID(
                           Sources.getExpansionLoc(Whole->getEndLoc())))
                       .slice(Site->Bytes.Begin, Site->Bytes.End);
  if (!directivesIn(Text).empty())
    return llvm::createStringError("it has a preprocessor directive inside");
  llvm::Expected<Check> Chosen =
      Checks.Chooser.choose({*Call.Status, Whole, Site->Bytes.File, Site->Room,
                             Limit.Check == Tolerance::Stop});
  if (!Chosen)
    return Chosen.takeError();

  bool Parenthesise = !Chosen->TakesCommas &&
                      (isa<ConditionalOperator>(Whole) || hasBareComma(Text));
  bool NeedsBlock = Chosen->Shape == CheckShape::Block && Site->Governor;
  std::string Open = Chosen->Name + (Parenthesise ? "((" : "(");
  Fix Result{Safety::Safe, "check it with " + Chosen->Name};
  if (NeedsBlock)
    Result.Edits = Site->Statement->enclose(*Site->Governor, {}, {});
  if (NeedsBlock && Result.Edits.front().Range.Begin == Site->Bytes.Begin)
    Result.Edits.front().Text += Open;
  else
    Result.Edits.push_back(insertBefore(Site->Bytes, Open));
  Result.Edits.push_back(insertAfter(Site->Bytes, Parenthesise ? "))" : ")"));
  Result.Needs = std::move(Chosen->Needs);
  Result.KeepsBehaviour = true;

  const FunctionDecl *Callee = Code.callee(Call.Node);
  if (Code.Unit.isUserCode(Callee->getLocation()) &&
      (!Call.Callee || returnsOwnError(Callee->getBody())))
    Result.Level = Safety::Unsafe;
  return Result;
}

std::string nameOf(const FunctionDecl &Callee) {
  // Headers map "cuMemAlloc" to "cuMemAlloc_v2".
  std::string Name = Callee.getNameAsString();
  for (StringRef Version : {"_ptsz", "_ptds", "_v2", "_v3", "_v4"})
    if (StringRef(Name).ends_with(Version))
      Name.resize(Name.size() - Version.size());
  return Name;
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

/// True in "#define CHECK(call) { call; test(cudaGetLastError()); }".
bool isCheckedByItsMacro(const Outline &Code, const Event &Call) {
  const SourceManager &Sources = Code.Unit.sources();
  return Call.Reader && Call.Reader->Use < StatusUse::Waived &&
         Sources.getExpansionLoc(Call.Node->getEndLoc()) ==
             Sources.getExpansionLoc(Call.Reader->Node->getEndLoc());
}

} // namespace

std::vector<Finding> findUncheckedCalls(const CheckContext &Checks) {
  const Outline &Code = Checks.Code;
  std::vector<std::pair<const Stmt *, Finding>> Findings;
  for (const FunctionOutline &In : Code.functions()) {
    std::set<Span> Read = readInMacros(Checks, In);
    for (const Event &Call : Checks.Slot.events(In)) {
      if (Call.Kind != Event::Call || Call.Use != StatusUse::Discarded ||
          isPoll(Code.calleeName(Call.Node)) || isCheckedByItsMacro(Code, Call))
        continue;
      Tolerance Limit = Checks.Limits.ofCall(Call);
      Finding Found = Checks.describe(
          Call.Node,
          llvm::formatv("the {0} that '{1}' returns is discarded",
                        Call.Status->Type, nameOf(*Code.callee(Call.Node))),
          Limit);
      if (Read.contains(Found.Where))
        continue;
      if (Limit.Check != Tolerance::Leave)
        setRepair(Found, wrap(Checks, Call, Limit));
      Findings.emplace_back(Call.Node, std::move(Found));
    }
  }
  return Checks.agreed(std::move(Findings));
}

} // namespace cudafix::syntax
