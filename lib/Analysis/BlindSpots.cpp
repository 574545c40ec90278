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

/// Empty if the engine knows all that the node does.
llvm::StringRef describe(const Node &Part, bool OnDevice) {
  if (Part.isAssembly())
    return "inline assembly";
  if (Part.Var && Part.Var->HasAttribute)
    return "this variable's attribute";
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
        Add(Part.Where, describe(Part, Each->Runs != Side::Host));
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
