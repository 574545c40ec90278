#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "memcpy-address-of",
    "A copy is given the address of a pointer, a vector or a symbol",
    R"(`&p` is the address of the pointer itself, and `&v` that of a vector's header, so
the copy reads or overwrites the stack. This often follows a move of an array to
the heap, since `&array` was harmless. The symbol functions take the symbol, and
fail on its address.

`&p` is a fault when the copy is larger than a pointer, or is counted in the
elements that `p` points at. Copying a pointer's own value, as a deep copy does,
is left alone, and so is `&array`. Casts and wrappers are seen through.)",
    R"(Safe: the `&` is dropped, or becomes `.data()` or `.get()`. Unsafe where the
size is also that of the pointer, or stays inside what holds it. There is no fix
inside a macro's body.)",
    "int *in = new int[n];\n"
    "cudaMemcpy(d_in, &in, n * sizeof(int), cudaMemcpyHostToDevice);\n",
    "int *in = new int[n];\n"
    "cudaMemcpy(d_in, in, n * sizeof(int), cudaMemcpyHostToDevice);\n"};

const Type &structOf(const Node &Member) {
  const Type &Whole = *Member.child(0)->Ty;
  return Whole.Kind == TypeKind::Pointer ? *Whole.Element : Whole;
}

/// Whether a larger member of a union starts where this one does.
bool sharesItsPlace(const Node &Handle) {
  if (!Handle.is(NodeKind::Member) || !Handle.Var)
    return false;
  return llvm::any_of(structOf(Handle).Fields, [&](const Variable *Other) {
    return Other->Offset == Handle.Var->Offset &&
           Other->Ty->Size > Handle.Ty->Size;
  });
}

/// Whether the copy runs from a member past others to its struct's very end.
bool takesRestOfStruct(const ApiCall &Call, const Value &Taken) {
  const Node &Handle = *Taken.Expr->child(0);
  if (!Handle.is(NodeKind::Member) || !Handle.Var)
    return false;
  int64_t Rest = structOf(Handle).Size - Handle.Var->Offset;
  return Rest > Handle.Ty->Size && Call.total() == Rest;
}

/// Whether the size is read from a variable that also sizes an allocation.
bool isSizeOfBuffer(const Value &Size, const Trace &Run) {
  const Variable *Holder = Size.Expr ? variableRead(Size.Expr) : nullptr;
  return Holder && llvm::any_of(Run.Calls, [&](const ApiCall &Other) {
           return Other.Allocated && Other.Bytes && Other.Bytes->Expr &&
                  variableRead(Other.Bytes->Expr) == Holder;
         });
}

bool meansTheContents(const ApiCall &Call, const Value &Taken,
                      const Trace &Run) {
  const Node &Handle = *Taken.Expr->child(0);
  if (sharesItsPlace(Handle) || takesRestOfStruct(Call, Taken))
    return false;
  bool CountsElements = false;
  for (const Value *Factor : factorsOf(Call.Bytes)) {
    if (!Factor->is(NodeKind::SizeOf))
      continue;
    const Type &Measured = *Factor->Expr->Subject;
    CountsElements |= Measured.Name == Handle.Ty->Element->Name;
    if (Measured.Name == Handle.Ty->Name)
      return false;
  }
  // A 64-bit integer may be the slot that the pointer's own value goes into,
  // unless the kind puts this end on the device.
  int64_t Kind = Call.Kind ? Call.Kind->Number.constant().value_or(0) : 0;
  bool IsSource = Call.Source && sourceOf(Call.Source) == &Taken;
  if (!(Kind & (IsSource ? DeviceToHost : HostToDevice)) &&
      Handle.Ty->Kind == TypeKind::Pointer &&
      Handle.Ty->Element->Kind == TypeKind::Integer &&
      Call.total() == Handle.Ty->Size &&
      Call.total() == Handle.Ty->Element->Size)
    return false;
  // The kind expects the device's memory here, and the pointer leads there.
  if (const Object *Holder = Taken.Target;
      (Kind & (IsSource ? DeviceToHost : HostToDevice)) &&
      Kind <= DeviceToDevice && Holder && Holder->Memory == Space::Host &&
      Call.total() != Handle.Ty->Size && Handle.is(NodeKind::Name))
    return true;
  bool HoldsPointers = Handle.Ty->Element->Kind == TypeKind::Pointer;
  if (Handle.Ty->Model != Container::None || (CountsElements && !HoldsPointers))
    return true;

  // A pointer in a table or a struct may be the first of several things.
  const Object *Whole = Taken.Target;
  bool Alone = Handle.is(NodeKind::Name);
  if (Whole && Whole->Size &&
      exceeds(Call.total() + Taken.Number, *Whole->Size))
    return Alone || Handle.is(NodeKind::Member) || !HoldsPointers;
  return Alone && !Call.total().constant() &&
         (isSizeOfBuffer(*Call.Bytes, Run) ||
          Call.total().terms().back().Factor > 1 ||
          llvm::any_of(pointersOf(Call), [&](const Value *Other) {
            return Other->Target && Other->Target->Size == Call.total();
          }));
}

/// Whether a test has made sure that the data fits in the handle itself.
bool isStoredInline(const ApiCall &Call, const Type &Handle,
                    WitnessFinder &Prover) {
  Symbols &Atoms = Prover.Run.Atoms;
  Poly Excess = Call.total() - Handle.Size - 1;
  return Atoms.rangeOf(Excess).High >= 0 &&
         Prover.refutes(Call, Atoms.isAtLeastZero(Excess));
}

