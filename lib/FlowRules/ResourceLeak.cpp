#include "Analysis/DeviceState.h"
#include "Analysis/Leaks.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/ReleaseFinder.h"
#include "Core/Text.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Spelling.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "leak",
    "CUDA memory, a stream or an event is lost",
    R"(A function returns, a loop goes on, or a pointer is overwritten, and nothing is
left that could release the resource. The finding stands at the allocation.

What `main` still holds when it ends is no fault. Nor is what is kept in a
static, a container or the caller's object, or given to code that is not seen.
CUDA calls are taken to succeed, so a return that only reports a failed call is
left alone. So is plain host memory.)",
    R"(Safe: a release is added before each return that loses it, or at the end of its
scope. Unsafe where other calls of the function keep it, where an object holds it
too, where the wait in `cudaFree` may not end, and in a destructor.)",
    "cudaMalloc(&keys, bytes);\nif (!found(keys)) return "
    "-1;\ncudaFree(keys);\n",
    "cudaMalloc(&keys, bytes);\nif (!found(keys)) {\n  cudaFree(keys);\n"
    "  return -1;\n}\ncudaFree(keys);\n"};

/// The first local pointer of the function that gets the resource.
const Object *localHolder(const LostResource &Lost) {
  for (const StoredPointer *Each : Lost.Resource->Holders)
    if (const Object *Holder = Each->Holder;
        Holder->Made.In == Lost.In && Holder->Var && Holder->Ty->isScalar() &&
        Holder->Var->Kind == Storage::Local && !Holder->Ty->Reference)
      return Holder;
  return nullptr;
}

bool holdsAt(const Object &Holder, const Object &Resource, const Moment &At) {
  const Value *Held = valueAt(Holder, At);
  return Held && Held->Target == &Resource && Held->Number == 0 &&
         (!Held->MaybeNull ||
          (Held->NonNullWhen && Resource.Allocator < Family::Stream));
}

bool jumpsOut(const Node *Statement) {
  return anyNode(Statement, [&](const Node &Part) {
    return Part.is(NodeKind::Goto) || breaksOut(Part, *Statement);
  });
}

/// The last statement of the block at whose end the resource can be released.
const Node *endOfScope(const LostResource &Lost, const Object &Holder) {
  const Node *Scope = Holder.Made.Expr->Parent->Parent;
  const Node *Site = siteIn(Lost.In, Lost.Resource->Made);
  if (Lost.Loop && Holder.Made.Order < Lost.Loop->Began) {
    const Node *Loop = Lost.Loop->Origin;
    if (anyNode(Scope, [&](const Node &Part) {
          return Part.is(NodeKind::Name) && Part.Var == Holder.Var &&
                 (!encloses(Loop->child(2), &Part) ||
                  Part.Where.End < Site->Where.Begin);
        }))
      return nullptr;
    Scope = Loop->child(2);
  }
  const Node *Making = Scope ? Site : nullptr;
  while (Making && Making->Parent != Scope)
    Making = Making->Parent;
  if (!Making || !Scope->is(NodeKind::Block) ||
      !isWithin(momentBefore(*Making, Lost.In, Lost.Resource->Made).Along,
                Lost.Resource->Made.Along) ||
      llvm::any_of(Holder.History,
                   [&](const Assignment &Each) {
                     return Each.Expr &&
                            Each.Order > Lost.Resource->Made.Order &&
                            (!Each.Held || Each.Held->Target != Lost.Resource);
                   }) ||
      llvm::any_of(Scope->Children, [&](const Node *Each) {
        return Each->Where.Begin > Making->Where.Begin && jumpsOut(Each);
      }))
    return nullptr;
  const Node *Last = Scope->Children.back();
  return Last->is(NodeKind::Return) ? nullptr : Last;
}

bool isUsedBy(const Node &Statement, const LostResource &Lost) {
  return llvm::any_of(Lost.Resource->Holders, [&](const StoredPointer *Each) {
    return Each->Holder->Made.In == Lost.In && Each->Holder->Var &&
           mentions(&Statement, Each->Holder->Var);
  });
}

