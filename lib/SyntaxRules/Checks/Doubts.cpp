#include "SyntaxRules/Checks/Doubts.h"
#include "Cuda/CallKinds.h"
#include "SyntaxRules/Checks/Operands.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

constexpr int64_t LargestBlock = 1024, LargestMemory = int64_t(1) << 37;
constexpr StringRef TriesShapes =
    "the program tries several shapes, and CUDA may refuse some";

/// Every device takes these, whatever their arguments.
bool isAlwaysGranted(StringRef Call) {
  return Call == "cudaGetDevice" ||
         nameHasAny(Call,
                    {"CacheConfig", "SharedMemConfig", "MemGetInfo", "Version",
                     "Profiler", "Occupancy", "FuncGetAttribute", "Current"});
}

bool namesEnumerator(const Expr *Given, StringRef Part) {
  const auto *Named =
      dyn_cast_or_null<EnumConstantDecl>(bareNameOf(Given->IgnoreParenCasts()));
  return Named && Named->getName().contains(Part);
}

/// A member of a library's struct, as of a dim3, is traced with its object.
const ValueDecl *tracedHolder(const Outline &Code, const Stmt *Node) {
  const auto *Member = dyn_cast<MemberExpr>(Node);
  if (Member && !Code.Unit.isUserCode(Member->getMemberDecl()->getLocation()))
    return tracedHolder(Code, Member->getBase()->IgnoreParenImpCasts());
  return holderOf(Node);
}

/// Whether Node is a status that no call has just returned.
bool recallsStatus(const Stmt *Node) {
  const auto *Value = dyn_cast<Expr>(Node);
  if (!Value || !statusKindOf(Value->getType()))
    return false;
  const auto *Named = dyn_cast_or_null<VarDecl>(bareNameOf(Node));
  return isa<ArraySubscriptExpr, MemberExpr, UnaryOperator, ExplicitCastExpr>(
             Node) ||
         (isa<CallExpr>(Node) && Value->isLValue()) ||
         (Named && !Named->isLocalVarDecl());
}

/// The argument that says which device is selected or asked about, if any.
const Expr *deviceOf(StringRef Name, const CallExpr &Call) {
  bool NamesDevice = Name == "cudaSetDevice" ||
                     Name == "cudaDeviceGetAttribute" ||
                     Name.starts_with("cudaGetDeviceProperties");
  return NamesDevice && Call.getNumArgs() ? Call.getArg(Call.getNumArgs() - 1)
                                          : nullptr;
}

} // namespace

Doubts::Doubts(const Outline &Code, const ErrorSlot &Slot)
    : Code(Code), Slot(Slot) {
  for (const FunctionOutline &In : Code.functions())
    if (!In.IsInstantiation && In.Runs != CodeSide::Device)
      for (const Stmt *Node : In.Statements)
        noteValues(Node);
}

void Doubts::noteValues(const Stmt *Node) {
  if (const auto *Store = dyn_cast<BinaryOperator>(Node);
      Store && Store->isAssignmentOp())
    Values[tracedHolder(Code, Store->getLHS()->IgnoreParens())].push_back(
        Store->isCompoundAssignmentOp() ? Store : Store->getRHS());
  if (const ValueDecl *Handle = setBy(Code, Node, "create"))
    Creations[Handle].push_back(Node);
  const auto *Call = dyn_cast<CallExpr>(Node);
  const FunctionOutline *Callee = Code.definition(Code.callee(Node));
  if (Call && Callee && Callee->Runs != CodeSide::Device)
    for (auto [Parameter, Given] :
         llvm::zip(Callee->Decl->parameters(),
                   llvm::drop_begin(Call->arguments(),
                                    isa<CXXOperatorCallExpr>(Call) &&
                                        isa<CXXMethodDecl>(Callee->Decl))))
      Values[Parameter].push_back(Given);
}

