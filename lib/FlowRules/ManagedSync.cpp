#include "Analysis/DeviceState.h"
#include "Analysis/Order.h"
#include "FlowRules/FlowRule.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "managed-sync",
    "The host reads managed memory while a kernel may be writing it",
    R"(A launch returns at once. Until something waits for the kernel, the host reads
stale values from the managed memory that the kernel writes, or crashes on a
system without concurrent managed access.

A call that waits for the launch's stream clears it, and so does any call into
code that is not seen. A read in the next pass of a loop counts. Reads of another part of the buffer, and `volatile` reads
that poll, are left alone.)",
    "Safe: a wait is added after the launch, or after the loop that repeats "
    "it.\n"
    "Unsafe where the kernel, or a callback, may be waiting for the host, or\n"
    "the stream may be captured.",
    "count<<<1, 64>>>(total);\nprintf(\"%d\\n\", *total);\n",
    "count<<<1, 64>>>(total);\ncudaDeviceSynchronize();\n"
    "printf(\"%d\\n\", *total);\n"};

bool overlaps(const Access &Write, const Access &Read, const Symbols &Atoms) {
  if (Write.Address->is(NodeKind::Member) &&
      Read.Address->is(NodeKind::Member) &&
      Write.Address->Expr->Number != Read.Address->Expr->Number)
    return false;
  std::optional<Reach> First = lowest(Write.Address->Number, Write, Atoms);
  std::optional<Reach> End = endOf(Write, Atoms);
  std::optional<Reach> Start = lowest(Read.Address->Number, Read, Atoms);
  std::optional<Reach> Last = highest(Read.Address->Number, Read, Atoms);
  if (!First || !Start)
    return false;
  // An index that comes from data, as a histogram's, may fall anywhere.
  if (Atoms.varies(First->Extreme))
    return First->Extreme.constantTerm() == 0;
  if (First->Extreme == Start->Extreme)
    return true;
  if (Last && fits(Start->Extreme, First->Extreme))
    return fits(First->Extreme, Last->Extreme) || !Last->Extreme.constant();
  std::optional<int64_t> Fixed = Start->Extreme.constant();
  return End &&
         (fits(Start->Extreme + 1, Atoms.atMost(End->Extreme)) ||
          (Fixed && First->Extreme == 0 && !End->Extreme.constant())) &&
         (fits(First->Extreme, Start->Extreme) || First->Extreme == 0);
}

/// Whether the two never touch one byte, though their ranges overlap.
bool interleave(const Access &Write, const Access &Read,
                WitnessFinder &Prover) {
  Symbols &Atoms = Prover.Run.Atoms;
  Poly Gap = Read.Address->Number - Write.Address->Number;
  return Prover.refutes(Write, {Atoms.isAtLeastZero(Write.Ty->Size - 1 - Gap),
                                Atoms.isAtLeastZero(Read.Ty->Size - 1 + Gap)});
}

/// The launch, or the outermost loop or call around it that does not hold Read.
const Node *statementToFollow(const Launch &Started, const Access &Read) {
  std::vector<const Path *> Loops = loopsAround(Started, Read.Along);
  return statementOf(Loops.empty() ? Started.Expr : Loops.back()->Origin);
}

/// Whether the stream may be recording, by a call that the run did not see.
bool mayBeCaptured(const Launch &Started, const Program &Code) {
  return Started.Stream && Started.Stream->Target &&
         !Started.Stream->Target->isNowhere() &&
         Code.takesAddressOf("BeginCapture");
}

void report(const Access &Write, const Access &Read, const Witness &Seen,
            FlowContext &Context) {
  const Launch &Started = *Write.In->Grid;
  Finding &Found = Context.report(Info, *Started.Expr,
                                  "the host reads managed memory before this "
                                  "kernel has finished writing it" +
                                      Seen.describeValues());
  Found.Notes = {note(*Write.Expr, "the kernel writes it here"),
                 note(*Read.Expr, "the host reads it here")};
  const Node *Statement = statementToFollow(Started, Read);
  if (!Statement || Statement->is(NodeKind::Return) ||
      encloses(Statement, siteIn(Started.In, Read)))
    Found.Declined = "no statement can go between the launch and the read";
  else
    Found.Repair =
        Fix{Context.Run.MayBlockStreams || mayAwaitHost(Started) ||
                    mayBeCaptured(Started, Context.Code)
                ? Safety::Unsafe
                : Safety::Safe,
            "wait for the kernel",
            Context.Text.after(*Statement, {"cudaDeviceSynchronize();"})};
}

/// Whether each pass of the loop launches, and then reads the same place again.
bool comesNextPass(const Launch &Started, const Access &Read, const Path &Loop,
                   const Symbols &Atoms) {
  auto Unconditional = [&](const Path *Each) {
    while (Each != &Loop && Each->IsLoop)
      Each = Each->Outer;
    return Each == &Loop;
  };
  return !Loop.MayBreak && Loop.Passes != Poly(1) &&
         Unconditional(Started.Along) && Unconditional(Read.Along) &&
         Read.Address->Target->Made.Order <= Loop.Began &&
         !Atoms.anyLeaf(Read.Address->Number, [&](Atom Each) {
           return llvm::is_contained(Loop.Counters, Each) ||
                  (Atoms[Each].Varies && !Atoms.isRanged(Each));
         });
}

void judge(const Step &Kernel, FlowContext &Context) {
  const Launch &Started = *Kernel.Started;
  const Symbols &Atoms = Context.Run.Atoms;
  auto Writes = llvm::to_vector(
      llvm::make_filter_range(Started.Accesses, [](const Access *Each) {
        return Each->Writes && Each->Address->Target->Memory == Space::Managed;
      }));
  // A captured launch does not run yet, and a wait would spoil the capture.
  if (Writes.empty() || openCapture(Started, Context.Run))
    return;
  bool Whole =
      Context.order().forEachUnordered(Kernel, [&](const Unordered &Pair) {
        const Access *Read = Pair.Later.Made;
        if (!Read || Read->Writes ||
            (Pair.Loop && !comesNextPass(Started, *Read, *Pair.Loop, Atoms)))
          return false;
        for (const Access *Write : Writes)
          if (auto Seen = Write->Address->Target == Read->Address->Target &&
                                  overlaps(*Write, *Read, Atoms) &&
                                  !interleave(*Write, *Read, Context.Prover)
                              ? Context.Prover.find({Write, Read})
                              : std::nullopt) {
            report(*Write, *Read, *Seen, Context);
            return true;
          }
        return false;
      });
  if (!Whole)
    Context.GiveUps.push_back({Started.Expr->Where.span(), TooManySteps});
}

void check(FlowContext &Context) {
  for (const Step &Each : Context.order().steps())
    if (Each.Started)
      judge(Each, Context);
}

} // namespace

extern const FlowRule ManagedSync{Info, check, Relies::OnAllCode};

} // namespace cudafix
