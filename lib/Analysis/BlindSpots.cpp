#include "Analysis/BlindSpots.h"
#include "Cuda/CallKinds.h"

namespace cudafix {
namespace {

/// Whether threads, or the host and a kernel, can signal each other with it.
bool signals(const Function &Library) {
  return Library.Namespace == "cuda" ||
         llvm::any_of(std::array{"__atomic", "__sync_", "__threadfence",
                                 "__mbarrier", "__barrier", "__nv_atomic"},
                      [&](llvm::StringRef Start) {
                        return Library.Name.starts_with(Start);
                      });
}

llvm::StringRef ofFunction(const Node &Named) {
  const Function &Callee = *Named.Callee;
  if (Callee.Runs != Side::Kernel && Callee.Namespace != "std" &&
      !isCalled(Named))
    return "a function that is passed on";
  if (!Callee.Library)
    return "";
  if (signals(Callee))
    return "a signal between threads";
  return !Callee.Owner && hasUnmodelledEffects(Callee.Name) ? "this call" : "";
}

/// Whether a loop reads this volatile memory to decide when it ends.
bool isPolled(const Node &Place) {
  for (const Node *Part = &Place; Part->Parent; Part = Part->Parent)
    if (const Node *Loop = Part->Parent; Loop->is(NodeKind::Loop))
      return Part == Loop->child(0) || !Loop->child(1);
  return false;
}

bool contains(const Node &Root, NodeKind Kind) {
  return anyNode(&Root, [&](const Node &Part) { return Part.is(Kind); });
}

/// A list of a kernel's arguments is followed into its launch.
bool listsArguments(const Node &Aggregate) {
  const Type &Ty = *Aggregate.Ty;
  return Ty.Kind == TypeKind::Array && Ty.Element->Kind == TypeKind::Pointer &&
         Ty.Element->Element->Kind == TypeKind::Void;
}

/// Whether the address of the scalar that Place names goes into a struct, a
/// table or an object of the C++ library, as with std::tie.
bool isAddressKept(const Node &Place) {
  const Node *User = consumerOf(Place);
  if (!Place.Var || !Place.IsAddress || !Place.Ty->isScalar() || !User ||
      Place.is(NodeKind::Declare))
    return false;
  bool IsPointer = User->is(NodeKind::AddressOf);
  if (IsPointer)
    User = consumerOf(*User);
  if (User && User->is(NodeKind::Temporary))
    User = consumerOf(*User);
  if (!User)
    return false;
  if (User->is(NodeKind::Part))
    return !listsArguments(*User->Parent);
  if (User->is(NodeKind::Assign))
    return IsPointer && !User->child(0)->is(NodeKind::Name);
  if (!User->Callee || User->Callee->Namespace != "std")
    return false;
  return IsPointer || (User->Ty->Kind == TypeKind::Record &&
                       nameHasAny(User->Ty->Name, {"&", "reference_wrapper"}));
}

/// Empty if the engine knows all that the node does.
llvm::StringRef describe(const Node &Part, bool OnDevice) {
  if (Part.isAssembly())
    return "inline assembly";
  if (Part.Var && Part.Var->HasAttribute)
    return "this variable's attribute";
  if (isAddressKept(Part))
    return "what becomes of this address";
  switch (Part.Kind) {
  case NodeKind::Callable:
    return ofFunction(Part);
  case NodeKind::Launch:
    return OnDevice ? "the order of a launch from the device" : "";
  case NodeKind::Unknown:
    // A statement expression is followed, and a literal names nothing.
    return contains(Part, NodeKind::Name) && !Part.child(0)->is(NodeKind::Block)
               ? "this expression"
               : "";
  case NodeKind::Part:
    // A default member initialiser sees the object that is being made.
    return contains(Part, NodeKind::This) && hasEffects(Part.child(0))
               ? "what this initialiser changes"
               : "";
  default:
    return Part.IsAddress && Part.Ty->Volatile && isPolled(Part)
               ? "a wait on volatile memory"
               : "";
  }
}

/// Whether the call goes through a pointer, or a library calls back in it.
bool hasUnknownTarget(const Node &Call) {
  return !Call.Callee || Call.is(NodeForm::Virtual) ||
         Call.Callee->Namespace == "std";
}

} // namespace

llvm::DenseSet<const Variable *> findKeptVariables(const Program &Code) {
  llvm::DenseSet<const Variable *> Kept;
  for (const Function *Each : Code.functions())
    forEachNode(Each->Library ? nullptr : Each->Body, [&](const Node &Part) {
      if (isAddressKept(Part))
        Kept.insert(Code.resolve(Part.Var));
    });
  return Kept;
}

BlindSpots findBlindSpots(const Program &Code, const Trace &Run,
                          bool OnlyOnDevice) {
  BlindSpots Found;
  auto Add = [&](const Place &Where, llvm::StringRef What) {
    if (Where && !What.empty())
      Found.try_emplace(Where.File, BlindSpot{Where, What});
  };
  for (const Function *Each : Code.functions())
    if (!Each->Library && (!OnlyOnDevice || Each->Runs != Side::Host))
      forEachNode(Each->Body, [&](const Node &Part) {
        Add(Part.Where, describe(Part, Each->Runs == Side::Kernel ||
                                           Each->Runs == Side::Device));
      });
  if (OnlyOnDevice)
    return Found;
  for (const Variable *Each : Code.globals()) {
    Add(Each->Where, Each->HasAttribute ? "this variable's attribute" : "");
    forEachNode(Each->Initial, [&](const Node &Part) {
      Add(Part.Where, Part.is(NodeKind::AddressOf)
                          ? "an address that is kept from the start"
                          : describe(Part, false));
    });
  }
  for (const Moment &Each : Run.HiddenCalls)
    if (hasUnknownTarget(*Each.Expr))
      Add(Each.Expr->Where, "what this call runs");
  return Found;
}

} // namespace cudafix
