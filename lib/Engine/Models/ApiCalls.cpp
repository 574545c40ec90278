// What the functions of the API table do to memory.
#include "Analysis/Origin.h"
#include "Cuda/CallKinds.h"
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

/// Up to this size a copy is followed cell by cell, for the pointers in it.
constexpr int64_t LargestFollowedCopy = 1024;

const Type *recordOf(const Node &Argument) {
  return Argument.Ty->Kind == TypeKind::Pointer ? Argument.Ty->Element
                                                : Argument.Ty;
}

} // namespace

const Value *Interpreter::member(const Value *Address, const Type *Record,
                                 llvm::ArrayRef<llvm::StringRef> Names) {
  for (llvm::StringRef Name : Names) {
    auto Found = llvm::find_if(Record->Fields, [&](const Variable *Each) {
      return Each->Name == Name;
    });
    if (Found == Record->Fields.end())
      return nullptr;
    Record = (*Found)->Ty;
    Address = field(Address, (*Found)->Offset, Record->Size);
  }
  return Record->isScalar() ? Store.read(*Address, Record) : Address;
}

void Interpreter::assignRoles(ApiCall &Call) {
  for (auto [Letter, Given, Written] :
       llvm::zip(Call.Entry->Roles, Call.Arguments,
                 llvm::drop_begin(Call.Expr->Children))) {
    auto Member = [&, Given = Given, Written = Written](auto... Names) {
      return member(Given, recordOf(*Written), {Names...});
    };
    switch (static_cast<Role>(Letter)) {
    case Role::Result:
      Call.Result = Given;
      break;
    case Role::Destination:
      Call.Destination = Written->Ty->isScalar() ? Given : Member("ptr");
      break;
    case Role::DestinationSymbol:
      Call.Destination = Given;
      break;
    case Role::Source:
    case Role::SourceSymbol:
      Call.Source = Given;
      break;
    case Role::Buffer:
      Call.Buffer = Given;
      break;
    case Role::Bytes:
      Call.Bytes = Given;
      break;
    case Role::Count:
      Call.Count = Given;
      break;
    case Role::Height:
      Call.Height = Given;
      break;
    case Role::DestinationPitch:
      Call.DestinationPitch = Given;
      break;
    case Role::SourcePitch:
      Call.SourcePitch = Given;
      break;
    case Role::Offset:
      Call.Offset = Given;
      break;
    case Role::Kind:
      Call.Kind = Given;
      break;
    case Role::Stream:
      Call.Stream = Given;
      break;
    case Role::Event:
      Call.Event = Given;
      break;
    case Role::Array:
      Call.Array = Given;
      break;
    case Role::Replaced:
      expose(Given, true, 0);
      release(*Call.Expr, Given, Call.Entry->Allocator);
      break;
    case Role::Extent:
      Call.Bytes = Member("width");
      Call.Height = Member("height");
      Call.Depth = Member("depth");
      break;
    case Role::Parameters: {
      const Value *To = Member("dstArray"), *From = Member("srcArray");
      Call.Destination = Member("dstPtr", "ptr");
      Call.Source = Member("srcPtr", "ptr");
      if (To && From && decide(*To) == false && decide(*From) == false) {
        Call.DestinationPitch = Member("dstPtr", "pitch");
        Call.SourcePitch = Member("srcPtr", "pitch");
        Call.Bytes = Member("extent", "width");
        Call.Height = Member("extent", "height");
        Call.Depth = Member("extent", "depth");
        Call.Kind = Member("kind");
      }
      break;
    }
    case Role::ResultPitch:
    case Role::Other:
      break;
    }
  }
}

