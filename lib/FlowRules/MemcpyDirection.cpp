#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "memcpy-direction",
    "A copy's kind contradicts its pointers",
    R"(The kind says that a pointer is on the device when it is ordinary host memory, or
the reverse. The copy fails, or works only by the driver's grace.

The rule knows a pointer's side from its allocation. Managed and pinned memory
suit either side, and `cudaMemcpyDefault` is always right.)",
    R"(Safe where the data's flow agrees with the pointers: the kind is corrected.
Unsafe where it suggests that the pointers are the wrong way round: they are
swapped. There is no fix for a kind that another caller of a wrapper needs.)",
    "square<<<1, n>>>(d);\ncudaMemcpy(out, d, bytes, "
    "cudaMemcpyHostToDevice);\n",
    "square<<<1, n>>>(d);\ncudaMemcpy(out, d, bytes, "
    "cudaMemcpyDeviceToHost);\n"};

constexpr const char *KindNames[] = {
    "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice"};

/// Whether the pointer can only be on the device, or only on the host.
std::optional<bool> isOnDevice(const Value *Pointer) {
  if (!Pointer || !Pointer->Target || addressOfHandle(Pointer) ||
      Pointer->Target->Kind == ObjectKind::Temporary)
    return std::nullopt;
  Space Memory = Pointer->Target->Memory;
  if (Memory != Space::Host && Memory != Space::Device)
    return std::nullopt;
  return Memory == Space::Device;
}

/// The kind that the pointers call for, keeping the given one where they allow.
std::optional<int64_t> rightKind(const ApiCall &Call) {
  std::optional<int64_t> Kind =
      Call.Kind ? Call.Kind->Number.constant() : std::nullopt;
  if (!Kind || *Kind < HostToHost || *Kind > DeviceToDevice || !Call.Kind->Expr)
    return std::nullopt;
  // The end that has no pointer is a CUDA array.
  bool To = !Call.Destination ||
            isOnDevice(Call.Destination).value_or(*Kind & HostToDevice);
  bool From =
      !Call.Source || isOnDevice(Call.Source).value_or(*Kind & DeviceToHost);
  // Pinned memory passes for either side, but a new kind should call it host.
  if (((To ? HostToDevice : 0) | (From ? DeviceToHost : 0)) != *Kind)
    for (auto [End, Pointer] :
         {std::pair(&To, Call.Destination), {&From, Call.Source}})
      *End &= !Pointer || !Pointer->Target ||
              Pointer->Target->Memory != Space::Pinned;
  return (To ? HostToDevice : 0) | (From ? DeviceToHost : 0);
}

bool isKnown(const Value *Pointer) {
  return !Pointer ||
         (Pointer->Target && Pointer->Target->Memory != Space::Unknown);
}

std::string objection(const ApiCall &Call, int64_t Right) {
  if (isKnown(Call.Destination) && isKnown(Call.Source))
    return std::string("the pointers make it ") + KindNames[Right];
  bool OfSource = isKnown(Call.Source);
  return std::string(OfSource ? "the source is " : "the destination is ") +
         (Right & (OfSource ? DeviceToHost : HostToDevice) ? "device"
                                                           : "host") +
         " memory";
}

bool wasWritten(const Object &Buffer, const ApiCall &Call, bool ByKernel) {
  return llvm::any_of(Buffer.Accesses,
                      [&](const Access *Each) {
                        return Each->Writes && Each->Order < Call.Order &&
                               (!ByKernel || Each->In->OnDevice);
                      }) ||
         (Buffer.Exposed && *Buffer.Exposed < Call.Order) ||
         (!ByKernel && llvm::any_of(Buffer.Calls, [&](const ApiCall *Each) {
           return Each->Order < Call.Order && Each->Destination &&
                  Each->Destination->Target == &Buffer;
         }));
}

/// A download of what nothing wrote, or an upload over a kernel's results.
bool looksSwapped(const ApiCall &Call, int64_t Right) {
  if (Call.Kind->Number != HostToDevice + DeviceToHost - Right || Call.Offset ||
      Call.Array)
    return false;
  return Right == DeviceToHost
             ? !wasWritten(*Call.Source->Target, Call, false)
             : Right == HostToDevice &&
                   wasWritten(*Call.Destination->Target, Call, true);
}

void repair(const ApiCall &Call, int64_t Right, const Node &Kind,
            FlowContext &Context, Finding &Found) {
  bool RightElsewhere =
      llvm::any_of(Context.Run.Calls, [&](const ApiCall &Other) {
        std::optional<int64_t> Needed = rightKind(Other);
        return Needed && sourceOf(Other.Kind)->Expr == &Kind && Needed != Right;
      });
  const Node *To = Call.Array ? nullptr : Call.Destination->Expr,
             *From = Call.Array ? nullptr : Call.Source->Expr;
  if (RightElsewhere || !Kind.Editable || !Kind.is(NodeKind::Constant)) {
    Found.Declined = "this kind is shared with copies that go the other way";
  } else if (!isKnown(Call.Destination) || !isKnown(Call.Source)) {
    Found.Declined = "where the other pointer lives is not known";
  } else if (!looksSwapped(Call, Right)) {
    Found.Repair = Fix{
        Safety::Safe, "correct the kind", {replace(Kind, KindNames[Right])}};
  } else if (To && From && To->Editable && From->Editable && !Call.Height) {
    Found.Repair = Fix{Safety::Unsafe,
                       "swap the pointers",
                       {replace(*To, Context.Text.of(*From).str()),
                        replace(*From, Context.Text.of(*To).str())}};
  } else {
    Found.Declined = "either the kind or the order of the pointers is wrong";
  }
}

void check(FlowContext &Context) {
  for (const ApiCall &Call : Context.Run.Calls) {
    std::optional<int64_t> Right = rightKind(Call);
    if (!Right || Call.Kind->Number == *Right)
      continue;
    std::optional<Witness> Seen = Context.Prover.find(&Call);
    if (!Seen)
      continue;
    const Node *Kind = sourceOf(Call.Kind)->Expr;
    bool Written = Kind && Kind->Editable;
    Finding &Found = Context.report(
        Info, Written ? *Kind : *Call.Expr,
        std::string("the kind is ") + KindNames[*Call.Kind->Number.constant()] +
            ", but " + objection(Call, *Right) + Seen->describeValues());
    for (const Value *Each : {Call.Destination, Call.Source})
      if (isOnDevice(Each) && Each->Target->Made.Expr)
        Found.Notes.push_back(note(
            *Each->Target->Made.Expr,
            std::string(Each == Call.Source ? "the source"
                                            : "the destination") +
                (*isOnDevice(Each) ? " is device memory" : " is host memory")));
    repair(Call, *Right, Kind ? *Kind : *Call.Expr, Context, Found);
  }
}

} // namespace

extern const FlowRule MemcpyDirection{Info, check};

} // namespace cudafix
