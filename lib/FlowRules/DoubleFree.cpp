#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/ReleaseFinder.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Signature.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "double-free",
    "Memory, a stream or an event is released twice",
    R"(The second release fails, or frees what has since been allocated in that place.
The rule follows aliases, members, destructors, copies of an owner, a release
that a loop repeats, and `cudaDeviceReset`.

A release that depends on a count of owners, or on anything else that changes
while the buffer lives, is left alone.)",
    R"(Safe: a repeated release is dropped, or a member is cleared after its first
release. Unsafe: an owner that is passed by value is passed by reference.)",
    "cudaFree(d_in);\ncudaFree(d_out);\ncudaFree(d_in);\n",
    "cudaFree(d_in);\ncudaFree(d_out);\n"};

/// The read of the variable or member that a release is given.
const Value *slotRead(const Release &Freed) {
  const Value *Read = uncast(Freed.Pointer);
  return Read->is(NodeKind::Load) && Read->From[1] ? Read : nullptr;
}

bool readSameSlot(const Release &First, const Release &Second) {
  const Value *A = slotRead(First), *B = slotRead(Second);
  return A && B && loadSameAddress(*A, *B);
}

/// The destructor's call, if it ends a copy that was made for an argument.
const Node *copiedArgument(const Release &Freed) {
  for (const Frame *Call = Freed.In; Call; Call = Call->Caller)
    if (Call->Callee->Name.starts_with("~") && Call->Site &&
        Call->Site->is(NodeKind::Owned))
      return Call->Site;
  return nullptr;
}

std::optional<Fix> passByReference(const Node &Copy, FlowContext &Context) {
  const Node *Call = Copy.Parent;
  if (!Call || !Call->is(NodeKind::Call) || !Call->Callee)
    return std::nullopt;
  const Function *Callee = Context.Code.resolve(Call->Callee);
  size_t Index = llvm::find(Call->Children, &Copy) - Call->Children.begin() -
                 (Callee->Owner ? 2 : 1);
  if (Index >= Callee->Parameters.size() || !Callee->Body)
    return std::nullopt;
  Fix Repair{Safety::Unsafe, "pass the owner by reference",
             takeByReference(*Callee, Index, Context)};
  return Repair.Edits.empty() ? std::nullopt : std::optional(Repair);
}

/// Releasing a null pointer does nothing, but a null stream is an error.
std::optional<Fix> clearAfter(const Release &First, FlowContext &Context) {
  const Node &Slot = *slotRead(First)->Expr;
  const Node *Statement = statementOf(First.Expr);
  if (First.Allocator >= Family::Stream || !Statement || !Slot.Editable ||
      hasEffects(&Slot) || Slot.Ty->Kind != TypeKind::Pointer ||
      Slot.child(0)->Ty->Const || Statement->is(NodeKind::Return) ||
      Statement->is(NodeKind::Loop))
    return std::nullopt;
  const char *Null = Context.Code.isC(Slot.Where.File) ? "NULL" : "nullptr";
  return Fix{Safety::Safe, "clear the pointer after its first release",
             Context.Text.after(*Statement, {Context.Text.of(Slot).str() +
                                             " = " + Null + ";"})};
}

std::optional<Fix> repair(const EarlierRelease &Before, const Release &Second,
                          bool IsAlwaysWrong, FlowContext &Context) {
  const Release *First = Before.Freed;
  if (!First || Before.Loop)
    return std::nullopt;
  if (const Node *Copy = copiedArgument(*First))
    return passByReference(*Copy, Context);
  bool SameSlot = readSameSlot(*First, Second);
  if (const Node *Whole = Context.Text.wholeStatement(*Second.Expr);
      Whole && IsAlwaysWrong && isWithin(Second.Along, First->Along) &&
      !hasEffects(Second.Expr->child(Second.Expr->is(NodeKind::Call))) &&
      (First->In == Second.In || !Second.In->Caller))
    return Fix{SameSlot || Second.In->Callee == Context.Code.main()
                   ? Safety::Safe
                   : Safety::Unsafe,
               "drop the second release",
               {Context.Text.remove(*Whole)}};
  return SameSlot ? clearAfter(*First, Context) : std::nullopt;
}

