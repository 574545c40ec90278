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

Any synchronising call in between clears the launch, and so does any call into
code that is not seen. Reads of another part of the buffer, and `volatile` reads
that poll, are left alone.)",
    "Safe: a wait is added after the launch, or after the loop that repeats "
    "it.",
    "count<<<1, 64>>>(total);\nprintf(\"%d\\n\", *total);\n",
    "count<<<1, 64>>>(total);\ncudaDeviceSynchronize();\n"
    "printf(\"%d\\n\", *total);\n"};

/// When the host may have waited for the device, in order.
std::vector<unsigned> waitsOf(const Trace &Run) {
  std::vector<unsigned> Orders;
  for (const ApiCall &Call : Run.Calls)
    if (Call.Entry->waits())
      Orders.push_back(Call.Order);
  for (const Moment &Call : Run.HiddenCalls)
    Orders.push_back(Call.Order);
  Orders.push_back(UINT_MAX);
  llvm::sort(Orders);
  return Orders;
}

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

/// The launch, or the outermost loop or call around it that does not hold Read.
const Node *statementToFollow(const Launch &Started, const Access &Read) {
  std::vector<const Path *> Loops = loopsAround(Started, Read.Along);
  return statementOf(Loops.empty() ? Started.Expr : Loops.back()->Origin);
}

void report(const Access &Write, const Access &Read, FlowContext &Context) {
  const Launch &Started = *Write.In->Grid;
  Finding &Found = Context.report(Info, *Started.Expr,
                                  "the host reads managed memory before this "
                                  "kernel has finished writing it");
  Found.Notes = {note(*Write.Expr, "the kernel writes it here"),
                 note(*Read.Expr, "the host reads it here")};
  const Node *Statement = statementToFollow(Started, Read);
  if (!Statement || Statement->is(NodeKind::Return) ||
      encloses(Statement, siteIn(Started.In, Read)))
    Found.Declined = "no statement can go between the launch and the read";
  else
    Found.Repair =
        Fix{Safety::Safe, "wait for the kernel",
            Context.Text.after(*Statement, {"cudaDeviceSynchronize();"})};
}

void check(FlowContext &Context) {
  std::vector<unsigned> Waits = waitsOf(Context.Run);
  llvm::DenseSet<const Launch *> Reported;
  for (const Access &Write : Context.Run.Accesses) {
    const Object &Buffer = *Write.Address->Target;
    const Launch *Started = Write.In->Grid;
    if (!Started || !Write.Writes || Buffer.Memory != Space::Managed ||
        Reported.contains(Started))
      continue;
    unsigned Wait = *llvm::upper_bound(Waits, Write.Order);
    auto Later =
        llvm::partition_point(Buffer.Accesses, [&](const Access *Each) {
          return Each->Order <= Write.Order;
        });
    for (; Later != Buffer.Accesses.end() && (*Later)->Order < Wait; ++Later) {
      const Access &Read = **Later;
      if (Read.In->OnDevice || Read.Writes || Read.Ty->Volatile ||
          !mayFollow(*Started, Read) ||
          !overlaps(Write, Read, Context.Run.Atoms))
        continue;
      // A captured launch does not run yet, and a wait would spoil the capture.
      if (openCapture(*Started, Context.Run))
        break;
      report(Write, Read, Context);
      Reported.insert(Started);
      break;
    }
  }
}

} // namespace

extern const FlowRule ManagedSync{Info, check};

} // namespace cudafix
