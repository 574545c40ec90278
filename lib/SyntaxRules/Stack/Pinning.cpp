#include "SyntaxRules/Stack/Pinning.h"
#include "SyntaxRules/Checks/StatusUse.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

constexpr StringRef Guard = "PINNED_HOST_BUFFER_DEFINED";

constexpr char ClassText[] =
    R"(#if defined(__cplusplus) && defined(CUDART_VERSION) && !defined({0})
#define {0}
// Zeroed, page-locked host memory, released when it goes out of scope.
template <class T> class {1} {{
public:
  explicit {1}(size_t count) : data_(nullptr), size_(count) {{
    void *memory = nullptr;
    cudaError_t status = cudaMallocHost(&memory, count * sizeof(T));
    if (status != cudaSuccess) {{
      fprintf(stderr, "cudaMallocHost of %zu bytes failed: %s: %s\n",
              count * sizeof(T), cudaGetErrorName(status),
              cudaGetErrorString(status));
      {2};
    }
    data_ = static_cast<T *>(count ? memset(memory, 0, count * sizeof(T))
                                   : memory);
  }
  ~{1}() {{ (void)cudaFreeHost((void *)data_); }
  {1}(const {1} &) = delete;
  {1} &operator=(const {1} &) = delete;

  T *data() const {{ return data_; }
  size_t size() const {{ return size_; }
  T *begin() const {{ return data_; }
  T *end() const {{ return data_ + size_; }
  T &operator[](size_t index) const {{ return data_[index]; }

private:
  T *data_;
  size_t size_;
};
#endif
)";

StringRef conflictOf(StringRef Call) {
  if (isReset(Call))
    return "would free pinned memory that is still in use";
  return llvm::StringSwitch<StringRef>(Call)
      .Case("cudaHostRegister", "fails on memory that is already pinned")
      .Case("cudaStreamBeginCapture", "forbids allocation while it captures")
      .Cases({"cudaSetDeviceFlags", "fork"},
             "must come before the runtime starts, and pinning starts it")
      .Case("cudaGetDeviceCount",
            "suggests that the program can run without a GPU")
      .Default("");
}

/// True for a function of the project whose body is in another file.
bool isUnseen(const Outline &Code, const FunctionDecl *Callee) {
  return Callee && !Callee->hasBody() && !Callee->isImplicit() &&
         !Callee->isDefaulted() && !Callee->hasAttr<CUDAGlobalAttr>() &&
         Code.Unit.isUserCode(Callee->getLocation());
}

/// True if Above keeps the address that Value is or holds.
bool keepsAddress(const Stmt *Above, const Expr *Value) {
  if (const auto *Assignment = dyn_cast<BinaryOperator>(Above))
    return Assignment->isAssignmentOp() && Assignment->getRHS() == Value;
  if (const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(Above))
    return Assignment->isAssignmentOp() && Assignment->getArg(1) == Value;
  return isa<DeclStmt, ReturnStmt>(Above);
}

} // namespace

Pinning::Pinning(const Outline &Code, OnError Failure)
    : Code(Code), Failure(Failure), InFlight(copiesInFlight(Code)) {
  for (const FunctionOutline &In : Code.functions())
    for (const Stmt *Node : In.Statements) {
      StringRef Name = Code.calleeName(Node);
      if (StringRef Why = conflictOf(Name); !Why.empty())
        Conflict = ("the call of " + Name + " " + Why).str();
    }
}

Pinning::Copy Pinning::copyBy(const Stmt *Call) const {
  if (isCopy(Code.calleeName(Call)))
    return InFlight.contains(Call) ? Copy::Asynchronous : Copy::Blocking;
  const FunctionOutline *Callee = Code.definition(Code.callee(Call));
  return Callee ? copyWithin(*Callee) : Copy::None;
}

Pinning::Copy Pinning::copyWithin(const FunctionOutline &In) const {
  if (auto [Known, IsNew] = Copies.try_emplace(&In, Copy::None); !IsNew)
    return Known->second;
  Copy Worst = Copy::None;
  for (const Stmt *Node : In.Statements)
    Worst = std::max(Worst, copyBy(Node));
  return Copies[&In] = Worst;
}

Pinning::Copy Pinning::copyOf(const DeclRefExpr &Mention) const {
  for (const Stmt *Node = &Mention; isa<Expr>(Node);) {
    const Stmt *Above = Code.parent(Node);
    const auto *Value = cast<Expr>(Node);
    if (!Above || (Value->isPRValue() && Value->getType()->isArithmeticType()))
      return Copy::None;
    if (const auto *Call = dyn_cast<CallExpr>(Above);
        Call && Call->getCallee() != Node && !isa<CXXOperatorCallExpr>(Call)) {
      // A library's result may point into it, as a cudaPitchedPtr does.
      if (Copy Made = copyOfArgument(*Call, Node);
          Made != Copy::None || Call->getType()->isVoidType())
        return Made;
    }
    // Once a pointer is kept, any copy in the file may be of this array.
    if (keepsAddress(Above, Value))
      return InFlight.empty() ? copyWithin(*Code.owner(Node))
                              : Copy::Asynchronous;
    Node = Above;
  }
  return Copy::None;
}

Pinning::Copy Pinning::copyOfArgument(const CallExpr &Call,
                                      const Stmt *Argument) const {
  const FunctionDecl *Callee = Code.callee(&Call);
  if (!Callee || isUnseen(Code, Callee))
    return Copy::Asynchronous;
  Copy Worst = copyBy(&Call);
  if (const FunctionOutline *Defined = Code.definition(Callee))
    for (auto [Passed, Parameter] :
         llvm::zip(Call.arguments(), Defined->Decl->parameters()))
      if (Passed == Argument)
        Worst = std::max(Worst, copyOf(*Parameter));
  return Worst;
}

Pinning::Copy Pinning::copyOf(const VarDecl &Variable) const {
  if (auto [Known, IsNew] = VariableCopies.try_emplace(&Variable, Copy::None);
      !IsNew)
    return Known->second;
  Copy Worst = Copy::None;
  for (const DeclRefExpr *Mention : Code.mentions(&Variable))
    Worst = std::max(Worst, copyOf(*Mention));
  return VariableCopies[&Variable] = Worst;
}

std::string Pinning::whyNot(const VarDecl &Array,
                            const FunctionOutline &In) const {
  Copy Worst = copyOf(Array);
  if (Worst == Copy::None)
    return "it never meets a copy";
  if (Worst == Copy::Asynchronous)
    return "it may meet an asynchronous copy, which would still be running "
           "when the array is next used";
  if (Code.isTaken(PinnedClass) && definition(Array, ""))
    return "the name " + PinnedClass.str() + " is taken";
  if (!Conflict.empty())
    return Conflict;
  for (const FunctionOutline *Reached : Code.reachableFrom({&In}))
    for (const Stmt *Node : Reached->Statements)
      if (const FunctionDecl *Callee = Code.callee(Node);
          isUnseen(Code, Callee) && !takesStatus(*Callee))
        return "a function in another file may reset the device, which would "
               "free it";
  return "";
}

std::optional<Need> Pinning::definition(const VarDecl &Array,
                                        std::string File) const {
  Preprocessor &Macros = Code.Unit.Preprocessor;
  if (Macros.getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Guard),
                                     Array.getLocation()))
    return std::nullopt;
  // There is no going on without the memory, so logging aborts.
  StringRef Stop = Failure == OnError::Exit || Failure == OnError::Auto
                       ? "exit(EXIT_FAILURE)"
                   : Failure == OnError::Throw ? "throw std::bad_alloc()"
                                               : "abort()";
  Need Result{std::move(File),
              {"<stdio.h>", "<stdlib.h>", "<string.h>", "<cuda_runtime_api.h>"},
              PinnedClass.str(),
              llvm::formatv(ClassText, Guard, PinnedClass, Stop)};
  if (Failure == OnError::Throw)
    Result.Code.insert(Result.Code.find('\n') + 1, "#include <new>\n");
  return Result;
}

} // namespace cudafix::syntax