/// A release in the statement after one of the same variable or entry is wrong,
/// however little is known of the pointer.
std::optional<EarlierRelease> repeatsPrevious(const Release &First,
                                              const Release &Second,
                                              FlowContext &Context) {
  const Trace &Run = Context.Run;
  auto IsBetween = [&](const Moment &Each) {
    return First.Order < Each.Order && Each.Order < Second.Order;
  };
  if (First.In != Second.In || First.Allocator != Second.Allocator ||
      First.Allocator == Family::Container || !readSameSlot(First, Second) ||
      Second.Pointer->Target->isNowhere() ||
      !isWithin(Second.Along, First.Along))
    return std::nullopt;
  // Only a check of the first call may stand between the two.
  const Node *Before = statementOf(First.Expr),
             *After = statementOf(Second.Expr);
  if (!Before || !After || Before->Parent != After->Parent ||
      llvm::any_of(Before->Parent->Children,
                   [&](const Node *Each) {
                     return Each && Each->Where.Begin >= Before->Where.Begin &&
                            Each->Where.Begin < After->Where.Begin &&
                            anyNode(
                                Each,
                                [&](const Node &Part) {
                                  return Part.is(NodeKind::Assign) ||
                                         Part.is(NodeKind::Step) ||
                                         Part.is(NodeKind::AddressOf) ||
                                         (Each != Before &&
                                          Part.is(NodeKind::Call));
                                });
                   }) ||
      Before == After || llvm::any_of(Run.HiddenCalls, IsBetween))
    return std::nullopt;
  std::optional<Witness> Seen = Context.Prover.find(&Second);
  return Seen ? std::optional(EarlierRelease{&First, &First, nullptr, *Seen})
              : std::nullopt;
}

void check(FlowContext &Context) {
  ReleaseFinder Ended(Context.Prover);
  std::vector<std::pair<const Release *, EarlierRelease>> Faults;
  llvm::DenseSet<const Node *> MatchingReleases;
  const Release *Previous = nullptr;
  for (const Release &Freed : Context.Run.Releases) {
    std::optional<EarlierRelease> Before =
        Freed.In->OnDevice || Freed.Allocator == Family::Container ||
                Freed.Pointer->Number != 0 ||
                Context.Explained.contains(Freed.Pointer->Target)
            ? std::nullopt
            : Ended.before(Freed, *Freed.Pointer, true);
    if (!Before && Previous && !Freed.In->OnDevice &&
        !Context.Explained.contains(Freed.Pointer->Target))
      Before = repeatsPrevious(*Previous, Freed, Context);
    Previous = &Freed;
    // Some check macros evaluate their argument again to report its failure.
    if (Before && (Before->At->Expr == Freed.Expr ||
                   Before->At->Expr->Where != Freed.Expr->Where))
      Faults.emplace_back(&Freed, *Before);
    else
      MatchingReleases.insert(Freed.Expr);
  }
  for (const auto &[Freed, Before] : Faults) {
    Finding &Found = Context.report(
        Info, *Freed->Expr,
        "this " + nounFor(Freed->Allocator).str() + " is released " +
            (Before.Loop ? "again on the loop's next pass" : "a second time") +
            Before.Seen.describeValues());
    if (Before.At != Freed)
      Found.Notes.push_back(
          note(*Before.At->Expr, Before.Freed ? "it is first released here"
                                              : "the reset has released it"));
    if (const Node *Copy =
            Before.Freed ? copiedArgument(*Before.Freed) : nullptr)
      Found.Notes.push_back(note(*Copy, "its owner is copied here"));
    Found.Repair = repair(Before, *Freed,
                          !MatchingReleases.contains(Freed->Expr), Context);
    if (!Found.Repair)
      Found.Declined = "only the author knows which release should stay";
  }
}

} // namespace

extern const FlowRule DoubleFree{Info, check, Relies::OnAllCode};

} // namespace cudafix
