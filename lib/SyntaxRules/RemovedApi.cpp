// removed-api: what CUDA 12 and 13 dropped, and what took its place.
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Checks/ErrorSlot.h"
#include "SyntaxRules/Rules.h"
#include "SyntaxRules/Successors.h"

using namespace clang;

namespace cudafix::syntax {

const RuleInfo RemovedApiRule = {
    "removed-api",
    "The code uses an API that a newer toolkit has dropped",
    R"(CUDA 12 dropped texture and surface references and synchronisation in
device code. CUDA 13 dropped the `cudaThread*` calls and several members of
`cudaDeviceProp`, and changed the parameters of `cudaMemPrefetchAsync`,
`cudaMemAdvise`, `cuCtxCreate` and the graph edge calls. cudafix parses such
code although nvcc no longer does, and reports each use.

Inactive `#if` branches, and macros that the file never expands, are not read.)",
    R"(A call with a one-to-one successor is renamed, in a macro's body too, or
given the new parameters. That is safe. There is no fix for the rest, nor where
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
  return Found;
}

std::optional<Finding> atStatement(const Outline &Code, const Stmt *Node) {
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
