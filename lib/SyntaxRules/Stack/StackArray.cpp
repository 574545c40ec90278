// stack-array: a host frame whose arrays can overflow the stack.
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Rules.h"
#include "SyntaxRules/Stack/LengthBound.h"
#include "SyntaxRules/Stack/MoveToHeap.h"

using namespace clang;

namespace cudafix::syntax {

const RuleInfo StackArrayRule = {
    "stack-array",
    "A host function's arrays can overflow the stack",
    R"(A thread's stack is 8 MiB or less, and a program that passes it dies with
a segmentation fault that says nothing about the cause. The rule adds up the
arrays, `std::array`s and objects of each host function, in each instantiation.
If together they pass the limit (1 MiB by default), it reports the large ones.

It also reports an array with a run-time length, unless the file shows a small
bound for it: constants, `min`, `%`, a guard or assertion above it, the
arguments of all callers, a narrow type, a `strlen`, or a count of GPUs, streams, dimensions or threads. The message says
where such a length comes from.

Static, thread-local, `__shared__` and device arrays are not on the host stack.)",
    R"(The array becomes a `std::vector` where every use is an index, a decay, a
range `for`, a cast `&a` or a `sizeof`. An array of arrays with such uses becomes a
`std::unique_ptr` to its rows. Otherwise a `std::unique_ptr` owns the storage and the name becomes a reference of the original type, so that no use
changes; for a run-time length it becomes a pointer. That form also keeps an
alignment, the order of destructors, and uses in other configurations. The
declaration moves above a loop, `goto` or `case` where it must. Storage that is
made again and again is not zeroed. OpenMP's `private` becomes `firstprivate`.

In C the array becomes a pointer from `malloc`, with a `free` on every path out
of its block.

The fix is safe, except where a `longjmp` that the file does not show may leave
the function, in a signal handler, in a file that replaces the allocator or
inspects its stack or heap, and before C++17 in a template that another file may
instantiate with a strictly aligned type.

With `--host-buffer=pinned`, an array that meets a copy goes into a small RAII
class over `cudaMallocHost`. It stays pageable, with a note that says why, where
pinning could change behaviour: an asynchronous copy that is not waited for at
once, a device reset, a call into another file, stream capture, or a program
that may run without a GPU.

There is no fix:

- in `__host__ __device__` and `constexpr` functions;
- in C, for an array with an initialiser other than zero, or where a macro or a
  jump keeps a path from its `free`;
- in a function that calls `setjmp`, reaches `longjmp` or has a computed `goto`;
- for a declaration that a macro writes or a directive divides;
- for an object that keeps a temporary alive, or whose destructor may throw;
- where `decltype`, or a copy into a lambda, thread or task, depends on a type
  that no vector has;
- where an OpenMP or OpenACC directive needs the array itself, as `reduction`,
  `lastprivate` and offloaded regions do.)",
    "float samples[N];\n"
    "cudaMemcpy(d, samples, sizeof samples, cudaMemcpyHostToDevice);\n",
    "std::vector<float> samples(N);\n"
    "cudaMemcpy(d, samples.data(), N * sizeof(float), "
    "cudaMemcpyHostToDevice);\n"};

namespace {

constexpr uint64_t Unbounded = UINT64_MAX;

struct LargeArray {
  uint64_t Bytes = 0;
  uint64_t FrameBytes = 0;
  /// Of a length that nothing bounds.
  Note Source;
};
/// By the place of the name, which a template shares with its instantiations.
using Excesses = llvm::DenseMap<SourceLocation, LargeArray>;

bool takesFrameSpace(const VarDecl &Local) {
  QualType Type = Local.getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  // A returned object lives in its caller's frame, and a closure is large only
  // through an array that is itself reported.
  return Local.hasLocalStorage() && !Local.isImplicit() &&
         !Local.isNRVOVariable() && !Local.isInvalidDecl() &&
         (Type->isArrayType() || Type->isRecordType()) &&
         !Type->isDependentType() && !Type->isIncompleteType() &&
         !(Class && Class->isLambda());
}

void addExcesses(const FunctionOutline &In, LengthBounds &Bounds,
                 uint64_t Limit, Excesses &Found) {
  std::vector<std::pair<uint64_t, const VarDecl *>> Locals;
  uint64_t Frame = 0;
  for (const Stmt *Node : In.Statements)
    if (const auto *Statement = dyn_cast<DeclStmt>(Node))
      for (const Decl *Declared : Statement->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared);
            Local && takesFrameSpace(*Local)) {
          UpperBound Most = Bounds.bytesOf(Local->getType());
          uint64_t Bytes = Most ? *Most : Unbounded;
          Locals.emplace_back(Bytes, Local);
          Frame = llvm::SaturatingAdd(Frame, Most ? Bytes : 0);
        }
  llvm::stable_sort(Locals, llvm::on_first<std::greater<>>());

  // Report the largest arrays until the rest of the frame fits the limit, and
  // also any array of at least an eighth of the limit.
  constexpr unsigned PeerShare = 8;
  uint64_t Rest = Frame;
  for (auto [Bytes, Local] : Locals) {
    if (Bytes != Unbounded) {
      if (Frame <= Limit || (Rest <= Limit && Bytes < Limit / PeerShare))
        break;
      Rest -= std::min(Rest, Bytes);
    }
    LargeArray &Worst = Found[Local->getLocation()];
    if (Bytes > Worst.Bytes)
      Worst = {Bytes, Frame,
               Bytes == Unbounded ? Bounds.sourceOfLength(Local->getType())
                                  : Note()};
  }
}