/// Adds the release before or after Edge, in the builds that make the resource.
/// Where Edge belongs to other builds, it goes below an earlier statement.
bool placeRelease(const Node &Edge, bool After, const LostResource &Lost,
                  const Object &Holder, const std::string &Line,
                  const Rewriter &Text, Fix &Repair) {
  const Node *Making = siteIn(Lost.In, Lost.Resource->Made);
  const std::vector<std::string> Needed = Text.conditionsAround(*Making);
  std::vector<std::string> AtEdge = Text.conditionsAround(Edge);
  if (!After && llvm::all_of(Needed, [&](const std::string &Each) {
        return llvm::is_contained(AtEdge, Each);
      })) {
    llvm::append_range(Repair.Edits, Text.before(Edge, {Line}));
    return true;
  }
  if (!Edge.Parent->is(NodeKind::Block))
    return false;
  for (const Node *Each : llvm::reverse(Edge.Parent->Children)) {
    if (Each->Where.Begin >= Edge.Where.Begin && !After)
      continue;
    if (statementOf(Each) == Each && Text.conditionsAround(*Each) == Needed) {
      if (Each->Where.End < Making->Where.End ||
          containsIdentifier(
              Text.of({Edge.Where.File, Each->Where.End,
                       std::max(Each->Where.End, Edge.Where.End)}),
              Holder.Var->Name))
        return false;
      llvm::append_range(Repair.Edits, Text.after(*Each, {Line}));
      return true;
    }
    if (isUsedBy(*Each, Lost))
      return false;
  }
  return false;
}

std::string releaseOf(const ApiCall &Made, llvm::StringRef Name) {
  Family Allocator = Made.Entry->Allocator;
  std::string Function = releaserOf(Allocator).str();
  if (!Made.Entry->Name.starts_with("cuda"))
    Function = Allocator >= Family::Stream ? "cu" + Function.substr(4)
                                           : "cuMem" + Function.substr(4);
  return Function + "(" + Name.str() + ");";
}

bool isProved(const LostResource &Lost, FlowContext &Context) {
  const Object &Resource = *Lost.Resource;
  const Trace &Run = Context.Run;
  bool Waits = Resource.Allocator < Family::Stream;
  bool HasUnseenCallers =
      Lost.In->Caller && !Context.Code.main() && !Lost.In->Callee->Key.empty();
  return !HasUnseenCallers && !missingAddressOf(*Resource.Call) &&
         !Resource.Call->Entry->isAsync() &&
         llvm::all_of(Resource.Holders,
                      [](const StoredPointer *Each) {
                        const Object &Holder = *Each->Holder;
                        return !Holder.Ty || Holder.Ty->isScalar() ||
                               Holder.Memory == Space::Thread;
                      }) &&
         !(Waits && (waitMayDeadlock(Run) || openCapture(Resource.Made, Run)));
}

/// The continue statements between the allocation and its one release.
std::vector<const Node *> skipsOfRelease(const LostResource &Lost,
                                         const Object &Holder) {
  const Object &Resource = *Lost.Resource;
  const Node *Allocation = statementOf(siteIn(Lost.In, Resource.Made));
  const Node *Body = Allocation ? Allocation->Parent : nullptr;
  if (!Body || Resource.Releases.size() != 1 ||
      !holdsAt(Holder, Resource, *Resource.Releases[0]))
    return {};
  const Node *Making = statementIn(*Body, siteIn(Lost.In, Resource.Made)),
             *Ending =
                 statementIn(*Body, siteIn(Lost.In, *Resource.Releases[0]));
  std::vector<const Node *> Skips;
  forEachNode(Making && Ending ? Body : nullptr, [&](const Node &Part) {
    const Node *Loop = &Part;
    while (Part.is(NodeKind::Continue) && !Loop->is(NodeKind::Loop))
      Loop = Loop->Parent;
    if (Loop == Lost.Loop->Origin && statementOf(&Part) == &Part &&
        Making->Where.End <= Part.Where.Begin &&
        Part.Where.End <= Ending->Where.Begin)
      Skips.push_back(&Part);
  });
  return Skips;
}

/// Unsafe, as another constructor may leave the member unset.
std::optional<Fix> releaseInDestructor(const Object &Resource,
                                       FlowContext &Context) {
  const Value *Slot = addressTaken(Resource.Call->Result);
  const Type *Owner = Slot ? Slot->In->Callee->Owner : nullptr;
  if (!Owner || !Owner->Destructor || !Slot->is(NodeKind::Member) ||
      !Slot->Expr->Var || !Slot->Expr->child(0)->is(NodeKind::This))
    return std::nullopt;
  const Node *Body = Context.Code.resolve(Owner->Destructor)->Body;
  const Node *Last = Body && !Body->Children.empty()
                         ? statementIn(*Body, Body->Children.back())
                         : nullptr;
  if (!Last || anyNode(Body, [&](const Node &Part) {
        return Part.Var && Part.Var->Name == Slot->Expr->Var->Name;
      }))
    return std::nullopt;
  return Fix{Safety::Unsafe, "release it in the destructor",
             Context.Text.after(
                 *Last, {releaseOf(*Resource.Call, Slot->Expr->Var->Name)})};
}

