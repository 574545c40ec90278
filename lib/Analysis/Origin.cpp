#include "Analysis/Origin.h"
#include "Analysis/Order.h"
#include "Analysis/Trace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudafix {
namespace {

/// A value's history can be as long as the program.
constexpr size_t MaxAncestors = 256;

bool isMinimumOrMaximum(const Value *Given) {
  return Given->is(NodeKind::Call) && Given->From[1] && !Given->Target;
}

} // namespace

const Value *passedOn(const Value *Given) {
  if (!Given->Expr || isMinimumOrMaximum(Given))
    return nullptr;
  switch (Given->Expr->Kind) {
  case NodeKind::Cast:
  case NodeKind::Load:
  case NodeKind::Call:
  case NodeKind::This:
    return Given->From[0];
  case NodeKind::Conditional:
    return Given->From[1] ? nullptr : Given->From[0];
  default:
    return nullptr;
  }
}

const Value *sourceOf(const Value *Given) {
  while (const Value *Earlier = passedOn(Given))
    Given = Earlier;
  return Given;
}

const Value *uncast(const Value *Given) {
  while (Given->is(NodeKind::Cast))
    Given = Given->From[0];
  return Given;
}

const Value *argumentFor(const Value *Given) {
  const Value *Read = uncast(Given);
  if (!Read->is(NodeKind::Load) || !Read->Expr->child(0)->is(NodeKind::Name))
    return nullptr;
  const Value *Passed = Read->From[0];
  return Passed->Expr && llvm::is_contained(Read->In->Arguments, Passed)
             ? Passed
             : nullptr;
}

const Type *elementOf(const Value *Typed) {
  const Type *Ty = Typed->Expr->Ty;
  if (Ty->Kind == TypeKind::Pointer && !Typed->Expr->IsAddress)
    Ty = Ty->Element;
  while (Ty->Kind == TypeKind::Array || Ty->Model == Container::FixedArray)
    Ty = Ty->Element;
  return Ty;
}

const Value *typedPointer(const Value *Pointer) {
  for (; Pointer; Pointer = passedOn(Pointer)) {
    Pointer = uncast(Pointer);
    const Node *Expr = Pointer->Expr;
    if (Expr && (Expr->IsAddress || Expr->Ty->Kind == TypeKind::Pointer) &&
        elementOf(Pointer)->Size)
      return Pointer;
  }
  return nullptr;
}

const Value *addressTaken(const Value *Pointer) {
  const Value *Source = sourceOf(Pointer);
  return Source->is(NodeKind::AddressOf) && Source->From[0]->Expr
             ? Source->From[0]
             : nullptr;
}

const Value *addressOfHandle(const Value *Pointer) {
  const Value *Source = sourceOf(Pointer);
  if (!Source->is(NodeKind::AddressOf))
    return nullptr;
  const Type *Ty = Source->Expr->child(0)->Ty;
  bool IsHandle =
      Ty->Kind == TypeKind::Pointer ||
      (Ty->Model != Container::None && Ty->Model != Container::FixedArray);
  return IsHandle ? Source : nullptr;
}

const Value *missingAddressOf(const ApiCall &Call) {
  const Value *Given = Call.Result;
  while (Given && argumentFor(Given) &&
         uncast(Given)->Expr->Ty->Element->Kind == TypeKind::Pointer)
    Given = argumentFor(Given);
  const Value *Read = Given ? uncast(Given) : nullptr;
  if (!Read || Read == Given || !Read->is(NodeKind::Load) ||
      Read->Expr->Ty->Kind != TypeKind::Pointer || Read->Expr->IsAddress)
    return nullptr;
  // What is too small to hold a pointer cannot be meant to receive one.
  const Type *Held = Read->Expr->Ty->Element;
  // A struct may be given for its first member, which a union has several of.
  while (!Held->Fields.empty() &&
         (Held->Fields.size() == 1 || Held->Fields[1]->Offset))
    Held = Held->Fields[0]->Ty;
  bool NoRoom =
      Held->Kind == TypeKind::Float || Held->Name == "bool" ||
      (Held->Kind == TypeKind::Integer && (Held->Size == 2 || Held->Size == 4));
  bool PointsNowhere = Read->Target && Read->Target->isNowhere();
  bool PointsAtVariable =
      Read->Target && Read->Target->Kind == ObjectKind::Variable;
  return PointsNowhere || (NoRoom && !PointsAtVariable) ? Read : nullptr;
}

const Value *findRead(const Value *Pointer,
                      llvm::function_ref<bool(const Value &)> Wanted) {
  for (; Pointer; Pointer = Pointer->From[0])
    if (Pointer->is(NodeKind::Load) && Pointer->From[1] && Wanted(*Pointer))
      return Pointer;
  return nullptr;
}

std::optional<Poly> slotOf(const Value &Pointer, const Moment &At) {
  const Moment &Made = Pointer.Target->Made;
  if (!Pointer.Target->isAllocated() || !Made.Along || !Made.Along->Repeats)
    return 0;
  const Value *Entry = findRead(&Pointer, [](const Value &Read) {
    const Value &Address = *Read.From[1];
    const Object *Table = Address.Target;
    return Table &&
           (Address.is(NodeKind::Subscript) || !Address.Number.constant() ||
            Table->isAllocated() ||
            (Table->Ty && !Table->Ty->isScalar() && Table->Ty->Element));
  });
  if (Entry)
    return Entry->From[1]->Number;
  return loopsAround(Made, At.Along).empty() ? std::optional<Poly>(0)
                                             : std::nullopt;
}

std::vector<const Value *> factorsOf(const Value *Size) {
  std::vector<const Value *> Factors, Pending{Size};
  while (!Pending.empty() && Factors.size() < MaxAncestors) {
    const Value *Source = sourceOf(Pending.back());
    Pending.pop_back();
    if (Source->Expr && Source->Expr->Op == Operator::Multiply)
      Pending.insert(Pending.end(), {Source->From[1], Source->From[0]});
    else
      Factors.push_back(Source);
  }
  return Factors;
}

bool derivesFrom(const Value *Given,
                 llvm::function_ref<bool(const Value &)> Test) {
  llvm::SmallPtrSet<const Value *, 16> Seen;
  std::vector<const Value *> Pending{Given};
  while (!Pending.empty() && Seen.size() < MaxAncestors) {
    const Value *Next = Pending.back();
    Pending.pop_back();
    if (!Next || !Seen.insert(Next).second)
      continue;
    if (Test(*Next))
      return true;
    // A load's second operand is the address, which gave it nothing.
    Pending.insert(Pending.end(), Next->From.begin(),
                   Next->From.begin() + (Next->is(NodeKind::Load) ? 1 : 2));
  }
  return false;
}

} // namespace cudafix