std::string messageFor(const VarDecl &Array, const LargeArray &Size,
                       uint64_t Limit) {
  std::string Name = "'" + Array.getNameAsString() + "'";
  if (Size.Bytes == Unbounded)
    return Name + " is on the stack, and nothing bounds its run-time length" +
           (Size.Source.Message.empty()
                ? ""
                : ", which comes from " + Size.Source.Message);
  std::string Message =
      llvm::formatv("{0} takes {1}{2} of stack", Name,
                    Array.getType()->isVariablyModifiedType() ? "up to " : "",
                    formatBytes(Size.Bytes));
  if (formatBytes(Size.FrameBytes) != formatBytes(Size.Bytes))
    Message += ", in a frame of " + formatBytes(Size.FrameBytes);
  return Message + "; the limit is " + formatBytes(Limit);
}

class Reporter {
public:
  Reporter(const Outline &Code, const Settings &Chosen, const Excesses &Sizes)
      : Code(Code), Chosen(Chosen), Sizes(Sizes), Hazards(Code) {
    std::vector<const FunctionOutline *> CalledInLoops;
    for (const FunctionOutline &Next : Code.functions())
      if (llvm::any_of(Next.CallSites, [&](const Stmt *Site) {
            return Code.outermostLoop(Site);
          }))
        CalledInLoops.push_back(&Next);
    Hot = Code.reachableFrom(std::move(CalledInLoops));
    if (Chosen.Buffer == HostBuffer::Pinned)
      Pins.emplace(Code, Chosen.Failure);
  }

  void report(const FunctionOutline &In, std::vector<Finding> &Findings) const {
    std::optional<Scope> Around;
    for (const Stmt *Node : In.Statements) {
      const auto *Statement = dyn_cast<DeclStmt>(Node);
      if (!Statement || llvm::none_of(Statement->decls(), [&](const Decl *D) {
            return Sizes.contains(D->getLocation());
          }))
        continue;
      if (!Around)
        Around.emplace(Code, In);
      report({*Around, Hazards, Hot.contains(&In), Pins ? &*Pins : nullptr},
             *Statement, Findings);
    }
  }

private:
  void report(const MoveContext &Setting, const DeclStmt &Statement,
              std::vector<Finding> &Findings) const {
    std::optional<Declaration> Whole = splitDeclaration(Code.Unit, Statement);
    std::vector<HeapMove> Moves;
    for (auto [Index, Declared] : llvm::enumerate(Statement.decls())) {
      const auto *Array = dyn_cast<VarDecl>(Declared);
      if (!Array || !Sizes.contains(Array->getLocation()))
        continue;
      Moves.push_back(
          Whole ? planMove(Setting, Statement, *Whole, Whole->Variables[Index])
                : HeapMove{Array, "a macro writes its declaration, or the "
                                  "declaration also defines a type"});
    }
    std::optional<Fix> Shared;
    for (const HeapMove &Move : Moves) {
      Finding Found{"", reportSpan(Code.Unit, Move.Array->getLocation()),
                    messageFor(*Move.Array,
                               Sizes.lookup(Move.Array->getLocation()),
                               Chosen.StackLimit)};
      if (Span Source = Sizes.lookup(Move.Array->getLocation()).Source.Where;
          !Source.File.empty() &&
          (!Whole || Source.Begin < Whole->Text.span().Begin ||
           Source.Begin >= Whole->Text.span().End))
        Found.Notes.push_back({Source, "the length comes from here"});
      Found.Declined = Move.Declined;
      if (Move.Declined.empty()) {
        // In C each array has its own fix, which sees the releases of the one
        // before.
        if (!Code.Unit.Context.getLangOpts().CPlusPlus)
          Shared = writeMoves(Setting, *Whole, Move);
        else if (!Shared)
          Shared = writeMoves(Setting, *Whole, Moves);
        Found.Repair = Shared;
        if (!Move.Doubt.empty())
          Found.Notes.push_back({Found.Where, Move.Doubt.str()});
        if (!Move.NotPinned.empty())
          Found.Notes.push_back({Found.Where, "not pinned: " + Move.NotPinned});
      }
      Findings.push_back(std::move(Found));
    }
  }

  const Outline &Code;
  const Settings &Chosen;
  const Excesses &Sizes;
  OwnerHazards Hazards;
  llvm::DenseSet<const FunctionOutline *> Hot;
  std::optional<Pinning> Pins;
};

} // namespace

std::vector<Finding> findStackArrays(const Outline &Code,
                                     const Settings &Chosen) {
  Excesses Sizes;
  LengthBounds Bounds(Code);
  for (const FunctionOutline &In : Code.functions())
    if (In.Runs != CodeSide::Device)
      addExcesses(In, Bounds, Chosen.StackLimit, Sizes);
  if (Sizes.empty())
    return {};

  std::vector<Finding> Findings;
  Reporter Report(Code, Chosen, Sizes);
  for (const FunctionOutline &In : Code.functions())
    if (!In.IsInstantiation)
      Report.report(In, Findings);
  return Findings;
}

} // namespace cudafix::syntax
