#include "Analysis/DeviceState.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Core/Text.h"
#include "FlowRules/Launch/Shape.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "launch-config",
    "A launch's shape cannot run, or does not cover its work",
    R"(The rule finds more than 1,024 threads in a block or 64 along z, a block above
its kernel's `__launch_bounds__`, a grid above CUDA's limits, a dimension of 0, a
grid and a block that are swapped, and too few or too many bytes of dynamic
shared memory. It finds a grid that is rounded down or too small although the
kernel guards against the full count, and one that lacks the y by which the
kernel interleaves its buffer. It also warns of a constant allocation above 1 TiB, which
no GPU holds.

Grid-stride loops, programs that deal with the remainder themselves or divide by
the number of blocks, requests that are tuned or retried at run time, and recorded
launches in a program that edits its graphs are left alone.)",
    R"(Safe: swapping the grid and the block where one is computed from the other,
rounding up the grid of a guarded kernel, and correcting the shared size. Unsafe:
other swaps, and rounding up where some access has no guard, or the host computes
with the quotient or goes on to write the buffer. A grid that is meant to skip a tail looks the same as one that
does so by mistake; say so with a suppression comment. A shape that is
simply too large has no fix.)",
    "scale<<<n / 256, 256>>>(v, n);\n",
    "scale<<<(n + 256 - 1) / 256, 256>>>(v, n);\n"};

constexpr int64_t MaxThreads = 1024, MaxThreadsInZ = 64, MaxBlocksInYZ = 65535;
constexpr int64_t DefaultSharedBytes = 48 << 10;
constexpr int64_t LargestAllocation = int64_t(1) << 40;

bool isDividedBy(const Value *Quotient, const Poly &Divisor) {
  return derivesFrom(Quotient, [&](const Value &Each) {
    return Each.is(Operator::Divide) && Each.From[1]->Number == Divisor;
  });
}

/// Whether the same work is launched the other way round too, as a fallback.
bool isRetriedSwapped(const Launch &Started, const Trace &Run) {
  return llvm::any_of(Run.Launches, [&](const Launch &Other) {
    return Other.Order > Started.Order && Other.Kernel == Started.Kernel &&
           Other.Blocks[0]->Number == Started.Threads[0]->Number &&
           Other.Threads[0]->Number == Started.Blocks[0]->Number &&
           llvm::equal(Other.Arguments, Started.Arguments,
                       [](const Value *A, const Value *B) {
                         return A->Target == B->Target &&
                                A->Number == B->Number;
                       });
  });
}

void checkBlock(const Launch &Started, FlowContext &Context) {
  std::optional<int64_t> Threads = Started.threadsPerBlock().constant();
  std::optional<int64_t> Blocks =
      (Started.Blocks[0]->Number * Started.Blocks[1]->Number *
       Started.Blocks[2]->Number)
          .constant();
  bool Evident = Blocks > 1 && Blocks <= MaxThreads &&
                 isDividedBy(Started.Threads[0], Started.Blocks[0]->Number);
  // With an unknown count, only a grid that looks like a block shows a swap.
  if (Threads ? *Threads <= MaxThreads
              : !Evident || *Blocks % 32 != 0 || *Blocks < 128)
    return;
  std::optional<Witness> Seen = Context.Prover.find(
      &Started, Context.Run.Atoms.isAtLeastZero(Started.threadsPerBlock() -
                                                MaxThreads - 1));
  if (!Seen)
    return;
  Finding &Found = Context.report(
      Info, *Started.Expr,
      (Threads
           ? "a block of " + std::to_string(*Threads) +
                 " threads is more than the 1024 that CUDA allows"
           : "the block's size grows with the input while the grid is fixed; "
             "they look swapped") +
          Seen->describeValues());
  const Node &Grid = *Started.GridText, &Block = *Started.BlockText;
  bool Swappable = Blocks >= 32 && Blocks <= MaxThreads && *Blocks % 32 == 0;
  if ((Evident || Swappable) && Grid.Editable && Block.Editable)
    Found.Repair = Fix{Evident && Threads && !Started.SynchronisesThreads &&
                               !isRetriedSwapped(Started, Context.Run)
                           ? Safety::Safe
                           : Safety::Unsafe,
                       "swap the grid and the block",
                       {replace(Grid, Context.Text.of(Block).str()),
                        replace(Block, Context.Text.of(Grid).str())}};
  else
    Found.Declined = "the work must be divided among blocks differently";
}

