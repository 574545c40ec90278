#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Signature.h"
#include "FlowRules/Spelling.h"
#include "FlowRules/Unallocated/Uses.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "unallocated-pointer",
    "A device pointer is used and never allocated",
    R"(A pointer that is still null or uninitialised reaches a copy, a library that
needs a buffer, or a kernel that dereferences it; or one that is uninitialised is
released. Often its `cudaMalloc` is missing, or a helper allocated into
its own copy of the pointer.

It also reports one that only one arm of an `if`-`else` allocates, if both lead straight to
the use, and a member or global that is released but that no code of the program sets.
Otherwise a pointer that some path allocates, that unseen code may have
set, or that the kernel tests before use is left alone.)",
    R"(Safe where a copy shows the size: the allocation is added before the first use.
Unsafe where a helper must take the pointer by reference, as that changes its
signature. There is no fix where nothing shows the size.)",
    "int *d_out;\nfill<<<1, n>>>(d_out);\n"
    "cudaMemcpy(out, d_out, n * sizeof(int), cudaMemcpyDeviceToHost);\n",
    "int *d_out;\ncudaMalloc(&d_out, n * sizeof(int));\nfill<<<1, "
    "n>>>(d_out);\n"
    "cudaMemcpy(out, d_out, n * sizeof(int), cudaMemcpyDeviceToHost);\n"};

/// Explains, and repairs, an allocation into a by-value copy of the pointer.
bool blameHelper(const EmptyUse &First, FlowContext &Context, Finding &Found) {
  for (const ApiCall &Call : Context.Run.Calls) {
    const Object *Copy = Call.Result ? Call.Result->Target : nullptr;
    if (!Copy || Call.Order > First.At->Order || !Copy->Var ||
        Copy->Var->Kind != Storage::Parameter || Copy->History.empty())
      continue;
    const Value *Passed = Copy->History.front().Held;
    const Value *Read = Passed ? uncast(Passed) : nullptr;
    if (!Read || !Read->is(NodeKind::Load) ||
        !loadSameAddress(*Read, *First.Read))
      continue;
    Found.Notes.push_back(
        note(*Call.Expr, "this allocates into a copy of the pointer"));
    Context.Explained.insert(Call.Allocated);
    const Function *Helper = Copy->Made.In->Callee;
    size_t Index =
        llvm::find(Helper->Parameters, Copy->Var) - Helper->Parameters.begin();
    std::vector<Edit> Edits = takeByReference(*Helper, Index, Context);
    if (Edits.empty() || Read != Passed)
      Found.Declined = "the helper cannot take this pointer by reference";
    else
      Found.Repair =
          Fix{Safety::Unsafe, "take the pointer by reference", Edits};
    return true;
  }
  return false;
}

