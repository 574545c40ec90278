#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Signature.h"
#include "FlowRules/Spelling.h"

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
the use. Otherwise a pointer that some path allocates, that unseen code may have
set, or that the kernel tests before use is left alone.)",
    R"(Safe where a copy shows the size: the allocation is added before the first use.
Unsafe where a helper must take the pointer by reference, as that changes its
signature. There is no fix where nothing shows the size.)",
    "int *d_out;\nfill<<<1, n>>>(d_out);\n"
    "cudaMemcpy(out, d_out, n * sizeof(int), cudaMemcpyDeviceToHost);\n",
    "int *d_out;\ncudaMalloc(&d_out, n * sizeof(int));\nfill<<<1, "
    "n>>>(d_out);\n"
    "cudaMemcpy(out, d_out, n * sizeof(int), cudaMemcpyDeviceToHost);\n"};

/// A use on the device side of a pointer that points nowhere.
struct Use {
  /// The launch or the call.
  const Moment *At;
  /// The read of the variable or member that should hold the buffer.
  const Value *Read;
  const ApiCall *Transfer = nullptr;
  const Access *Dereference = nullptr;
  bool Releases = false;
  /// When it points nowhere, if one arm of an `if` allocates it.
  Poly When = 1;
};

/// The earliest read on the host that Pointer came through.
const Value *homeOf(const Value *Pointer) {
  const Value *Home = nullptr;
  findRead(Pointer, [&](const Value &Read) {
    if (Read.Expr->Ty->Kind == TypeKind::Pointer)
      Home = &Read;
    return false;
  });
  const Object *Holder = Home ? Home->From[1]->Target : nullptr;
  bool IsVariable = Holder && Holder->Kind == ObjectKind::Variable &&
                    Holder->Memory != Space::Shared &&
                    Holder->Memory != Space::Device;
  bool OwnCopy = IsVariable && Holder->Var->Kind == Storage::Parameter &&
                 Holder->Ty->isScalar();
  bool KernelLocal = IsVariable && Holder->Memory == Space::Thread &&
                     Holder->Var->Kind != Storage::Parameter;
  // Code that has kept a local's address may set it at any time.
  bool IsKept = IsVariable && Holder->Escaped && Holder->Ty->isScalar() &&
                Holder->Var->Kind != Storage::Global;
  return IsVariable && !OwnCopy && !KernelLocal && !IsKept ? Home : nullptr;
}

/// An optional argument is null on purpose, and used only under some flag.
bool mayBeOptional(const Access &Made, const Symbols &Atoms) {
  if (Made.Address->Target->Kind == ObjectKind::Unset)
    return false;
  for (const Path *Each = Made.Along; Each && Each->In->OnDevice;
       Each = Each->Outer)
    for (const Guard &Holds : Each->Guards)
      if (!Holds.Linear || !Atoms.varies(Holds.Slack))
        return true;
  return false;
}

bool isDeviceSide(const ApiCall &Call, const Value *Pointer) {
  if (!Call.Entry->isCuda() || !Call.Bytes || Call.total() == 0)
    return false;
  if (Call.Entry->Does == Effect::Fill)
    return true;
  int64_t Kind = Call.Kind ? Call.Kind->Number.constant().value_or(0) : 0;
  return Kind & (Pointer == Call.Source ? DeviceToHost : HostToDevice);
}

/// One arm of an if-else allocates, the other forgets to, and both lead to the
/// use with no further test that might tell them apart.
std::optional<Use> useAfterOneArm(Use Found, const Value *Pointer,
                                  const Symbols &Atoms) {
  const Object *Buffer = Pointer->Target;
  const Path *Arm = Buffer && Buffer->Call ? Buffer->Made.Along : nullptr;
  const Node *If = Arm ? Arm->Origin : nullptr;
  while (If && !If->is(NodeKind::If) && !If->is(NodeKind::Block))
    If = If->Parent;
  if (!If || !If->is(NodeKind::If) || !If->child(2) ||
      If->child(2)->is(NodeKind::If) ||
      (If->Parent && If->Parent->is(NodeKind::If)) ||
      isWithin(Found.At->Along, Arm))
    return std::nullopt;
  for (const Path *Each = Found.At->Along; Each != Arm->Outer;
       Each = Each->Outer)
    if (!Each || (!Each->IsLoop && Each->Parts.empty()))
      return std::nullopt;
  Found.Read = homeOf(Pointer);
  if (!Found.Read || Found.Read->From[1]->Target->Var->Kind != Storage::Local ||
      (!Found.Read->UnsetWhen && !Found.Read->NonNullWhen))
    return std::nullopt;
  Found.When = Found.Read->UnsetWhen ? Found.Read->UnsetWhen->Number
                                     : 1 - Found.Read->NonNullWhen->Number;
  bool IsDoubtful =
      Found.When != 1 - Arm->Holds || Atoms.anyLeaf(Found.When, [&](Atom Each) {
        return Atoms[Each].IsStatus || Atoms.isRanged(Each);
      });
  return IsDoubtful ? std::nullopt : std::optional(Found);
}

