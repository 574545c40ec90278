#include "SyntaxRules/Stack/Pinning.h"
#include "SyntaxRules/Checks/StatusUse.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

constexpr StringRef Guard = "PINNED_HOST_BUFFER_DEFINED";

constexpr char ClassText[] = R"(#ifndef {0}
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

bool isCopy(StringRef Call) {
  return Call.starts_with("cudaMemcpy") || Call.starts_with("cuMemcpy") ||
         Call.starts_with("cublasSetVector") ||
         Call.starts_with("cublasGetVector") ||
         Call.starts_with("cublasSetMatrix") ||
         Call.starts_with("cublasGetMatrix");
}

/// True if host code at Node may read or write a buffer.
bool mayTouchMemory(const Outline &Code, const Stmt *Node) {
  const FunctionDecl *Callee = Code.callee(Node);
  if (Callee && !isa<CXXConstructExpr, CUDAKernelCallExpr>(Node))
    return !takesStatus(*Callee) && !Callee->isNoReturn() &&
           !Code.calleeName(Node).ltrim('_').starts_with("cuda") &&
           !reactionOfCalling(Code.calleeName(Node));
  const auto *Unary = dyn_cast<UnaryOperator>(Node);
  return isLoop(Node) || isa<ArraySubscriptExpr, ReturnStmt>(Node) ||
         (Unary && Unary->getOpcode() == UO_Deref);
}

} // namespace

Pinning::Pinning(const Outline &Code, OnError Failure)
    : Code(Code), Failure(Failure) {
  for (const FunctionOutline &In : Code.functions()) {
    std::vector<const Stmt *> Pending;
    for (const Stmt *Node : In.Statements) {
      StringRef Name = Code.calleeName(Node);
      if (StringRef Why = conflictOf(Name); !Why.empty())
        Conflict = ("the call of " + Name + " " + Why).str();
      if (Name == "cudaStreamSynchronize" || Name == "cudaDeviceSynchronize") {
        for (const Stmt *Finished : std::exchange(Pending, {}))
          InFlight.erase(Finished);
      } else if (isCopy(Name) && Name.contains("Async")) {
        InFlight.insert(Node);
        Pending.push_back(Node);
      } else if (mayTouchMemory(Code, Node)) {
        Pending.clear();
      }
    }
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
      const FunctionDecl *Callee = Code.callee(Call);
      bool IsUnseen = Callee && !Code.definition(Callee) &&
                      Code.Unit.isUserCode(Callee->getLocation());
      return IsUnseen ? Copy::Asynchronous : copyBy(Call);
    }
    // Once a pointer is kept, any copy in the file may be of this array.
    const auto *Assignment = dyn_cast<BinaryOperator>(Above);
    if (Value->getType()->isPointerType() &&
        (isa<DeclStmt>(Above) || (Assignment && Assignment->isAssignmentOp())))
      return InFlight.empty() ? copyWithin(*Code.owner(Node))
                              : Copy::Asynchronous;
    Node = Above;
  }
  return Copy::None;
}

std::string Pinning::whyNot(const VarDecl &Array) const {
  Copy Worst = Copy::None;
  for (const DeclRefExpr *Mention : Code.mentions(&Array))
    Worst = std::max(Worst, copyOf(*Mention));
  if (Worst == Copy::None)
    return "it never meets a copy";
  if (Worst == Copy::Asynchronous)
    return "it may meet an asynchronous copy, which would still be running "
           "when the array is next used";
  if (Code.isTaken(PinnedClass) && definition(Array, ""))
    return "the name " + PinnedClass.str() + " is taken";
  return Conflict;
}

std::optional<Need> Pinning::definition(const VarDecl &Array,
                                        std::string File) const {
  Preprocessor &Macros = Code.Unit.Preprocessor;
  if (Macros.getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Guard),
                                     Array.getLocation()))
    return std::nullopt;
  // There is no going on without the memory, so logging aborts.
  StringRef Stop = Failure == OnError::Exit    ? "exit(EXIT_FAILURE)"
                   : Failure == OnError::Throw ? "throw std::bad_alloc()"
                                               : "abort()";
  Need Result{std::move(File),
              {"<stdio.h>", "<stdlib.h>", "<string.h>", "<cuda_runtime_api.h>"},
              PinnedClass.str(),
              llvm::formatv(ClassText, Guard, PinnedClass, Stop)};
  if (Failure == OnError::Throw)
    Result.Includes.emplace_back("<new>");
  return Result;
}

} // namespace cudafix::syntax