/// Nothing if that depends on the value's operands.
std::optional<bool> Doubts::decides(Source Wanted, const Stmt *Value) const {
  const auto *Pair = dyn_cast<BinaryOperator>(Value);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value))
    return Wanted != Borrowed && comesFrom(Wanted, Element->getBase());
  if (Wanted == Candidate || Wanted == LargeCandidate) {
    if (isa<CompoundAssignOperator>(Value))
      return Code.outermostLoop(Value) != nullptr;
    if (const auto *List = dyn_cast<InitListExpr>(Value);
        List && List->getType()->isArrayType())
      return List->getNumInits() > 1 &&
             (Wanted == Candidate ||
              llvm::any_of(List->inits(), [&](const Expr *Each) {
                return constantValue(Each, Code.Unit.Context)
                           .value_or(INT64_MAX) > LargestBlock;
              }));
    // These keep a shape within its limit.
    if (isa<ConditionalOperator>(Value) || Code.calleeName(Value) == "min")
      return false;
  } else if (Wanted == LaterDevice) {
    if (const auto *Number = dyn_cast<IntegerLiteral>(Value))
      return !Number->getValue().isZero();
    if (isa<CallExpr, UnaryOperator>(Value) ||
        (Pair && Pair->getOpcode() != BO_Add))
      return false;
  } else {
    const auto *Address = dyn_cast<UnaryOperator>(Value);
    StringRef Name = Code.calleeName(Value);
    if ((Pair && Pair->isAdditiveOp()) || isa<CXXNewExpr>(Value) ||
        (Address && Address->getOpcode() == UO_AddrOf) || Name == "malloc" ||
        Name == "data")
      return true;
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
      return comesFrom(Wanted, Choice->getTrueExpr()) ||
             comesFrom(Wanted, Choice->getFalseExpr());
    if (isa<CallExpr, UnaryOperator>(Value))
      return false;
  }
  return std::nullopt;
}

bool Doubts::comesFrom(Source Wanted, const Stmt *Value) const {
  if (!Value)
    return false;
  if (std::optional<bool> Known = decides(Wanted, Value))
    return *Known;
  auto Follow = [&](const Stmt *Part) { return comesFrom(Wanted, Part); };
  const ValueDecl *Holder = tracedHolder(Code, Value);
  if (!Holder || !isa<VarDecl, FieldDecl>(Holder))
    return llvm::any_of(Value->children(), Follow);
  auto [Known, IsNew] = Traced.try_emplace({Wanted, Holder}, false);
  if (!IsNew)
    return Known->second;
  const auto *Variable = dyn_cast<VarDecl>(Holder);
  auto Given = Values.find(Holder);
  Known->second =
      (Variable && !isa<ParmVarDecl>(Variable) &&
       Follow(Variable->getInit())) ||
      (Given != Values.end() && llvm::any_of(Given->second, Follow));
  return Known->second;
}

bool Doubts::triesShapes(const Expr *Block, const Expr *SharedBytes,
                         const FunctionDecl *Kernel) const {
  // Shared memory that goes with the block is judged by the block.
  if (!comesFrom(Candidate, Block))
    return comesFrom(Candidate, SharedBytes);
  return comesFrom(LargeCandidate, Block) ||
         (Kernel && Kernel->hasAttr<CUDALaunchBoundsAttr>());
}

StringRef Doubts::aboutLaunch(const Event &Launch) const {
  const CallExpr *Shape = cast<CUDAKernelCallExpr>(Launch.Node)->getConfig();
  return Shape->getNumArgs() > 1 &&
                 triesShapes(Shape->getArg(1),
                             Shape->getNumArgs() > 2 ? Shape->getArg(2)
                                                     : nullptr,
                             Code.callee(Launch.Node))
             ? TriesShapes
             : "";
}

