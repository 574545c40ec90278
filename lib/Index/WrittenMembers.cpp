#include "Index/WrittenMembers.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

/// Whether Outer stands for the same bytes as its operand.
bool keepsAddress(const Node &Outer, const Node &Operand) {
  if (Outer.is(NodeKind::Deref) || Outer.is(NodeKind::AddressOf))
    return true;
  if (!Outer.is(NodeKind::Cast) || Outer.IsAddress != Operand.IsAddress)
    return false;
  return Outer.IsAddress
             ? Outer.Ty->Name == Operand.Ty->Name
             : Outer.Ty->Element && Operand.Ty->Element &&
                   Outer.Ty->Element->Name == Operand.Ty->Element->Name;
}

bool isOnlyTested(const Node &Pointer) {
  const Node &User = *Pointer.Parent;
  return !Pointer.IsAddress &&
         (User.is(Operator::Equal) || User.is(Operator::NotEqual) ||
          User.Op == Operator::Not ||
          (User.is(NodeKind::If) && User.child(0) == &Pointer) ||
          (User.is(NodeKind::Cast) && User.Ty->Name == "bool"));
}

} // namespace

bool isOnlyRead(const Node &Place) {
  const Node *Use = &Place;
  while (Use->Parent && Use->Parent->child(0) == Use &&
         (Use->Parent->is(NodeKind::Member) ||
          Use->Parent->is(NodeKind::Subscript) ||
          Use->Parent->is(NodeKind::Cast)))
    Use = Use->Parent;
  return Use->Parent && Use->Parent->is(NodeKind::Load);
}

WrittenMembers writtenThrough(const Node &Pointer, WritesOfCall OfCall) {
  const Node *Use = &Pointer;
  int64_t Offset = 0, Size = 0;
  for (; Use->Parent; Use = Use->Parent) {
    const Node &Outer = *Use->Parent;
    if (Outer.is(NodeKind::Member)) {
      Offset += Outer.Number;
      // A pointer to a base may be cast back to the whole.
      Size = Outer.Var ? Outer.Ty->Size : 0;
    } else if (!keepsAddress(Outer, *Use)) {
      break;
    }
  }
  const Node *User = Use->Parent;
  if (!User)
    return std::nullopt;
  std::set<WrittenMember> Written;
  if (isOnlyRead(*Use) || isOnlyTested(*Use))
    return Written;
  if (User->is(NodeKind::Call) && User->child(0) != Use)
    if (WrittenMembers Inner = OfCall(*User, llvm::find(User->Children, Use) -
                                                 User->Children.begin() - 1)) {
      for (const WrittenMember &Each : *Inner)
        Written.insert({Offset + Each.Offset, Each.Size, Each.Escapes});
      return Written;
    }
  if (!Size)
    return std::nullopt;
  bool IsAssigned = (User->is(NodeKind::Assign) || User->is(NodeKind::Step)) &&
                    User->child(0) == Use &&
                    (!User->IsAddress || !User->Parent ||
                     User->Parent->Kind >= NodeKind::Block) &&
                    !(User->Parent && (User->Parent->is(NodeKind::Declare) ||
                                       User->Parent->is(NodeKind::Return)));
  Written.insert({Offset, Size, !IsAssigned});
  return Written;
}

std::vector<WrittenMembers> writtenThroughArguments(const Function &Defined,
                                                    WritesOfCall OfCall) {
  size_t First = Defined.Owner != nullptr;
  std::vector<WrittenMembers> All(First + Defined.Parameters.size());
  if (Defined.HidesDeviceCode || Defined.HidesHostCode)
    return All;
  // In a lambda, `this` is not the object that is called.
  if (Defined.Owner && Defined.Name != "operator()")
    All[0].emplace();
  for (auto [Index, Parameter] : llvm::enumerate(Defined.Parameters))
    if (Parameter->Ty->Kind == TypeKind::Pointer)
      All[First + Index].emplace();

  auto Add = [&](WrittenMembers &Into, const Node *Pointer) {
    WrittenMembers More =
        Into && Pointer ? writtenThrough(*Pointer, OfCall) : std::nullopt;
    if (More)
      Into->merge(*More);
    else
      Into.reset();
  };
  forEachNode(Defined.Body, [&](const Node &Part) {
    if (First && Part.is(NodeKind::This))
      Add(All[0], &Part);
    if (First && Part.is(NodeKind::Capture) && !Part.Var)
      All[0].reset();
    if (!Part.Var || Part.Var->Kind != Storage::Parameter)
      return;
    if (auto Found = llvm::find(Defined.Parameters, Part.Var);
        Found != Defined.Parameters.end())
      Add(All[First + (Found - Defined.Parameters.begin())],
          Part.is(NodeKind::Name) && Part.Parent &&
                  Part.Parent->is(NodeKind::Load)
              ? Part.Parent
              : nullptr);
  });
  return All;
}

} // namespace cudafix
