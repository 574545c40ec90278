#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "FlowRules/SizeRepair.h"
#include "FlowRules/Spelling.h"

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
  const Node &Grid = *Started.Expr->child(1), &Block = *Started.Expr->child(2);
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

/// The guard `index < Count` on Axis that the access is under, if it is.
const Guard *guardOn(const Access &Made, int Axis, const Poly &Count) {
  const Launch &Started = *Made.In->Grid;
  Poly Index = Started.BlockIdx[Axis] * Started.Threads[Axis]->Number +
               Started.ThreadIdx[Axis];
  for (const Path *Each = Made.Along; Each; Each = Each->Outer)
    for (const Guard &Holds : Each->Guards)
      if (Holds.Linear && !Each->IsLoop && Holds.Slack == Count - 1 - Index)
        return &Holds;
  return nullptr;
}

/// The division that rounds the grid down on Axis, if work may be left over.
const Value *truncation(const Launch &Started, int Axis, const Symbols &Atoms) {
  const Value *Division = sourceOf(Started.Blocks[Axis]);
  if (!Division->is(Operator::Divide) ||
      Division->Expr->Ty->Kind != TypeKind::Integer)
    return nullptr;
  const Poly &Count = Division->From[0]->Number,
             &Threads = Division->From[1]->Number;
  return Threads == Started.Threads[Axis]->Number &&
                 !Count.dividedBy(Threads) && !Atoms.takesRemainderOf(Count)
             ? Division
             : nullptr;
}

void checkCoverage(const Launch &Started,
                   llvm::ArrayRef<const Access *> Accesses,
                   FlowContext &Context) {
  Fix Repair{Safety::Safe, "round the grid up"};
  std::vector<Note> Notes;
  bool Writable = true;
  for (int Axis = 0; Axis < 3; ++Axis) {
    const Value *Division = truncation(Started, Axis, Context.Run.Atoms);
    std::optional<Atom> Thread = Started.ThreadIdx[Axis].atom();
    const Guard *Found = nullptr;
    bool AllGuarded = !Started.PartlyHidden;
    for (const Access *Each :
         Division &&Thread ? Accesses : Accesses.take_front(0)) {
      const Guard *Own = guardOn(*Each, Axis, Division->From[0]->Number);
      Found = Own ? Own : Found;
      AllGuarded &= Own || Each->Address->Target->Memory == Space::Shared ||
                    !Context.Run.Atoms.varies(Each->Address->Number);
    }
    if (!Found)
      continue;
    const Node &Old = *Division->Expr;
    Notes.push_back(note(Old, "this division rounds down"));
    Notes.push_back(
        note(*Found->Comparison->Expr, "the kernel expects spare threads"));
    Writable &=
        Old.Editable && Old.child(0)->Editable && Old.child(1)->Editable;
    Repair.Level = AllGuarded ? Repair.Level : Safety::Unsafe;
    std::string Threads = Context.Text.postfix(*Old.child(1));
    Repair.Edits.push_back(
        replace(Old, "(" + Context.Text.factor(*Old.child(0)) + " + " +
                         Threads + " - 1) / " + Threads));
  }
  // A second launch of the kernel from the same function may take the rest.
  if (Notes.empty() ||
      llvm::any_of(Context.Run.Launches, [&](const Launch &Other) {
        return Other.Kernel == Started.Kernel && Other.In == Started.In &&
               Other.threadCount() != Started.threadCount();
      }))
    return;
  Finding &Found = Context.report(
      Info, *Started.Expr,
      "the grid is rounded down, so the last elements get no thread");
  Found.Notes = Notes;
  if (Writable)
    Found.Repair = Repair;
  else
    Found.Declined = "the division is in a macro's body";
}

/// Adds the missing argument, where the kernel uses one element a thread.
std::optional<Fix> sharedPerThread(const Launch &Started,
                                   FlowContext &Context) {
  const Object &Shared = *Started.DynamicShared;
  const Type &Element = *Shared.Var->Ty->Element;
  const Node &Block = *Started.Expr->child(2);
  std::optional<Spelled> Threads =
      spell(Started.Threads[0], Started, Started, Context.Text);
  bool Enough = llvm::all_of(Shared.Accesses, [&](const Access *Each) {
    std::optional<Reach> End = endOf(*Each, Context.Run.Atoms);
    return End &&
           (Context.Run.Atoms.varies(End->Extreme) ||
            fits(End->Extreme, Started.Threads[0]->Number * Element.Size));
  });
  if (!Enough || !Threads || !Block.Editable ||
      !Started.Expr->child(3)->Implicit || Started.In->Callee->Instantiated)
    return std::nullopt;
  return Fix{Safety::Unsafe,
             "give each thread one element",
             {insertAt(Block.Where.File, Block.Where.End,
                       ", " + Threads->factor() + " * sizeof(" +
                           Element.Name.str() + ")")}};
}

void checkShared(const Launch &Started, FlowContext &Context) {
  const Object *Shared = Started.DynamicShared;
  if (!Shared)
    return;
  if (const SizeFault *Fault = Context.Sizes.ofAllocation(*Shared))
    return reportSizeFault(Context, Info, *Fault);
  for (const Access *Each : Shared->Accesses) {
    std::optional<Reach> End = endOf(*Each, Context.Run.Atoms);
    bool None = *Shared->Size == 0;
    if (!None && !(End && End->Sure == Confidence::Certain &&
                   exceeds(End->Extreme, *Shared->Size)))
      continue;
    Finding &Found =
        Context.report(Info, *Started.Expr,
                       None ? "this kernel uses dynamic shared memory, but the "
                              "launch gives it none"
                            : "this kernel uses more dynamic shared memory "
                              "than the launch gives it");
    Found.Notes.push_back(note(*Each->Expr, "it is used here"));
    Found.Repair = None ? sharedPerThread(Started, Context) : std::nullopt;
    if (!Found.Repair)
      Found.Declined = "the size that the kernel needs is not evident";
    return;
  }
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
    checkCoverage(Started, Accesses[&Started], Context);
    checkShared(Started, Context);
  }
  for (const ApiCall &Call : Context.Run.Calls)
    checkAllocation(Call, Context);
}

} // namespace

extern const FlowRule LaunchConfig{Info, check};

} // namespace cudafix
