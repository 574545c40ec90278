#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "memcpy-direction",
    "A copy's kind contradicts its pointers",
    R"(The kind says that a pointer is on the device when it is ordinary host memory, or
the reverse. The copy fails, or works only by the driver's grace.

The rule knows a pointer's side from its allocation, from the vector that holds it,
or from all that a member or a global is ever given. Managed and pinned memory
suit either side, and `cudaMemcpyDefault` is always right.)",
    R"(Safe where the data's flow agrees with the pointers: the kind is corrected.
Unsafe where it suggests that the pointers are the wrong way round: they are
swapped. There is no fix for a kind that another caller of a wrapper needs,
or for a pointer that may be one of several buffers.)",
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

std::string describeEnd(bool IsSource, bool OnDevice) {
  return std::string(IsSource ? "the source" : "the destination") +
         (OnDevice ? " is device memory" : " is host memory");
}

std::string objection(const ApiCall &Call, int64_t Right) {
  if (isKnown(Call.Destination) && isKnown(Call.Source))
    return std::string("the pointers make it ") + KindNames[Right];
  bool OfSource = isKnown(Call.Source);
  return describeEnd(OfSource,
                     Right & (OfSource ? DeviceToHost : HostToDevice));
}

Finding &report(const ApiCall &Call, const std::string &Objection,
                const Witness &Seen, FlowContext &Context) {
  const Node *Kind = sourceOf(Call.Kind)->Expr;
  return Context.report(Info, Kind && Kind->Editable ? *Kind : *Call.Expr,
                        std::string("the kind is ") +
                            KindNames[*Call.Kind->Number.constant()] +
                            ", but " + Objection + Seen.describeValues());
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

/// The side that a pointer to no one buffer is on, and when it is.
struct LikelySide {
  bool OnDevice;
  Poly When = 1;
};

std::optional<LikelySide> likelySide(const Value &Pointer, const Trace &Run) {
  const Object *Buffer = Pointer.Target;
  if (!Buffer || Buffer->Kind != ObjectKind::Unknown || isKnown(&Pointer))
    return std::nullopt;
  const Value *Source = addressTaken(&Pointer);
  for (Source = Source ? Source : &Pointer; Source; Source = passedOn(Source))
    if (const Function *Method =
            Source->is(NodeKind::Call) ? Source->Expr->Callee : nullptr;
        Method && Method->Owner && Method->Owner->Model == Container::Vector &&
        !Method->Owner->CustomAllocator && Buffer->Ty &&
        Buffer->Ty->Kind != TypeKind::Pointer)
      return LikelySide{false};
  std::map<bool, Poly> Sides;
  for (const auto &[When, Option] : Buffer->Alternatives)
    if (std::optional<bool> Side = isOnDevice(Option))
      Sides[*Side] = Run.Atoms.either(Sides[*Side], When);
  if (auto Held = Run.Stored.find(Buffer->Var);
      Held != Run.Stored.end() && Buffer->Alternatives.empty())
    for (const Object *Each : Held->second) {
      if (Each->Memory != Space::Host && Each->Memory != Space::Device)
        return std::nullopt;
      Sides[Each->Memory == Space::Device] = 1;
    }
  if (Sides.size() != 1 || Run.Atoms.lossIn(Sides.begin()->second))
    return std::nullopt;
  return LikelySide{Sides.begin()->first, Sides.begin()->second};
}

/// Judges the kind by an end that may be one of several buffers.
void checkLikelySides(const ApiCall &Call, FlowContext &Context) {
  int64_t Kind = *Call.Kind->Number.constant();
  for (auto [Pointer, Bit] : {std::pair(Call.Destination, HostToDevice),
                              {Call.Source, DeviceToHost}}) {
    std::optional<LikelySide> Side =
        Pointer ? likelySide(*Pointer, Context.Run) : std::nullopt;
    if (!Side || Side->OnDevice == bool(Kind & Bit))
      continue;
    if (std::optional<Witness> Seen = Context.Prover.find(&Call, Side->When)) {
      report(Call, describeEnd(Pointer == Call.Source, Side->OnDevice), *Seen,
             Context)
          .Declined = "the pointer may be one of several buffers";
      return;
    }
  }
}

void check(FlowContext &Context) {
  for (const ApiCall &Call : Context.Run.Calls) {
    std::optional<int64_t> Right = rightKind(Call);
    if (!Right)
      continue;
    if (Call.Kind->Number == *Right) {
      checkLikelySides(Call, Context);
      continue;
    }
    std::optional<Witness> Seen = Context.Prover.find(&Call);
    if (!Seen)
      continue;
    Finding &Found = report(Call, objection(Call, *Right), *Seen, Context);
    for (const Value *Each : {Call.Destination, Call.Source})
      if (isOnDevice(Each) && Each->Target->Made.Expr)
        Found.Notes.push_back(
            note(*Each->Target->Made.Expr,
                 describeEnd(Each == Call.Source, *isOnDevice(Each))));
    const Node *Kind = sourceOf(Call.Kind)->Expr;
    repair(Call, *Right, Kind ? *Kind : *Call.Expr, Context, Found);
  }
}

} // namespace

extern const FlowRule MemcpyDirection{Info, check};

} // namespace cudafix
