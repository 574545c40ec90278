#include "Analysis/Waits.h"
#include "Analysis/Order.h"

namespace cudafix {
namespace {

const Object *createdStream(const Value *Stream) {
  return Stream && Stream->Target &&
                 Stream->Target->Allocator == Family::Stream &&
                 Stream->Target->isAllocated()
             ? Stream->Target
             : nullptr;
}

} // namespace

Waits::Waits(const Trace &Run) : Run(Run) {
  for (const ApiCall &Call : Run.Calls) {
    if (Call.Entry->waits())
      All.push_back({&Call, createdStream(Call.Stream)});
    UsesDefaultStream |=
        Call.Stream ? !createdStream(Call.Stream)
                    : Call.Entry->isCuda() && Call.Entry->Does == Effect::Fill;
  }
  for (const Launch &Each : Run.Launches)
    UsesDefaultStream |= !createdStream(Each.Stream);
  for (const Moment &Call : Run.HiddenCalls)
    All.push_back({&Call});
  // A volatile read is how the host polls a flag that the kernel sets.
  for (const Access &Each : Run.Accesses)
    if (Each.Ty->Volatile && !Each.Writes && !Each.In->OnDevice)
      All.push_back({&Each});
  llvm::sort(All, [](const Wait &A, const Wait &B) {
    return A.At->Order < B.At->Order;
  });
}

bool Waits::any(const Launch &Started, unsigned After, unsigned Before,
                llvm::function_ref<bool(const Moment &)> Use) const {
  auto Each = llvm::partition_point(
      All, [&](const Wait &Known) { return Known.At->Order <= After; });
  for (; Each != All.end() && Each->At->Order < Before; ++Each)
    if ((UsesDefaultStream || !Each->Stream ||
         Each->Stream == Started.Stream->Target) &&
        Use(*Each->At))
      return true;
  return false;
}

bool Waits::follows(const Launch &Started, const Access &Later) const {
  if (!mayFollow(Started, Later) ||
      any(Started, Started.Order, Later.Order, [&](const Moment &At) {
        return mayFollow(Started, At) && mayFollow(At, Later);
      }))
    return false;
  // The way out of a loop may lead through the start of its next pass.
  return llvm::none_of(
      loopsAround(Started, Later.Along), [&](const Path *Loop) {
        return any(Started, Loop->Began, Started.Order, [&](const Moment &At) {
          return Loop->MayBreak ||
                 encloses(Loop->Origin->child(0), siteIn(Loop->In, At));
        });
      });
}

bool Waits::comesNextPass(const Launch &Started, const Access &Earlier) const {
  const Path *Loop = commonPath(Started.Along, Earlier.Along);
  auto Unconditional = [&](const Path *Each) {
    while (Each != Loop && Each->IsLoop)
      Each = Each->Outer;
    return Each == Loop;
  };
  return Loop && Loop->IsLoop && !Loop->MayBreak && Loop->Passes != Poly(1) &&
         Unconditional(Started.Along) && Unconditional(Earlier.Along) &&
         Earlier.Address->Target->Made.Order <= Loop->Began &&
         !Run.Atoms.anyLeaf(Earlier.Address->Number,
                            [&](Atom Each) {
                              return llvm::is_contained(Loop->Counters, Each) ||
                                     (Run.Atoms[Each].Varies &&
                                      !Run.Atoms.isRanged(Each));
                            }) &&
         !any(Started, Loop->Began, Earlier.Order,
              [](const Moment &) { return true; }) &&
         !any(Started, Started.Order, Loop->Ended + 1,
              [](const Moment &) { return true; });
}

std::vector<const Access *>
Waits::unwaited(const Launch &Started,
                llvm::ArrayRef<const Access *> Accesses) const {
  std::vector<const Path *> Loops = loopsAround(Started);
  unsigned First = Loops.empty() ? Started.Order : Loops.back()->Began,
           Last = UINT_MAX;
  // Nothing past a wait that every path makes needs a look.
  any(Started, Started.Order, UINT_MAX, [&](const Moment &At) {
    Last = isWithin(Started.Along, At.Along) ? At.Order : Last;
    return Last != UINT_MAX;
  });
  std::vector<const Access *> Found;
  for (const auto *Each = llvm::partition_point(
           Accesses, [&](const Access *Known) { return Known->Order < First; });
       Each != Accesses.end() && (*Each)->Order < Last; ++Each)
    if ((*Each)->Order < Started.Order ? comesNextPass(Started, **Each)
                                       : follows(Started, **Each))
      Found.push_back(*Each);
  return Found;
}

} // namespace cudafix
