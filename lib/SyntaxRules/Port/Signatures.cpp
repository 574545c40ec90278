// The calls that CUDA 13 kept, with other parameters.
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Edit/Tokens.h"
#include "SyntaxRules/Checks/ErrorSlot.h"
#include "SyntaxRules/Port/Port.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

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
                                       bool OfDriver, StringRef Text) {
  const ASTContext &Context = Code.Unit.Context;
  std::string Number = Text.str();
  if (!ASTContext::hasSameUnqualifiedType(Device.IgnoreImpCasts()->getType(),
                                          Context.IntTy))
    Number = "int(" + Number + ")";
  std::string Type = OfDriver ? "CUmemLocation" : "cudaMemLocation",
              Gpu = OfDriver ? "CU_MEM_LOCATION_TYPE_DEVICE"
                             : "cudaMemLocationTypeDevice",
              Cpu = OfDriver ? "CU_MEM_LOCATION_TYPE_HOST"
                             : "cudaMemLocationTypeHost";
  std::string OnDevice = Type + "{" + Gpu + ", " + Number + "}";
  if (Expr::EvalResult Known;
      !Device.isValueDependent() && Device.EvaluateAsInt(Known, Context))
    return Known.Val.getInt().isAllOnes() ? Type + "{" + Cpu + ", 0}"
                                          : OnDevice;
  if (namesAGpu(Code, Device))
    return OnDevice;
  if (Device.HasSideEffects(Context))
    return llvm::createStringError(
        "the device would have to be evaluated twice, to tell it from the CPU");
  return llvm::formatv("{0}{{{1} == {2} ? {3} : {4}, {5}}", Type,
                       variableOf(&Device) ? Number : "(" + Number + ")",
                       OfDriver ? "CU_DEVICE_CPU" : "cudaCpuDeviceId", Cpu, Gpu,
                       Number);
}

} // namespace

void keepForOlderToolkits(const Outline &Code, const Stmt *Node,
                          const Successor &Next, Fix &Repair) {
  const SourceManager &Sources = Code.Unit.sources();
  if (!Sources.isWrittenInSameFile(
          Sources.getSpellingLoc(Node->getBeginLoc()),
          Sources.getExpansionLoc(Node->getBeginLoc())) ||
      Sources.getSpellingLoc(Node->getBeginLoc()) !=
          Sources.getFileLoc(Node->getBeginLoc()))
    return;
  while (isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(Code.parent(Node)))
    Node = Code.parent(Node);
  // The lines must hold whole macros and whole comments.
  StringRef Covered = coveringText(Code.Unit, Node->getSourceRange()),
            File = fileTextAt(Code.Unit, Node->getBeginLoc());
  if (Covered.empty())
    return;
  const std::string Path = Repair.Edits.front().Range.File;
  unsigned First = lineStart(File, Covered.begin() - File.begin()),
           Last = lineEnd(File, Covered.end() - File.begin());
  std::string Test = llvm::formatv(
      "#if {0} >= {1}000",
      Next.Name.starts_with("cuda") ? "CUDART_VERSION" : "CUDA_VERSION",
      Next.RemovedIn);
  StringRef Lines = File.slice(First, Last), Old = textOf(tokenise(Lines));
  if (Lines.count("/*") != Lines.count("*/") || !directivesIn(Old).empty() ||
      File.take_front(First).rtrim().ends_with(Test) ||
      File.take_front(First).rtrim().ends_with("\\") || Lines.ends_with("\\"))
    return;
  std::string Again = File.slice(First, Old.end() - File.begin()).str();
  llvm::erase(Again, '\r');
  Repair.Edits.push_back({{Path, First, First}, Test + "\n"});
  Repair.Edits.push_back(
      {{Path, Last, Last}, "\n#else\n" + Again + "\n#endif"});
}

llvm::Expected<Fix> portSignature(const Outline &Code, const Stmt *Mention,
                                  const Successor &Next) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Code.consumer(Mention));
  const Expr *Argument = Call && Call->getCallee() == Mention &&
                                 Next.Parameter < Call->getNumArgs()
                             ? Call->getArg(Next.Parameter)
                             : nullptr;
  std::optional<Span> Bytes =
      Argument ? editableSpan(Code.Unit, Argument->getSourceRange())
               : std::nullopt;
  // A comma that is added to a macro's argument would split it.
  if (Bytes && Code.Unit.sources().getSpellingLoc(Call->getRParenLoc()) !=
                   Code.Unit.sources().getFileLoc(Call->getRParenLoc())) {
    Bytes =
        writtenSpan(Code.Unit, {Argument->getBeginLoc(), Call->getRParenLoc()});
    if (Bytes)
      Bytes->End = Bytes->Begin +
                   tokenise(textOf(Code.Unit, *Bytes)).front().Text.size();
    if (Argument->getBeginLoc() != Argument->getEndLoc() &&
        Next.Change != Successor::InsertNull)
      Bytes.reset();
  } else if (Argument && !Bytes) {
    Bytes = writtenSpan(Code.Unit, Argument->getSourceRange());
  }
  if (!Bytes)
    return llvm::createStringError("its arguments are not written here");
  Fix Result{Safety::Safe, "pass the new parameters", {}, {}, true};
  if (Next.Change == Successor::InsertNull) {
    Result.Edits = {insertBefore(*Bytes, "NULL, ")};
  } else if (Next.Change == Successor::Drop) {
    std::optional<Span> After =
        Next.Parameter + 1 < Call->getNumArgs()
            ? editableSpan(Code.Unit,
                           Call->getArg(Next.Parameter + 1)->getSourceRange())
            : std::nullopt;
    if (!After)
      return llvm::createStringError("its arguments are not written here");
    // The program may read the index that the call no longer gives.
    Result.Level = Safety::Unsafe;
    Result.Edits = {{{Bytes->File, Bytes->Begin, After->Begin}, ""}};
  } else {
    llvm::Expected<std::string> Location =
        locationOf(Code, *Argument, !Next.Name.starts_with("cuda"),
                   textOf(Code.Unit, *Bytes));
    if (!Location)
      return Location.takeError();
    Result.Edits = {
        {*Bytes,
         *Location +
             (Next.Change == Successor::LocationAndFlags ? ", 0" : "")}};
  }
  keepForOlderToolkits(Code, Call, Next, Result);
  return Result;
}

} // namespace cudafix::syntax
