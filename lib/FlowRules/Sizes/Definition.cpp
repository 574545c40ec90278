#include "FlowRules/Sizes/Definition.h"
#include "Analysis/Origin.h"
#include "FlowRules/Sizes/Wrappers.h"
#include "FlowRules/Spelling.h"

namespace cudafix {
namespace {

/// The one expression that the variable is ever given; null if there are more.
const Node *definitionOf(const Variable &Var, const Function &Owner,
                         const Program &Code) {
  std::vector<const Node *> Found;
  if (Var.Initial)
    Found.push_back(Var.Initial);
  for (const Function *Each : scopeOf(Var, Owner, Code))
    forEachNode(Each->Body, [&](const Node &Part) {
      if (Part.is(NodeKind::Declare) && Part.Var == &Var && Part.child(0) &&
          !Var.Initial)
        Found.push_back(Part.child(0));
      if (Part.is(NodeKind::Assign) && Part.child(0)->Var &&
          Code.resolve(Part.child(0)->Var) == &Var)
        Found.push_back(Part.child(1));
    });
  return Found.size() == 1 ? Found[0] : nullptr;
}

} // namespace

std::optional<Edit> scaleDefinition(const SizeFault &Fault,
                                    const Value *Argument,
                                    const FlowContext &Context) {
  const Variable *Read = variableRead(Argument->Expr);
  const Function &Owner = *Argument->In->Callee;
  if (!Read || Read->Kind == Storage::Parameter || Read->Ty->Size < 4)
    return std::nullopt;
  const Variable &Var = *Context.Code.resolve(Read);
  const Node *Definition = definitionOf(Var, Owner, Context.Code);
  if (!Definition || !Definition->Editable ||
      !isOnlyASize(Var, Owner, Context.Code, SizeUses::AllInBytes))
    return std::nullopt;

  // All uses must agree on the edit, so the first that has a fault spells it.
  std::optional<std::string> Unit;
  int64_t Element = elementOf(Fault.Typed)->Size;
  auto IsDefinedHere = [&](const Value *Size) {
    return Size && derivesFrom(Size, [&](const Value &Part) {
             return Part.Expr && Part.Expr->Where == Definition->Where &&
                    (Var.Kind >= Storage::Field || Part.In->Callee == &Owner);
           });
  };
  // Shared memory is scarce, so it grows only where it is shown to be short.
  for (const Launch &Started : Context.Run.Launches)
    if (IsDefinedHere(Started.SharedBytes)) {
      const SizeFault *Own =
          Started.DynamicShared
              ? Context.Sizes.ofAllocation(*Started.DynamicShared)
              : nullptr;
      if (!Own || Own->Is != Mistake::Count ||
          elementOf(Own->Typed)->Size != Element)
        return std::nullopt;
    }
  for (const ApiCall &Call : Context.Run.Calls) {
    if (!IsDefinedHere(Call.Bytes))
      continue;
    const SizeFault *Own = Context.Sizes.ofArgument(Call, Call.Bytes);
    const Value *Typed = Own              ? Own->Typed
                         : Call.Allocated ? Call.Typed
                                          : typedPointer(pointersOf(Call)[0]);
    std::optional<SizeFault> Alike =
        guessSizeFault(Call, Call.Bytes, Call.Count, Typed);
    if (!Alike || Alike->Is != Mistake::Count ||
        elementOf(Typed)->Size != Element)
      return std::nullopt;
    for (const Value *Pointer : pointersOf(Call))
      if (const Object *Buffer = Pointer->Target;
          Buffer && Buffer->Size &&
          exceeds(Alike->Meant + Pointer->Number,
                  *Context.Sizes.sizeMeant(*Buffer)) &&
          !(Buffer->Request ? sourceOf(Buffer->Request) == sourceOf(Call.Bytes)
                            : !Buffer->Alternatives.empty() &&
                                  Buffer->Size == Call.total()))
        return std::nullopt;
    if (!Unit && Own)
      Unit = sizeOfElement(Typed, Argument->In, Context.Text, Definition);
  }
  if (!Unit)
    return std::nullopt;
  return replace(*Definition, Context.Text.factor(*Definition) + " * " + *Unit);
}

} // namespace cudafix
