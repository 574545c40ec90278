// removed-api: what CUDA 12 and 13 dropped, and what took its place.
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Edit/Statements.h"
#include "Edit/Tokens.h"
#include "SyntaxRules/Checks/ErrorSlot.h"
#include "SyntaxRules/Rules.h"
#include "SyntaxRules/Successors.h"
#include "SyntaxRules/SymbolStrings.h"

using namespace clang;

namespace cudafix::syntax {

const RuleInfo RemovedApiRule = {
    "removed-api",
    "The code uses an API that a newer toolkit has dropped",
    R"(CUDA 12 dropped texture and surface references and synchronisation in
device code. CUDA 13 dropped the `cudaThread*` calls and several members of
`cudaDeviceProp`, and changed the parameters of `cudaMemPrefetchAsync`,
`cudaMemAdvise`, `cuCtxCreate` and the graph edge calls. cudafix parses such
code although nvcc no longer does, and reports each use. It also reports a
symbol that is named by a string, which has failed at run time since CUDA 5.

Inactive `#if` branches, and macros that the file never expands, are not read.)",
    R"(A call with a one-to-one successor is renamed, in a macro's body too, or
given the new parameters. A statement on lines of its own keeps its old form
under `#else`, for older toolkits. A symbol loses its quotes. All that is
safe. There is no fix for the rest, nor where
the project has a function or macro of its own with the successor's name; the
finding names the replacement.)",
    "cudaThreadSynchronize();\n",
    "cudaDeviceSynchronize();\n"};