/// Whether the program may raise a kernel's limit on dynamic shared memory.
bool mayRaiseSharedLimit(const Launch &Started, const FlowContext &Context) {
  return Started.In->Root->Callee != Context.Code.main() ||
         llvm::any_of(Context.Code.functions(), [&](const Function *Each) {
           return anyNode(Each->Body, [&](const Node &Part) {
             const Function *Callee = Part.is(NodeKind::Call) && Part.Callee
                                          ? Context.Code.resolve(Part.Callee)
                                          : nullptr;
             return Callee &&
                    (Callee->Library ? Callee->Name.contains("SetAttribute")
                                     : !Callee->Body);
           });
         });
}

void checkLimits(const Launch &Started, FlowContext &Context) {
  auto Refuse = [&](const std::string &Why, const char *Remedy) {
    if (std::optional<Witness> Seen = Context.Prover.find(&Started))
      Context.report(Info, *Started.Expr, Why + Seen->describeValues())
          .Declined = Remedy;
  };
  auto Check = [&](const Poly &Given, int64_t Most, const char *What,
                   const char *Who = "CUDA allows") {
    if (std::optional<int64_t> Count = Given.constant(); Count > Most)
      Refuse(llvm::formatv("{0} {1} are more than the {2} that {3}", *Count,
                           What, Most, Who),
             "the work must be divided among the axes differently");
  };
  Check(Started.Threads[2]->Number, MaxThreadsInZ, "threads along z");
  Check(Started.Blocks[0]->Number, INT32_MAX, "blocks along x");
  Check(Started.Blocks[1]->Number, MaxBlocksInYZ, "blocks along y");
  Check(Started.Blocks[2]->Number, MaxBlocksInYZ, "blocks along z");
  if (Started.Kernel && Started.Kernel->MaxThreads)
    Check(Started.threadsPerBlock(), Started.Kernel->MaxThreads, "threads",
          "the kernel's __launch_bounds__ allows");
  if (Started.SharedBytes->Number.constant() > DefaultSharedBytes &&
      !mayRaiseSharedLimit(Started, Context))
    Refuse(formatBytes(Started.SharedBytes->Number.constantTerm()) +
               " of dynamic shared memory is more than the 48 KiB that a "
               "kernel gets unasked",
           "only some GPUs let cudaFuncSetAttribute raise the limit");
  // A count that comes to zero is a program's empty case, not a slip.
  for (const Value *Count :
       llvm::concat<const Value *const>(Started.Blocks, Started.Threads))
    if (uncast(Count)->is(NodeKind::Constant) && Count->Number == 0)
      Refuse("a dimension of this launch is 0, so it fails",
             "an unused dimension must be 1");
}

/// A request that is tested or retried, or whose buffer is never used, may be a
/// probe.
void checkAllocation(const ApiCall &Call, FlowContext &Context) {
  if (!Call.Allocated || Call.Allocated->Memory != Space::Device ||
      Call.Height || !Call.Bytes ||
      Call.total().constant() <= LargestAllocation)
    return;
  const Node *Statement = statementOf(Call.Expr);
  bool Tested = (Statement && Statement->is(NodeKind::If)) ||
                llvm::any_of(loopsAround(Call),
                             [](const Path *Loop) { return !Loop->Passes; });
  if (!Tested &&
      !(Call.Allocated->Accesses.empty() && Call.Allocated->Calls.empty()) &&
      Context.Prover.find(&Call))
    Context
        .report(Info, *Call.Expr,
                "no GPU can hold " +
                    std::to_string(*Call.total().constant() >> 30) + " GiB")
        .Declined = "the data must be made smaller, or be processed in parts";
}

void check(FlowContext &Context) {
  bool EditsNodes = !Context.Code.libraryMentions("NodeSetParams").empty();
  for (const Launch &Started : Context.Run.Launches) {
    // A recorded launch may be given another shape before it runs.
    if (EditsNodes && (Started.Deferred || openCapture(Started, Context.Run)))
      continue;
    checkBlock(Started, Context);
    checkLimits(Started, Context);
    checkCoverage(Started, Info, Context);
    checkShared(Started, Info, Context);
  }
  for (const ApiCall &Call : Context.Run.Calls)
    checkAllocation(Call, Context);
}

} // namespace

extern const FlowRule LaunchConfig{Info, check, Relies::OnAllCode};

} // namespace cudafix