std::string contentsOf(const Node &Handle, const Rewriter &Text) {
  if (Handle.Ty->Model == Container::None)
    return Text.of(Handle).str();
  std::string Method =
      Handle.Ty->Model == Container::SmartPointer ? "get()" : "data()";
  std::string Call = Handle.is(NodeKind::Deref)
                         ? Text.postfix(*Handle.child(0)) + "->" + Method
                         : Text.postfix(Handle) + "." + Method;
  if (Handle.Ty->Model == Container::DeviceVector)
    return "thrust::raw_pointer_cast(" + Call + ")";
  return Call;
}

/// Reports the use of an address that the same function rightly allocated into.
bool blameAllocator(const ApiCall &Call, const Value *Pointer,
                    const Witness &Seen, FlowContext &Context) {
  const Value *Read = uncast(Pointer);
  if (!argumentFor(Read) ||
      llvm::none_of(Context.Run.Calls, [&](const ApiCall &Other) {
        return Other.Result && Other.In == Call.In &&
               sourceOf(Other.Result) == sourceOf(Pointer);
      }))
    return false;
  const Node &Slot = *Read->Expr;
  Finding &Found =
      Context.report(Info, Slot,
                     Context.Text.quoted(Slot) +
                         " is the address of the new pointer, not of the data" +
                         Seen.describeValues());
  if (Slot.Editable && Slot.Ty->Element->Kind == TypeKind::Pointer)
    Found.Repair = Fix{Safety::Safe,
                       "pass the data",
                       {replace(Slot, "*" + Context.Text.postfix(Slot))}};
  else
    Found.Declined = "the pointer cannot be read back here";
  return true;
}

void checkPointer(const ApiCall &Call, const Value *Pointer,
                  FlowContext &Context) {
  const Value *Taken = addressOfHandle(Pointer);
  std::optional<Witness> Seen =
      Taken && meansTheContents(Call, *Taken, Context.Run) &&
              !isStoredInline(Call, *Taken->Expr->child(0)->Ty, Context.Prover)
          ? Context.Prover.find(&Call, {}, Call.total())
          : std::nullopt;
  if (!Seen || blameAllocator(Call, Pointer, *Seen, Context))
    return;
  const Node &Handle = *Taken->Expr->child(0);
  Finding &Found = Context.report(
      Info, *Taken->Expr,
      "this is the address of " + Context.Text.quoted(Handle) +
          " itself, not of the data that it holds" + Seen->describeValues());
  Found.Notes.push_back(note(Call.Bytes->Expr ? *Call.Bytes->Expr : *Call.Expr,
                             "the size is that of the data"));
  // An address kept in a variable may have other, rightful uses, and a copy of
  // just the handle's size may be meant.
  const Value *Direct = Pointer;
  while (const Value *Passed = argumentFor(Direct))
    Direct = Passed;
  // So may one that stays inside the struct or the table that holds the handle.
  const Object *Whole = Taken->Target;
  bool StaysInside = Whole && Whole->Size &&
                     exceeds(*Whole->Size, Handle.Ty->Size) &&
                     fits(Taken->Number + Call.total(), *Whole->Size);
  if (Taken->Expr->Editable && Handle.Editable)
    Found.Repair =
        Fix{uncast(Direct) == Taken && Call.total() != Handle.Ty->Size &&
                    !StaysInside
                ? Safety::Safe
                : Safety::Unsafe,
            "pass the data",
            {replace(*Taken->Expr, contentsOf(Handle, Context.Text))}};
  else
    Found.Declined = "the '&' is in a macro's body";
}

/// The symbol functions take a reference, which binds to a temporary pointer
/// as readily as to the symbol.
void checkSymbol(const ApiCall &Call, const Value *Symbol,
                 FlowContext &Context) {
  if (!uncast(Symbol)->is(NodeKind::Temporary))
    return;
  const Value *Pointer = uncast(Symbol)->From[1];
  const Object *Target = Pointer->Target;
  const Node *Named =
      withoutCasts(Pointer->Expr ? Pointer->Expr : Symbol->Expr);
  if (!Target || Target->Kind != ObjectKind::Variable ||
      Target->Memory == Space::Host)
    return;
  std::optional<Witness> Seen = Context.Prover.find(&Call);
  if (!Seen)
    return;
  if (Named->is(NodeKind::AddressOf))
    Named = Named->child(0);
  if (Named->is(NodeKind::Subscript) && Pointer->Number == 0)
    Named = withoutCasts(Named->child(0));
  Finding &Found =
      Context.report(Info, *Symbol->Expr,
                     "this call takes the symbol '" + Target->Var->Name.str() +
                         "' itself, not its address" + Seen->describeValues());
  if (Symbol->Expr->Editable && Named->Editable && Named->is(NodeKind::Name))
    Found.Repair = Fix{Safety::Safe,
                       "pass the symbol",
                       {replace(*Symbol->Expr, Context.Text.of(*Named).str())}};
  else
    Found.Declined = "a part of a symbol needs the call's offset argument";
}

void check(FlowContext &Context) {
  for (const ApiCall &Call : Context.Run.Calls) {
    if (!Call.Bytes || Call.Entry->Does == Effect::FileTransfer)
      continue;
    for (const Value *Pointer : pointersOf(Call))
      checkPointer(Call, Pointer, Context);
    if (Call.Entry->Roles.contains(static_cast<char>(Role::DestinationSymbol)))
      checkSymbol(Call, Call.Destination, Context);
    if (Call.Entry->Roles.contains(static_cast<char>(Role::SourceSymbol)))
      checkSymbol(Call, Call.Source, Context);
  }
}

} // namespace

extern const FlowRule MemcpyAddressOf{Info, check};

} // namespace cudafix