std::optional<Fix> allocate(const EmptyUse &First,
                            llvm::ArrayRef<EmptyUse> Uses,
                            FlowContext &Context) {
  const Value &Read = *First.Read;
  const Object &Holder = *Read.From[1]->Target;
  const Node *Statement = statementOf(siteIn(Read.In, *First.At));
  // An allocation in a loop or a branch would leak, or miss the other uses.
  for (const Node *Outer = Statement; Outer; Outer = Outer->Parent)
    if ((Outer->is(NodeKind::Loop) || Outer->is(NodeKind::If)) &&
        !encloses(Outer, Holder.Made.Expr))
      Statement = statementOf(Outer);
  bool AllocatedLater =
      llvm::any_of(Context.Run.Calls, [&](const ApiCall &Call) {
        return Call.Result && Call.Result->Target == &Holder &&
               Call.Result->Number == Read.From[1]->Number;
      });
  // A kernel that is not seen may be the first to need the buffer.
  bool GivenEarlier =
      (Holder.Exposed && *Holder.Exposed < First.At->Order &&
       Holder.Ty->isScalar()) ||
      llvm::any_of(Context.Run.Launches, [&](const Launch &Started) {
        return Started.PartlyHidden && Started.Order < First.At->Order &&
               argumentFrom(Started, Read);
      });
  if (!Statement || !Read.Expr->Editable || Read.In->OnDevice || GivenEarlier ||
      AllocatedLater || Context.Run.Atoms.varies(Read.From[1]->Number))
    return std::nullopt;

  const ApiCall *Largest = nullptr;
  for (const EmptyUse &Each : Uses) {
    const ApiCall *Call = Each.Transfer;
    if (!Call || !loadSameAddress(*Each.Read, Read))
      continue;
    if (Call->Height ||
        llvm::any_of(pointersOf(*Call),
                     [](const Value *Pointer) {
                       return Pointer->Target && Pointer->Target->isNowhere() &&
                              Pointer->Number != 0;
                     }) ||
        (Largest && !fits(Call->total(), Largest->total()) &&
         !fits(Largest->total(), Call->total())))
      return std::nullopt;
    if (!Largest || !fits(Call->total(), Largest->total()))
      Largest = Call;
  }
  std::optional<Spelled> Size =
      Largest
          ? spell(Largest->Bytes, *Largest,
                  momentBefore(*Statement, Read.In, *First.At), Context.Text)
          : std::nullopt;
  if (!Size)
    return std::nullopt;
  Safety Level = Holder.Escaped ? Safety::Unsafe : Safety::Safe;
  // A null pointer may be what keeps the program off this path.
  for (const Path *Each = First.At->Along; Each; Each = Each->Outer)
    if (Read.Target->Kind == ObjectKind::Null &&
        Context.Run.Atoms.lacksAlgebra(Each->Holds))
      Level = Safety::Unsafe;
  for (const EmptyUse &Each : Uses)
    if (Each.Dereference && loadSameAddress(*Each.Read, Read))
      if (auto End = endOf(*Each.Dereference, Context.Run.Atoms);
          End &&
          exceeds(Context.Run.Atoms.atLeast(End->Extreme), Largest->total()))
        Level = Safety::Unsafe;
  std::string Cast = Context.Code.isC(Statement->Where.File) ? "(void **)" : "";
  return Fix{
      Level, "allocate the buffer",
      Context.Text.before(*Statement, {"cudaMalloc(" + Cast + "&" +
                                       Context.Text.of(*Read.Expr).str() +
                                       ", " + Size->Text + ");"})};
}

void check(FlowContext &Context) {
  std::vector<EmptyUse> Uses = usesOfNothing(Context.Run, Context.Code);
  std::set<std::pair<const Object *, Poly>> Reported;
  std::set<const Variable *> Members;
  for (const EmptyUse &First : Uses) {
    const Value &Home = *First.Read->From[1];
    const Variable *Member =
        First.IsNeverSet ? Context.Code.resolve(Home.Expr->Var) : nullptr;
    if (Reported.contains({Home.Target, Home.Number}) ||
        Members.contains(Member))
      continue;
    const Moment *Point = First.Dereference ? First.Dereference : First.At;
    bool IsPartial = First.When != 1;
    std::vector<Poly> Goal;
    if (IsPartial)
      Goal = {First.When,
              Context.Run.Atoms.isAtLeastZero(
                  First.Transfer ? First.Transfer->total() - 1 : 0)};
    std::optional<Witness> Seen = Context.Prover.find(Point, Goal);
    if (!Seen)
      continue;
    Reported.emplace(Home.Target, Home.Number);
    if (Member)
      Members.insert(Member);
    const Node &Name = *First.Read->Expr;
    const Node *Site = siteIn(First.Read->In, *First.At);
    Finding &Found = Context.report(
        Info, Site && encloses(Site, &Name) ? Name : *First.At->Expr,
        Context.Text.quoted(Name) +
            (First.Releases ? " is released" : " is used on the device") +
            (IsPartial ? ", but only one branch allocates it"
                       : ", but is never allocated") +
            Seen->describeValues());
    if (First.Dereference)
      Found.Notes.push_back(
          note(*First.Dereference->Expr, "the kernel dereferences it here"));
    if (IsPartial)
      Found.Declined = "only the author knows what the other branch should do";
    if (First.IsNeverSet)
      Found.Declined = "only the author knows where the pointer should be set";
    if (IsPartial || First.IsNeverSet || blameHelper(First, Context, Found))
      continue;
    Found.Repair = allocate(First, Uses, Context);
    if (!Found.Repair)
      Found.Declined =
          "no copy shows a size that can be allocated before this use";
  }
}

} // namespace

extern const FlowRule UnallocatedPointer{Info, check, Relies::OnAllCode};

} // namespace cudafix
