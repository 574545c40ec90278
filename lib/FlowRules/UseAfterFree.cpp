#include "Analysis/Order.h"
#include "Analysis/ReleaseFinder.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Spelling.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "use-after-free",
    "Memory, a stream or an event is used after its release",
    R"(A kernel, a copy, a library or the host uses what has been released, on this pass
of a loop or on the one before, or what `cudaDeviceReset` has destroyed. The
finding stands at the first such use.

A release in stream order ends the buffer for all that is queued later. What was
queued earlier is a matter for `stream-order`.)",
    R"(Safe: the release moves below the last use, or out of the loop. There is no fix
where the buffer was replaced by another, as the use probably means the new one.)",
    "cudaFree(d_out);\ncudaMemcpy(out, d_out, bytes, "
    "cudaMemcpyDeviceToHost);\n",
    "cudaMemcpy(out, d_out, bytes, "
    "cudaMemcpyDeviceToHost);\ncudaFree(d_out);\n"};

struct Use {
  const Moment *At;
  const Value *Pointer;

  const Moment &onHost() const { return At->In->Grid ? *At->In->Grid : *At; }
};

std::vector<Use> allUses(const Trace &Run) {
  std::vector<Use> Uses;
  bool Resets = llvm::any_of(Run.Calls, [](const ApiCall &Each) {
    return Each.Entry->Does == Effect::Reset;
  });
  auto Add = [&](const Moment &At, const Value *Pointer) {
    if (Pointer && Pointer->Target && !Pointer->Target->isNowhere() &&
        (!Pointer->Target->Releases.empty() ||
         !Pointer->Target->Alternatives.empty() ||
         (Resets && Pointer->Target->Call)))
      Uses.push_back({&At, Pointer});
  };
  for (const Access &Each : Run.Accesses)
    Add(Each, Each.Address);
  for (const ApiCall &Each : Run.Calls)
    for (const Value *Given :
         {Each.Destination, Each.Source, Each.Stream, Each.Event, Each.Array,
          Each.Entry->Does == Effect::Hint ? Each.Buffer : nullptr})
      Add(Each, Given);
  for (const Launch &Each : Run.Launches)
    Add(Each, Each.Stream);
  for (const LibraryUse &Each : Run.LibraryUses)
    if (Each.Pointer->Target->isAllocated())
      Add(Each, Each.Pointer);
  llvm::stable_sort(Uses, [](const Use &A, const Use &B) {
    return A.At->Order < B.At->Order;
  });
  return Uses;
}

/// The statement that the release has to follow; null if there is none.
const Node *lastUser(const EarlierRelease &Before, const Node &Whole,
                     llvm::ArrayRef<Use> Uses, Moment &End) {
  const Release &Freed = *Before.Freed;
  const Node *Last = nullptr;
  if (Before.Loop) {
    End.Order = Before.Loop->Ended;
    if (Before.Loop->In != Freed.In ||
        Whole.Parent != Before.Loop->Origin->child(2))
      return nullptr;
    Last = statementOf(Before.Loop->Origin);
  }
  const Node *Block =
      Before.Loop ? (Last ? Last->Parent : nullptr) : Whole.Parent;
  for (const Use &Each : Uses) {
    if (Each.Pointer->Target != Freed.Pointer->Target ||
        Each.At->Order < std::max(Freed.Order, End.Order) ||
        !mayFollow(Freed, *Each.At))
      continue;
    Last =
        Block ? statementIn(*Block, siteIn(Freed.In, Each.onHost())) : nullptr;
    if (!Last)
      return nullptr;
    End.Order = Each.At->Order;
  }
  return Last;
}

std::optional<Fix> moveRelease(const EarlierRelease &Before,
                               llvm::ArrayRef<Use> Uses, FlowContext &Context) {
  const Release *Freed = Before.Freed;
  const Node *Whole =
      Freed ? Context.Text.wholeStatement(*Freed->Expr) : nullptr;
  if (!Whole || Freed->Pointer->Target->Releases.size() > 1)
    return std::nullopt;
  Moment End = *Freed;
  End.Expr = lastUser(Before, *Whole, Uses, End);
  if (!End.Expr || End.Expr->is(NodeKind::Return) ||
      !spellPointer(Freed->Pointer, *Freed, End, Context.Text))
    return std::nullopt;
  const Object &Buffer = *Freed->Pointer->Target;
  if (llvm::any_of(Context.Run.Calls, [&](const ApiCall &Each) {
        return Each.Allocated && Each.Entry->Allocator == Freed->Allocator &&
               Freed->Order < Each.Order && Each.Order < End.Order;
      }))
    return std::nullopt;
  // Unseen code may use the buffer still later, and a release in stream order
  // may now come on the wrong stream.
  bool Proved = !Buffer.Escaped && Freed->Expr->Children.size() <= 2;
  Fix Repair{Proved ? Safety::Safe : Safety::Unsafe,
             "release it after its last use",
             Context.Text.after(
                 *End.Expr, {Context.Text.of(*Whole).rtrim(';').str() + ";"})};
  Repair.Edits.push_back(Context.Text.remove(*Whole));
  return Repair;
}

void check(FlowContext &Context) {
  ReleaseFinder Ended(Context.Prover);
  std::vector<Use> Uses = allUses(Context.Run);
  llvm::DenseSet<const Object *> Reported = Context.Explained;
  for (const Use &Each : Uses) {
    const Object *Buffer = Each.Pointer->Target;
    std::optional<EarlierRelease> Before =
        Reported.contains(Buffer)
            ? std::nullopt
            : Ended.before(*Each.At, *Each.Pointer, false);
    if (!Before)
      continue;
    Reported.insert(Buffer);
    Family Allocator =
        Before->Freed ? Before->Freed->Allocator : Buffer->Allocator;
    const Node &Place = *Each.onHost().Expr;
    // Of two buffers in one call, the second is mended in the next round.
    if (!Context.Findings.empty() &&
        Context.Findings.back().Rule == Info.Name &&
        Context.Findings.back().Where == Place.Where.span())
      continue;
    Finding &Found =
        Context.report(Info, Place,
                       "this uses " +
                           std::string(Allocator == Family::Stream  ? "a "
                                       : Allocator == Family::Event ? "an "
                                                                    : "") +
                           nounFor(Allocator).str() + " that " +
                           (Before->Loop ? "the loop's last pass has released"
                                         : "has been released") +
                           Before->Seen.describeValues());
    Found.Notes.push_back(
        note(*Before->At->Expr,
             Before->Freed ? "it is released here" : "the reset releases it"));
    if (Each.At->In->Grid)
      Found.Notes.push_back(note(*Each.At->Expr, "the kernel uses it here"));
    Found.Repair = moveRelease(*Before, Uses, Context);
    if (!Found.Repair)
      Found.Declined = "no place for the release is evident";
  }
}

} // namespace

extern const FlowRule UseAfterFree{Info, check, Relies::OnAllCode};

} // namespace cudafix