const Value *Interpreter::apiAllocate(ApiCall &Call) {
  const Node &Expr = *Call.Expr;
  Poly Pitch = Call.Height ? Atoms.fresh({.Range = {1, INT64_MAX}}) : 0;
  Object *Fresh = Call.Allocated =
      allocate(Expr, Call.Entry->Allocator, Call.Entry->Memory, Call.Bytes,
               Call.Height  ? Pitch * Call.Height->Number *
                                  (Call.Depth ? Call.Depth->Number : 1)
               : Call.Bytes ? Call.total()
                            : 0);
  if (!Call.Bytes)
    Fresh->Size.reset();
  // The overload that takes a pool may give memory of either side.
  if (Call.Entry->Name == "cudaMallocAsync" && Call.Arguments.size() > 3)
    Fresh->Memory = Space::Unknown;
  Fresh->Pitch = Pitch.atom();
  Fresh->Call = &Call;
  if (Call.Count ||
      Call.Entry->Roles.contains(static_cast<char>(Role::Replaced)))
    Store.forget({.Target = Fresh});
  const Value *Pointer =
      Store.keep({.Target = Fresh, .Expr = &Expr, .In = Active->Call});
  if (!Call.Result)
    return Pointer;

  // A missing & is reported once, not again at every use of the pointer.
  const Value *Mistaken = missingAddressOf(Call);
  store(Expr, Mistaken ? Mistaken->From[1] : Call.Result, &PointerType,
        Pointer);
  // As if the pointer were read back, where its address is taken.
  const Value *Slot = addressTaken(Call.Result);
  if (const Value *Entry = sourceOf(Call.Result);
      !Slot && Entry->is(NodeKind::Binary) && Entry->Expr->Ty->Element) {
    Node &Named = Run.Reads.emplace_back(Node{.Kind = NodeKind::Deref,
                                              .IsAddress = true,
                                              .Where = Entry->Expr->Where,
                                              .Ty = Entry->Expr->Ty->Element,
                                              .Children = {Entry->Expr}});
    Value Address = *Entry;
    Address.Expr = &Named;
    Slot = Store.keep(Address);
  }
  if (Slot && Slot->Expr->Ty->Kind == TypeKind::Pointer &&
      Slot->Expr->Ty->Element->Size)
    Call.Typed = Store.keep({.Target = Fresh,
                             .Expr = &readOf(*Slot->Expr),
                             .In = Slot->In,
                             .From = {Pointer, Slot}});
  size_t PitchAt = Call.Entry->Roles.find(static_cast<char>(Role::ResultPitch));
  if (PitchAt != llvm::StringRef::npos) {
    store(Expr, Call.Arguments[PitchAt], &LengthType, Store.keep({Pitch}));
  } else if (Call.Height) {
    // A cudaPitchedPtr: the pointer, its pitch, and the extent.
    Store.forget(*field(Call.Result, 8, 24));
    Store.write(field(Call.Result, 8, 8), &LengthType, Store.keep({Pitch}));
  }
  return Call.Status = status(Expr);
}

void Interpreter::apiCopy(const ApiCall &Call) {
  const Value *To = Call.Destination, *From = Call.Source;
  if (From)
    Store.escapeContents(*From);
  if (!To || !To->Target)
    return;
  std::optional<int64_t> Size =
      Call.Bytes && !Call.Height ? Call.total().constant() : std::nullopt;
  if (Call.Offset && Call.Offset->Number != 0)
    Size.reset();
  std::vector<Cell> Copied;
  if (From && From->Target && Size && *Size <= LargestFollowedCopy &&
      !From->Target->isAliased())
    Copied = Store.cells(*From->Target);
  else if (From && From->Target)
    noteExposure(*From->Target);
  for (const Alternative &Each : To->Target->Alternatives)
    Store.allowUnseenWrites(*Each.Pointer);

  // A copy that overruns a pointer is reported; the pointer is still followed.
  if (addressOfHandle(To) && Size != PointerType.Size)
    return Store.escapeContents(*To);
  if (Size >= 0)
    Store.forgetBytes(*To, *Size, {isRepeated()});
  else
    Store.forget({.Target = To->Target}, {isRepeated()});
  noteAssignment(*To->Target, Call.Expr, nullptr);
  // A structure that is cleared and then filled in has no other values.
  if (Size >= 0 && Call.Entry->Name == "memset" &&
      Call.Arguments[1]->Number == 0 && To->Number.constant() &&
      To->Target->Alternatives.empty())
    Store.zero(*To->Target, rangeOf(*To, *Size));
  for (const Cell &Each : Copied)
    if (auto At = (Each.Address->Number - From->Number).constant();
        At >= 0 && *At + Each.Ty->Size <= *Size)
      Store.write(field(To, *At, Each.Ty->Size), Each.Ty, Each.Held);
}

const Value *Interpreter::apiCall(const Node &Expr, const Api &Entry,
                                  Values Arguments) {
  if (Arguments.size() < Entry.Roles.size())
    return nullptr;
  ApiCall &Call = Run.Calls.emplace_back();
  static_cast<Moment &>(Call) = now(&Expr);
  Call.Entry = &Entry;
  Call.Arguments = Arguments;
  assignRoles(Call);
  if (Entry.Unit != 1)
    Call.Count = Store.keep({Entry.Unit});

  switch (Entry.Does) {
  case Effect::Allocate:
    return apiAllocate(Call);
  case Effect::Release:
    release(Expr, Call.Buffer, Entry.Allocator);
    break;
  case Effect::Register:
    if (Object *Target = Call.Buffer->Target;
        Target && Target->Memory == Space::Host)
      Target->Memory = Space::Pinned;
    break;
  case Effect::Wait:
    for (const Function *Each : StreamCallbacks)
      forgetGlobals(Each, Atoms.lose(&Expr, "a host function may run here"));
    break;
  default:
    apiCopy(Call);
  }
  // memset and memcpy hand back their destination.
  if (!Entry.isCuda() && Call.Destination)
    return relabel(Expr, Call.Destination);
  return Entry.isCuda() && !isPoll(Entry.Name) ? status(Expr)
                                               : unknown(Expr, {isRepeated()});
}

} // namespace cudafix