namespace {

Finding withoutFix(const Outline &Code, SourceLocation Where, StringRef Name,
                   const Successor &Next) {
  Finding Found{"", reportSpan(Code.Unit, Where),
                llvm::formatv("'{0}' was removed in CUDA {1}; use {2}", Name,
                              Next.RemovedIn, Next.Replacement)};
  Found.Declined = "there is no one-to-one successor";
  return Found;
}

/// The name is replaced where it is spelled, which suits every expansion.
Finding renamed(const Outline &Code, SourceLocation Where,
                const Successor &Next) {
  SourceLocation Spelling = Code.Unit.sources().getSpellingLoc(Where);
  std::optional<Span> Bytes = editableSpan(Code.Unit, Spelling);
  Finding Found = withoutFix(Code, Bytes ? Spelling : Where, Next.Name, Next);
  Found.Declined = Bytes ? "" : "a macro outside the project writes the name";
  // That may be a wrapper around this very call, which would then call itself.
  if (Code.declares(Next.Replacement))
    Found.Declined = "the project has a '" + Next.Replacement.str() +
                     "' of its own, which the new name may mean";
  if (Bytes && Found.Declined.empty())
    Found.Repair = Fix{Safety::Safe,
                       "call " + Next.Replacement.str(),
                       {{*Bytes, Next.Replacement.str()}},
                       {},
                       /*KeepsBehaviour=*/true};
  return Found;
}

/// True if the runtime has written or accepted the variable on every way to
/// Device, and nothing else changes it. It cannot then stand for the CPU.
bool namesAGpu(const Outline &Code, const Expr &Device) {
  const VarDecl *Variable = variableOf(&Device);
  if (!Variable || !Variable->hasLocalStorage() ||
      Variable->getType()->isReferenceType())
    return false;
  bool IsShown = false;
  for (const Stmt *Use : Code.mentions(Variable)) {
    const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(Code.parent(Use));
    bool IsRead = Read && Read->getCastKind() == CK_LValueToRValue;
    const Stmt *Above = Code.consumer(Use);
    const Stmt *Call = IsRead ? Above : Code.consumer(Above);
    if (!IsRead && Code.calleeName(Call) != "cudaGetDevice")
      return false;
    IsShown |= (!IsRead || Code.calleeName(Call) == "cudaSetDevice") &&
               Code.position(Call) < Code.position(&Device) &&
               branchAround(Code, Call).contains(Code.position(&Device));
  }
  return IsShown;
}

/// The cudaMemLocation that a device number used to stand for.
llvm::Expected<std::string> locationOf(const Outline &Code, const Expr &Device,
                                       StringRef Text) {
  const ASTContext &Context = Code.Unit.Context;
  std::string Number = Text.str();
  if (!ASTContext::hasSameUnqualifiedType(Device.IgnoreImpCasts()->getType(),
                                          Context.IntTy))
    Number = "int(" + Number + ")";
  std::string OnDevice =
      "cudaMemLocation{cudaMemLocationTypeDevice, " + Number + "}";
  if (Expr::EvalResult Known;
      !Device.isValueDependent() && Device.EvaluateAsInt(Known, Context))
    return Known.Val.getInt().isAllOnes()
               ? "cudaMemLocation{cudaMemLocationTypeHost, 0}"
               : OnDevice;

  if (namesAGpu(Code, Device))
    return OnDevice;
  if (Device.HasSideEffects(Context))
    return llvm::createStringError(
        "the device would have to be evaluated twice, to tell it from the CPU");
  return llvm::formatv("cudaMemLocation{{{0} == cudaCpuDeviceId ? "
                       "cudaMemLocationTypeHost : cudaMemLocationTypeDevice, "
                       "{1}}",
                       variableOf(&Device) ? Number : "(" + Number + ")",
                       Number);
}

/// Keeps the old statement for older toolkits, if it has lines of its own.
void keepForOlderToolkits(const Outline &Code, const Stmt *Node,
                          const Successor &Next, Fix &Repair) {
  while (isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(Code.parent(Node)))
    Node = Code.parent(Node);
  std::optional<StatementText> Old = wholeStatement(Code.Unit, *Node);
  if (!Old || !isa_and_nonnull<CompoundStmt>(Code.parent(Node)))
    return;
  const auto &[Path, Begin, End] = Old->span();
  StringRef File = Old->file();
  unsigned First = lineStart(File, Begin), Last = lineEnd(File, End);
  std::string Test = llvm::formatv(
      "#if {0} >= {1}000",
      Next.Name.starts_with("cuda") ? "CUDART_VERSION" : "CUDA_VERSION",
      Next.RemovedIn);
  std::vector<RawToken> Tokens = tokenise(File.slice(First, Last));
  if (textOf(Tokens) != File.slice(Begin, End) ||
      !directivesIn(textOf(Tokens)).empty() ||
      File.take_front(First).rtrim().ends_with(Test) ||
      File.take_front(Last).ends_with("\\"))
    return;
  Repair.Edits.push_back({{Path, First, First}, Test + "\n"});
  Repair.Edits.push_back(
      {{Path, Last, Last},
       "\n#else\n" + File.slice(First, End).str() + "\n#endif"});
}

llvm::Expected<Fix> withNewParameters(const Outline &Code, const CallExpr *Call,
                                      const Successor &Next) {
  const Expr *Argument = Call ? Call->getArg(Next.Parameter) : nullptr;
  std::optional<Span> Bytes;
  if (Argument)
    Bytes = editableSpan(Code.Unit, Argument->getSourceRange());
  if (!Bytes)
    return llvm::createStringError("its arguments are not written here");

  Fix Result{Safety::Safe, "pass the new parameters", {}, {}, true};
  if (Next.Change == Successor::InsertNull) {
    Result.Edits = {insertBefore(*Bytes, "NULL, ")};
    return Result;
  }
  llvm::Expected<std::string> Location = locationOf(
      Code, *Argument, *sourceText(Code.Unit, Argument->getSourceRange()));
  if (!Location)
    return Location.takeError();
  Result.Edits = {
      {*Bytes,
       *Location + (Next.Change == Successor::LocationAndFlags ? ", 0" : "")}};
  return Result;
}

std::optional<Finding> atMention(const Outline &Code, const Stmt *Node,
                                 const NamedDecl &Named, SourceLocation Where) {
  if (!Named.getIdentifier())
    return std::nullopt;
  const FunctionOutline *In = Code.owner(Node);
  if (In && In->Runs == CodeSide::Device &&
      Named.getName() == deviceSideSynchronise().Name)
    return withoutFix(Code, Where, Named.getName(), deviceSideSynchronise());

  // A toolkit that still has a renamed call also has its successor.
  bool IsRemoved = isRemovedApi(Named);
  if (!IsRemoved && !Named.getName().starts_with("cudaThread"))
    return std::nullopt;
  const Successor *Next = successorOf(Named.getName());
  if (!Next || (!IsRemoved && Code.Unit.isUserCode(Named.getLocation())))
    return std::nullopt;
  if (Next->Change == Successor::Manual)
    return withoutFix(Code, Where, Named.getName(), *Next);
  if (Next->Change == Successor::Rename)
    return renamed(Code, Where, *Next);

  Finding Found{"", reportSpan(Code.Unit, Where),
                llvm::formatv("since CUDA {0}, '{1}' takes {2}",
                              Next->RemovedIn, Next->Name.rtrim('*'),
                              Next->Replacement)};
  const auto *Call = dyn_cast_or_null<CallExpr>(Code.consumer(Node));
  bool IsCalled =
      Call && Call->getCallee() == Node && Next->Parameter < Call->getNumArgs();
  setRepair(Found, withNewParameters(Code, IsCalled ? Call : nullptr, *Next));
  if (Found.Repair)
    keepForOlderToolkits(Code, Call, *Next, *Found.Repair);
  return Found;
}

Finding atSymbolString(const Outline &Code, const StringLiteral &Text) {
  StringRef Name = Text.getBytes();
  Finding Found{
      "", reportSpan(Code.Unit, Text.getSourceRange()),
      "since CUDA 5, a string cannot name a symbol, so this call always fails"};
  std::optional<Span> Bytes = editableSpan(Code.Unit, Text.getSourceRange());
  auto Named = llvm::make_filter_range(
      Code.variables(), [&](const DeclaratorDecl *Each) {
        return Each->getIdentifier() && Each->getName() == Name;
      });
  if (Bytes && !Named.empty() &&
      llvm::all_of(Named, [](const DeclaratorDecl *Each) {
        return Each->hasAttr<CUDAConstantAttr>() ||
               Each->hasAttr<CUDADeviceAttr>();
      }))
    Found.Repair =
        Fix{Safety::Safe, "pass the symbol itself", {{*Bytes, Name.str()}}};
  else
    Found.Declined = "that name does not plainly mean a device variable here";
  return Found;
}

std::optional<Finding> atStatement(const Outline &Code, const Stmt *Node) {
  if (const StringLiteral *Text = symbolNamedByString(Code, Node))
    return atSymbolString(Code, *Text);
  if (const auto *Mention = dyn_cast<DeclRefExpr>(Node))
    return atMention(Code, Node, *Mention->getDecl(), Mention->getLocation());
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return atMention(Code, Node, *Member->getMemberDecl(),
                     Member->getMemberLoc());
  return std::nullopt;
}

std::optional<Finding> atVariable(const Outline &Code,
                                  const DeclaratorDecl &Variable) {
  const Type *Object =
      Variable.getType().getNonReferenceType()->getPointeeOrArrayElementType();
  const RecordDecl *Record = Object->getAsRecordDecl();
  const Successor *Next = Record && isRemovedApi(*Record)
                              ? successorOf(Record->getName())
                              : nullptr;
  if (!Next)
    return std::nullopt;
  return withoutFix(Code, Variable.getTypeSpecStartLoc(), Record->getName(),
                    *Next);
}

} // namespace

std::vector<Finding> findRemovedApi(const Outline &Code) {
  std::vector<Finding> Findings;
  auto Add = [&](std::optional<Finding> Found) {
    if (Found)
      Findings.push_back(std::move(*Found));
  };
  for (const DeclaratorDecl *Variable : Code.variables())
    Add(atVariable(Code, *Variable));
  for (const Stmt *Node : Code.fileScope())
    Add(atStatement(Code, Node));
  for (const FunctionOutline &In : Code.functions())
    for (const Stmt *Node : In.Statements)
      Add(atStatement(Code, Node));
  return Findings;
}

} // namespace cudafix::syntax