StringRef Doubts::aboutWrapper(const FunctionOutline &Callee) const {
  if (auto [Known, IsNew] = Wrappers.try_emplace(&Callee); !IsNew)
    return Known->second;
  StringRef Why;
  if (llvm::any_of(Callee.Statements, [&](const Stmt *Node) {
        return callsIndirectly(Code, Node) || recallsStatus(Node) ||
               (isa<CallExpr>(Node) && !isa<CUDAKernelCallExpr>(Node) &&
                !Code.callee(Node));
      }))
    Why = "the status may come from any call";
  for (const Event &Inside : Slot.events(Callee))
    if (Why.empty() && Inside.Kind == Event::Call &&
        Inside.Use == StatusUse::Handled)
      Why = isPoll(Code.calleeName(Inside.Node)) ? "the status may be an answer"
                                                 : about(Inside);
  return Wrappers[&Callee] = Why;
}

StringRef Doubts::aboutOperands(const CallExpr &Call) const {
  StringRef Name = Code.calleeName(&Call);
  if (Call.getNumArgs() == 0)
    return "";
  if (Name.contains("alloc") && Call.getNumArgs() > 1 &&
      constantValue(Call.getArg(1), Code.Unit.Context) > LargestMemory)
    return "few devices have that much memory";
  if (Name.contains("LaunchKernel") && Call.getNumArgs() > 4 &&
      triesShapes(Call.getArg(2), Call.getArg(4), nullptr))
    return TriesShapes;
  if (Name.contains("Free") && !isOptional(Code, &Call) &&
      comesFrom(Borrowed, Call.getArg(0)))
    return "the pointer may not be one that CUDA allocated";
  // The null stream is a stream, except to the call that destroys one.
  if (!Name.contains("Destroy") && !Name.contains("Event"))
    return "";
  auto Made = Creations.find(
      holderOf(Call.getArg(Name.contains("WaitEvent") && Call.getNumArgs() > 1)
                   ->IgnoreParenCasts()));
  if (Made != Creations.end() && Made->second.size() == 1 &&
      isOptional(Code, Made->second[0]) && !isOptional(Code, &Call))
    return "the handle is not always created";
  return "";
}

/// Whether the program cannot do without what a setting or a query gives it.
bool Doubts::isNeeded(const Event &Step) const {
  const auto &Call = *cast<CallExpr>(Step.Node);
  auto HasDefault = [&](const Expr *Given) {
    const VarDecl *Output = outputOf(Given);
    return Output &&
           (!Code.nextMention(Output, &Call) ||
            (Output->hasInit() && !Output->getType()->isPointerType() &&
             !isa<CXXConstructExpr>(Output->getInit())));
  };
  if (StringRef Name = Code.calleeName(&Call);
      Name.contains("Get") && !Name.contains("Set"))
    return llvm::none_of(Call.arguments(), HasDefault);
  // Without its larger heap, or the shared memory for it, a kernel fails.
  if (Call.getNumArgs() == 2 &&
      (namesEnumerator(Call.getArg(0), "MallocHeapSize") ||
       namesEnumerator(Call.getArg(0), "MALLOC_HEAP_SIZE")))
    return true;
  const Event *Next = Step.Next;
  while (Next && Next->Kind != Event::Launch && Call.getNumArgs() == 3 &&
         namesEnumerator(Call.getArg(1), "MaxDynamicShared"))
    Next = Next->Next;
  const CallExpr *Shape =
      Next && Next->Kind == Event::Launch && Call.getNumArgs() == 3
          ? cast<CUDAKernelCallExpr>(Next->Node)->getConfig()
          : nullptr;
  return Shape && Shape->getNumArgs() > 2 &&
         isSameExpression(Code.Unit.Context, Call.getArg(2), Shape->getArg(2));
}

StringRef Doubts::about(const Event &Step) const {
  if (Step.Kind == Event::Launch)
    return aboutLaunch(Step);
  if (Step.Callee)
    return aboutWrapper(*Step.Callee);
  const auto &Call = *cast<CallExpr>(Step.Node);
  StringRef Name = Code.calleeName(&Call);
  if (isEssential(Name))
    return aboutOperands(Call);
  if (isAlwaysGranted(Name) || isNeeded(Step))
    return "";
  const Expr *Device = deviceOf(Name, Call);
  if (!Device)
    return "a program may do without this setting or answer";
  return comesFrom(LaterDevice, Device) ? "that device may not be there" : "";
}

} // namespace cudafix::syntax
