#include "Analysis/Order.h"
#include "FlowRules/FlowRule.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "delete-mismatch",
    "Memory is released by a function that did not allocate it",
    R"(`new`, `new[]`, `malloc`, `cudaMalloc` and `cudaMallocHost` each have their own
release. Another one skips destructors, fails, or corrupts the heap.

The rule follows a pointer through aliases, members and calls, on the host and
on the device. Where no caller is seen, a member or a global is judged by all
that is ever stored in it.)",
    R"(Safe: the release becomes the matching one. There is no fix where the same
release also gets memory that it suits, where the pointer has lost its type, or
between the host and the device's heap.)",
    "float *h = new float[n];\ndelete h;\n",
    "float *h = new float[n];\ndelete[] h;\n"};

std::string allocatorOf(const Object &Buffer) {
  if (Buffer.Call)
    return Buffer.Call->Entry->Name.str();
  return Buffer.Allocator == Family::NewArray ? "new[]" : "new";
}

/// The allocation that is released, or one that stands for all that it may be.
const Object *allocationOf(const Release &Freed, const Trace &Run) {
  const Object *Buffer = Freed.Pointer->Target;
  if (Freed.Pointer->Number != 0 || Freed.Allocator == Family::Container)
    return nullptr;
  if (!Buffer->Alternatives.empty() && Buffer->Allocator != Family::None)
    Buffer = Buffer->Alternatives[0].Pointer->Target;
  if (auto Held = Run.Stored.find(Buffer->Var);
      Buffer->Kind == ObjectKind::Unknown && Held != Run.Stored.end()) {
    // Graphics memory that is mapped there at other times suits no release.
    auto Owned = llvm::make_filter_range(Held->second, [](const Object *Each) {
      return Each->isAllocated() || Each->Memory != Space::Device;
    });
    if (Owned.empty())
      return nullptr;
    Buffer = *Owned.begin();
    if (llvm::any_of(Owned, [&](const Object *Other) {
          return Other->Allocator != Buffer->Allocator;
        }))
      return nullptr;
  }
  return Buffer->isAllocated() && Buffer->Allocator != Family::Container &&
                 Buffer->Allocator != Family::None
             ? Buffer
             : nullptr;
}

bool crossesSides(const Release &Freed, const Object &Buffer) {
  return Freed.Pointer->Target == &Buffer &&
         Freed.In->OnDevice != Buffer.Made.In->OnDevice;
}

bool matches(const Release &Freed, const Object &Buffer) {
  // On the device, cudaMalloc and cudaFree are malloc and free.
  auto Same = [&](Family Each) {
    return Freed.In->OnDevice && Each == Family::Device ? Family::Malloc : Each;
  };
  return Same(Freed.Allocator) == Same(Buffer.Allocator) &&
         !crossesSides(Freed, Buffer);
}

/// Whether a test that is not understood picks among several releases.
bool isChosenAtRunTime(const Release &Freed, const Object &Buffer,
                       WitnessFinder &Prover) {
  // The function that made the buffer need not ask CUDA what kind it is.
  auto CleansUpAfterFailure = [&](const Release &Other) {
    return Other.In == Buffer.Made.In &&
           Prover.refutes(Other,
                          Prover.successes(Prover.conditionsAt(Other, {})));
  };
  return llvm::any_of(
      Freed.Pointer->Target->Releases, [&](const Release *Other) {
        return Other->Allocator != Freed.Allocator &&
               Other->Along != Freed.Along && matches(*Other, Buffer) &&
               !mayFollow(*Other, Freed) && !mayFollow(Freed, *Other) &&
               !CleansUpAfterFailure(*Other) && !CleansUpAfterFailure(Freed);
      });
}

std::optional<Edit> matchingRelease(const Release &Freed, const Object &Buffer,
                                    const Rewriter &Text) {
  const Node &Old = *Freed.Expr;
  bool WasCall = Old.is(NodeKind::Call);
  const Node &Pointer = *Old.child(WasCall ? 1 : 0);
  if (!Old.Editable || !Pointer.Editable ||
      (WasCall && Old.Children.size() > 2) ||
      Pointer.Ty->Kind != TypeKind::Pointer)
    return std::nullopt;
  std::string Name = releaserOf(Buffer.Allocator).str();
  bool HasStatus = Buffer.Allocator >= Family::Device;
  const Node *Whole = HasStatus || !WasCall ? &Old : Text.wholeStatement(Old);
  if (!Whole)
    return std::nullopt;
  if (Buffer.Allocator >= Family::Malloc)
    return replace(*Whole, Name + "(" + Text.of(Pointer).str() + ")");

  const Node &Typed = WasCall ? *withoutCasts(&Pointer) : Pointer;
  if (!Typed.Editable || Typed.Ty->Kind != TypeKind::Pointer ||
      (WasCall && Typed.Ty->Element->Name != Buffer.Ty->Name))
    return std::nullopt;
  return replace(*Whole, Name + " " + Text.factor(Typed));
}

void check(FlowContext &Context) {
  llvm::DenseSet<const Node *> MatchingReleases;
  for (const Release &Freed : Context.Run.Releases)
    if (const Object *Buffer = allocationOf(Freed, Context.Run);
        Buffer && matches(Freed, *Buffer))
      MatchingReleases.insert(Freed.Expr);

  for (const Release &Freed : Context.Run.Releases) {
    const Object *Buffer = allocationOf(Freed, Context.Run);
    if (!Buffer || matches(Freed, *Buffer) ||
        isChosenAtRunTime(Freed, *Buffer, Context.Prover))
      continue;
    // More may then be stored in the member than the run saw.
    if (const Object &Given = *Freed.Pointer->Target;
        &Given != Buffer && Context.isAddressKept(Given.Var))
      continue;
    // A buffer that only stands for the one released may come from another run.
    std::optional<Witness> Seen = Context.Prover.find(
        {&Freed, Buffer == Freed.Pointer->Target ? &Buffer->Made : &Freed});
    if (!Seen)
      continue;
    bool Crosses = crossesSides(Freed, *Buffer);
    llvm::StringRef Releaser =
        Freed.Expr->Callee && Freed.Allocator == Family::Malloc
            ? Freed.Expr->Callee->Name
            : releaserOf(Freed.Allocator);
    Finding &Found =
        Context.report(Info, *Freed.Expr,
                       "memory from '" + allocatorOf(*Buffer) + "'" +
                           (!Crosses             ? ""
                            : Freed.In->OnDevice ? " on the host"
                                                 : " on the device") +
                           " is released with '" + Releaser.str() + "'" +
                           Seen->describeValues());
    Found.Notes.push_back(note(*Buffer->Made.Expr, "it is allocated here"));
    std::optional<Edit> Change = matchingRelease(Freed, *Buffer, Context.Text);
    if (Crosses)
      Found.Declined = "only the side that allocated it can release it";
    else if (MatchingReleases.contains(Freed.Expr))
      Found.Declined = "this release also gets memory that it suits";
    else if (!Change)
      Found.Declined = "the matching release cannot be written in its place";
    else
      Found.Repair = Fix{Safety::Safe,
                         "use '" + releaserOf(Buffer->Allocator).str() + "'",
                         {*Change}};
  }
}

} // namespace

extern const FlowRule DeleteMismatch{Info, check};

} // namespace cudafix