std::optional<Fix> release(const LostResource &Lost, FlowContext &Context) {
  const Object &Resource = *Lost.Resource;
  const Object *Holder = localHolder(Lost);
  if (Lost.Replaced || (Lost.IsSometimesKept && (!Holder || !Lost.Loop)))
    return std::nullopt;
  if (!Holder)
    return releaseInDestructor(Resource, Context);
  std::string Line = releaseOf(*Resource.Call, Holder->Var->Name);
  Fix Repair{isProved(Lost, Context) ? Safety::Safe : Safety::Unsafe,
             "release it on each path"};
  auto Add = [&](const Node &Edge, bool After) {
    return placeRelease(Edge, After, Lost, *Holder, Line, Context.Text, Repair);
  };
  if (Lost.IsSometimesKept) {
    for (const Node *Skip : skipsOfRelease(Lost, *Holder))
      if (!Add(*Skip, false))
        return std::nullopt;
    return Repair.Edits.empty() ? std::nullopt : std::optional(Repair);
  }
  bool AtEnd = Lost.Loop;
  for (const Moment *Each : Lost.Returns) {
    if (!Each->Expr || !isVisible(*Holder, *Each)) {
      AtEnd = true;
      continue;
    }
    // A check macro may hold the return, and then no statement can go before
    // it.
    if (statementOf(Each->Expr) != Each->Expr || isUsedBy(*Each->Expr, Lost) ||
        !holdsAt(*Holder, Resource, *Each) || !Add(*Each->Expr, false))
      return std::nullopt;
  }
  if (AtEnd) {
    const Node *Last = endOfScope(Lost, *Holder);
    if (!Last || !Add(*Last, true))
      return std::nullopt;
  }
  llvm::sort(Repair.Edits);
  Repair.Edits.erase(llvm::unique(Repair.Edits), Repair.Edits.end());
  return Repair;
}

void check(FlowContext &Context) {
  std::vector<LostResource> Leaks =
      findLeaks(Context.Code.main(), Context.Prover);
  if (Leaks.empty())
    return;
  // The allocations of each place that are not lost.
  llvm::DenseMap<const Node *, int> Kept;
  for (const ApiCall &Each : Context.Run.Calls)
    ++Kept[Each.Expr];
  for (const LostResource &Lost : Leaks)
    --Kept[Lost.Resource->Made.Expr];

  for (const LostResource &Lost : Leaks) {
    if (Context.Explained.contains(Lost.Resource))
      continue;
    const Node &Made = *Lost.Resource->Made.Expr;
    Finding &Found = Context.report(
        Info, Made,
        "this " + nounFor(Lost.Resource->Allocator).str() + " is lost " +
            (Lost.Replaced ? "when its pointer is overwritten"
             : Lost.Loop
                 ? "on each pass of the loop"
                 : "when '" + Lost.In->Callee->Name.str() + "' returns") +
            Lost.Seen.describeValues());
    if (Lost.Replaced)
      Found.Notes.push_back(
          note(*Lost.Replaced->Expr, "it is overwritten here"));
    if (Lost.Loop)
      Found.Notes.push_back(note(*Lost.Loop->Origin, "the loop is here"));
    for (const Moment *Each : Lost.Returns)
      if (Each->Expr)
        Found.Notes.push_back(
            note(*Each->Expr, "it is not released before this"));
    Found.Repair = release(Lost, Context);
    if (!Found.Repair)
      Found.Declined = "no place for the release is evident";
    else if (Kept[&Made])
      Found.Repair->Level = Safety::Unsafe;
    // Unlike memory, a stream or an event cannot be found again from a number.
    if (Lost.Resource->Allocator < Family::Stream)
      Context.requireSight(Found, Relies::OnAllCode);
  }
}

} // namespace

extern const FlowRule ResourceLeak{Info, check};

} // namespace cudafix
