#include "Analysis/Origin.h"
#include "FlowRules/Launch/Shape.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "launch-config",
    "A launch's shape cannot run, or does not cover its work",
    R"(The rule finds more than 1,024 threads in a block or 64 along z, a grid above
65,535 along y or z, a grid and a block that are swapped, a grid that is rounded
down although the kernel guards against the full count, and too few bytes of
dynamic shared memory. It also warns of a constant allocation above 1 TiB, which
no GPU holds.

Grid-stride loops, programs that deal with the remainder themselves, and
requests that are tuned or retried at run time are left alone.)",
    R"(Safe: swapping the grid and the block where one is computed from the other,
rounding up the grid of a guarded kernel, and correcting the shared size. Unsafe:
other swaps, and rounding up where some access has no guard. A shape that is
simply too large has no fix.)",
    "scale<<<n / 256, 256>>>(v, n);\n",
    "scale<<<(n + 256 - 1) / 256, 256>>>(v, n);\n"};

constexpr int64_t MostThreads = 1024, MostThreadsInZ = 64,
                  MostBlocksInYZ = 65535;
constexpr int64_t LargestAllocation = int64_t(1) << 40;

bool isDividedBy(const Value *Quotient, const Poly &Divisor) {
  return derivesFrom(Quotient, [&](const Value &Each) {
    return Each.is(Operator::Divide) && Each.From[1]->Number == Divisor;
  });
}

void checkBlock(const Launch &Started, FlowContext &Context) {
  std::optional<int64_t> Threads = Started.threadsPerBlock().constant();
  std::optional<int64_t> Blocks =
      (Started.Blocks[0]->Number * Started.Blocks[1]->Number *
       Started.Blocks[2]->Number)
          .constant();
  bool Evident = Blocks > 1 && Blocks <= MostThreads &&
                 isDividedBy(Started.Threads[0], Started.Blocks[0]->Number);
  // With an unknown count, only a grid that looks like a block shows a swap.
  if (Threads ? *Threads <= MostThreads
              : !Evident || *Blocks % 32 != 0 || *Blocks < 128)
    return;
  Finding &Found = Context.report(
      Info, *Started.Expr,
      Threads
          ? "a block of " + std::to_string(*Threads) +
                " threads is more than the 1024 that CUDA allows"
          : "the block's size grows with the input while the grid is fixed; "
            "they look swapped");
  const Node &Grid = *Started.GridText, &Block = *Started.BlockText;
  bool Swappable = Blocks >= 32 && Blocks <= MostThreads && *Blocks % 32 == 0;
  if ((Evident || Swappable) && Grid.Editable && Block.Editable)
    Found.Repair =
        Fix{Evident && Threads && !Started.Cooperates ? Safety::Safe
                                                      : Safety::Unsafe,
            "swap the grid and the block",
            {replace(Grid, Context.Text.of(Block).str()),
             replace(Block, Context.Text.of(Grid).str())}};
  else
    Found.Declined = "the work must be divided among blocks differently";
}

void checkLimits(const Launch &Started, FlowContext &Context) {
  auto Check = [&](const Value *Given, int64_t Most, const char *What) {
    if (std::optional<int64_t> Count = Given->Number.constant(); Count > Most)
      Context
          .report(Info, *Started.Expr,
                  std::to_string(*Count) + What + " are more than the " +
                      std::to_string(Most) + " that CUDA allows")
          .Declined = "the work must be divided among the axes differently";
  };
  Check(Started.Threads[2], MostThreadsInZ, " threads along z");
  Check(Started.Blocks[1], MostBlocksInYZ, " blocks along y");
  Check(Started.Blocks[2], MostBlocksInYZ, " blocks along z");
}

/// A request that is tested, or whose buffer is never used, may be a probe.
void checkAllocation(const ApiCall &Call, FlowContext &Context) {
  if (!Call.Allocated || Call.Allocated->Memory != Space::Device ||
      Call.Height || Call.total().constant() <= LargestAllocation)
    return;
  const Node *Statement = statementOf(Call.Expr);
  bool Tested = Statement && Statement->is(NodeKind::If);
  if (!Tested &&
      !(Call.Allocated->Accesses.empty() && Call.Allocated->Calls.empty()))
    Context
        .report(Info, *Call.Expr,
                "no GPU can hold " +
                    std::to_string(*Call.total().constant() >> 30) + " GiB")
        .Declined = "the data must be made smaller, or be processed in parts";
}

void check(FlowContext &Context) {
  llvm::DenseMap<const Launch *, std::vector<const Access *>> Accesses;
  for (const Access &Each : Context.Run.Accesses)
    Accesses[Each.In->Grid].push_back(&Each);
  for (const Launch &Started : Context.Run.Launches) {
    checkBlock(Started, Context);
    checkLimits(Started, Context);
    checkCoverage(Started, Accesses[&Started], Info, Context);
    checkShared(Started, Info, Context);
  }
  for (const ApiCall &Call : Context.Run.Calls)
    checkAllocation(Call, Context);
}

} // namespace

extern const FlowRule LaunchConfig{Info, check};

} // namespace cudafix