/// The launch that was given what a release gets, or else the release.
Use releaseOfNothing(const Release &Freed, const Trace &Run) {
  const Value *Home = homeOf(Freed.Pointer);
  for (const Launch &Started : Run.Launches)
    for (const Value *Each : Started.Arguments)
      if (const Value *Read = Home && Each->Target == Freed.Pointer->Target
                                  ? homeOf(Each)
                                  : nullptr;
          Read && loadSameAddress(*Read, *Home) &&
          (!Started.Body || Started.Kernel->HidesDeviceCode))
        return {&Started, Read};
  return {.At = &Freed, .Read = Home, .Releases = true};
}

std::vector<Use> usesOfNothing(const Trace &Run) {
  std::vector<Use> Uses;
  for (const Access &Each : Run.Accesses)
    if (Each.In->Grid && Each.Address->Target->isAllocated())
      if (auto Found = useAfterOneArm({Each.In->Grid, nullptr, nullptr, &Each},
                                      Each.Address, Run.Atoms);
          Found && !mayBeOptional(Each, Run.Atoms))
        Uses.push_back(*Found);
  for (const Access &Each : Run.Accesses)
    if (Each.In->Grid && Each.Address->Target->isNowhere() &&
        !mayBeOptional(Each, Run.Atoms))
      Uses.push_back({Each.In->Grid, homeOf(Each.Address), nullptr, &Each});
  for (const ApiCall &Call : Run.Calls)
    for (const Value *Each : pointersOf(Call)) {
      if (!Each->Target || !isDeviceSide(Call, Each))
        continue;
      if (Each->Target->isNowhere())
        Uses.push_back({&Call, homeOf(Each), &Call});
      else if (auto Found =
                   useAfterOneArm({&Call, nullptr, &Call}, Each, Run.Atoms))
        Uses.push_back(*Found);
    }
  for (const LibraryUse &Each : Run.LibraryUses)
    if (Each.Needs && Each.Pointer->Target->isNowhere())
      Uses.push_back({&Each, homeOf(Each.Pointer)});
  // To release null is harmless.
  for (const Release &Each : Run.Releases)
    if (Each.Allocator == Family::Device && !Each.In->OnDevice &&
        Each.Pointer->Target->Kind == ObjectKind::Unset)
      Uses.push_back(releaseOfNothing(Each, Run));
  llvm::erase_if(Uses, [](const Use &Each) { return !Each.Read; });
  llvm::sort(Uses, [](const Use &A, const Use &B) {
    return std::pair(A.At->Order, A.Dereference ? A.Dereference->Order : 0) <
           std::pair(B.At->Order, B.Dereference ? B.Dereference->Order : 0);
  });
  return Uses;
}

/// Explains, and repairs, an allocation into a by-value copy of the pointer.
bool blameHelper(const Use &First, FlowContext &Context, Finding &Found) {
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

std::optional<Fix> allocate(const Use &First, llvm::ArrayRef<Use> Uses,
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
               llvm::any_of(
                   Started.Arguments,
                   [&](const Value *Each) {
                     const Value *Home = homeOf(Each);
                     return Home && loadSameAddress(*Home, Read);
                   });
      });
  if (!Statement || !Read.Expr->Editable || Read.In->OnDevice || GivenEarlier ||
      AllocatedLater || Context.Run.Atoms.varies(Read.From[1]->Number))
    return std::nullopt;

  const ApiCall *Largest = nullptr;
  for (const Use &Each : Uses) {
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
  Safety Level = Safety::Safe;
  // A null pointer may be what keeps the program off this path.
  for (const Path *Each = First.At->Along; Each; Each = Each->Outer)
    if (Read.Target->Kind == ObjectKind::Null &&
        Context.Run.Atoms.lacksAlgebra(Each->Holds))
      Level = Safety::Unsafe;
  for (const Use &Each : Uses)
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
  std::vector<Use> Uses = usesOfNothing(Context.Run);
  std::set<std::pair<const Object *, Poly>> Reported;
  for (const Use &First : Uses) {
    const Value &Home = *First.Read->From[1];
    if (Reported.contains({Home.Target, Home.Number}))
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
    if (IsPartial || blameHelper(First, Context, Found))
      continue;
    Found.Repair = allocate(First, Uses, Context);
    if (!Found.Repair)
      Found.Declined =
          "no copy shows a size that can be allocated before this use";
  }
}

} // namespace

extern const FlowRule UnallocatedPointer{Info, check};

} // namespace cudafix
