#include "FlowRules/Unallocated/Uses.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/Sizes/SizeFaults.h"
#include "FlowRules/Unallocated/NeverSet.h"

namespace cudafix {
namespace {

/// The earliest read on the host that Pointer came through.
const Value *homeOf(const Value *Pointer, const Moment &At) {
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
  bool IsKept =
      IsVariable && Holder->Escaped && Holder->Ty->isScalar() &&
      Holder->Var->Kind != Storage::Global &&
      (Holder->UnseenWritesFrom < At.Order || Holder->Made.Along != At.Along);
  bool IsTable = Holder && Holder->Allocator == Family::Container &&
                 !Holder->Escaped && !Holder->UnseenWritesFrom;
  return IsTable || (IsVariable && !OwnCopy && !KernelLocal && !IsKept)
             ? Home
             : nullptr;
}

/// The read of a member or a global that gave Pointer its unknown value.
const Value *memberRead(const Value *Pointer) {
  return findRead(Pointer, [](const Value &Read) {
    const Node *Named = Read.Expr->child(0);
    return Named->Var &&
           (Named->is(NodeKind::Member) ||
            Named->Var->Kind == Storage::Global) &&
           Named->Var->Where && Named->Ty->Kind == TypeKind::Pointer &&
           !Read.From[0]->Expr;
  });
}

/// An optional argument is null on purpose, and used only under some flag, or
/// as often as the data says.
bool mayBeOptional(const Access &Made, const Symbols &Atoms) {
  if (Made.Address->Target->Kind == ObjectKind::Unset)
    return false;
  for (const Path *Each = Made.Along; Each && Each->In->OnDevice;
       Each = Each->Outer)
    for (const Guard &Holds : Each->Guards)
      if (!Holds.Linear || !Atoms.varies(Holds.Slack) ||
          Atoms.anyLeaf(Holds.Slack, [&](Atom Leaf) {
            return Atoms[Leaf].IsInCommonMemory;
          }))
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
/// use with no test of anything else that might tell them apart.
std::optional<EmptyUse> useAfterOneArm(EmptyUse Found, const Value *Pointer,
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
  auto IsOtherUnknown = [&](Atom Each) {
    return !Atoms.anyLeaf(Arm->Holds, [&](Atom Own) { return Own == Each; });
  };
  for (const Path *Each = Found.At->Along; Each != Arm->Outer;
       Each = Each->Outer)
    if (!Each || (!Each->IsLoop && Each->Parts.empty() &&
                  Atoms.anyLeaf(Each->Holds, IsOtherUnknown)))
      return std::nullopt;
  Found.Read = homeOf(Pointer, *Found.At);
  if (!Found.Read || !Found.Read->From[1]->Target->Var ||
      Found.Read->From[1]->Target->Var->Kind != Storage::Local ||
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
EmptyUse releaseOfNothing(const Release &Freed, const Trace &Run) {
  const Value *Home = homeOf(Freed.Pointer, Freed);
  for (const Launch &Started : Run.Launches)
    if (const Value *Read = argumentFrom(Started, *Home);
        Read && Read->Target == Freed.Pointer->Target &&
        (!Started.Body || Started.Kernel->HidesDeviceCode))
      return {&Started, Read};
  return {.At = &Freed, .Read = Home, .Releases = true};
}

class UseFinder {
public:
  UseFinder(const Trace &Run, const Program &Code) : Run(Run), Code(Code) {}

  void add(EmptyUse Found, const Value *Pointer) {
    if (Pointer->Target->isNowhere())
      Found.Read = homeOf(Pointer, *Found.At);
    else if (auto Partial = useAfterOneArm(Found, Pointer, Run.Atoms))
      Found = *Partial;
    else if (const Value *Member = memberNeverSet(Pointer, *Found.At)) {
      Found.Read = Member;
      Found.IsNeverSet = true;
    }
    if (Found.Read && !isEnrolled(Found.Read->From[1]->Target->Var) &&
        !(Found.Dereference && mayBeOptional(*Found.Dereference, Run.Atoms)))
      Uses.push_back(Found);
  }

  std::vector<EmptyUse> Uses;

private:
  /// Whether a constructor or a function is given the global's address before
  /// main starts.
  bool isEnrolled(const Variable *Holder) const {
    return Holder && Holder->Kind == Storage::Global &&
           llvm::any_of(Code.globals(), [&](const Variable *Each) {
             return anyNode(Each->Initial, [&](const Node &Call) {
               return Call.Callee && anyNode(&Call, [&](const Node &Part) {
                        return Part.Var && Code.resolve(Part.Var) == Holder;
                      });
             });
           });
  }

  /// The read of a member or a global that the program releases and never sets.
  /// A test before the use may be what keeps the program from it.
  const Value *memberNeverSet(const Value *Pointer, const Moment &At) {
    if (Pointer->Target->Kind != ObjectKind::Unknown)
      return nullptr;
    const Value *Read = memberRead(Pointer);
    if (!Read || Read->In->OnDevice)
      return nullptr;
    for (const Path *Each = At.Along; Each; Each = Each->Outer)
      if (!Each->IsLoop && Each->Parts.empty() &&
          Each->In->isWithin(Read->In) &&
          !Run.Atoms.anyLeaf(
              Each->Holds, [&](Atom Leaf) { return Run.Atoms[Leaf].IsStatus; }))
        return nullptr;
    const Node &Member = *Read->Expr->child(0);
    auto [Known, IsNew] = NeverSet.try_emplace(Code.resolve(Member.Var));
    if (IsNew)
      Known->second = !Run.Stored.contains(Known->first) &&
                      isReleasedButNeverSet(Member, Code);
    return Known->second ? Read : nullptr;
  }

  const Trace &Run;
  const Program &Code;
  llvm::DenseMap<const Variable *, bool> NeverSet;
};

} // namespace

const Value *argumentFrom(const Launch &Started, const Value &Read) {
  for (const Value *Each : Started.Arguments)
    if (const Value *Home = homeOf(Each, Started);
        Home && loadSameAddress(*Home, Read))
      return Home;
  return nullptr;
}

std::vector<EmptyUse> usesOfNothing(const Trace &Run, const Program &Code) {
  UseFinder Finder(Run, Code);
  for (const Access &Each : Run.Accesses)
    if (Each.In->Grid)
      Finder.add({.At = Each.In->Grid, .Dereference = &Each}, Each.Address);
  for (const ApiCall &Call : Run.Calls)
    for (const Value *Each : pointersOf(Call))
      if (Each->Target && isDeviceSide(Call, Each))
        Finder.add({.At = &Call, .Transfer = &Call}, Each);
  for (const LibraryUse &Each : Run.LibraryUses)
    if (Each.Needs)
      Finder.add({.At = &Each}, Each.Pointer);
  // To release null is harmless.
  for (const Release &Each : Run.Releases)
    if (Each.Allocator == Family::Device && !Each.In->OnDevice &&
        Each.Pointer->Target->Kind == ObjectKind::Unset &&
        homeOf(Each.Pointer, Each))
      Finder.Uses.push_back(releaseOfNothing(Each, Run));
  llvm::stable_sort(Finder.Uses, [](const EmptyUse &A, const EmptyUse &B) {
    return std::pair(A.At->Order, A.Dereference ? A.Dereference->Order : 0) <
           std::pair(B.At->Order, B.Dereference ? B.Dereference->Order : 0);
  });
  return std::move(Finder.Uses);
}

} // namespace cudafix
