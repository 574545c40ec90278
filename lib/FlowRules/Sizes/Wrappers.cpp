#include "FlowRules/Sizes/Wrappers.h"
#include "Analysis/Origin.h"
#include "FlowRules/Sizes/ByteUses.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestWrapper = 6;

bool onlyASize(const Variable &Var, const Function &Owner, const Program &Code,
               SizeUses Allowed, unsigned Depth);

bool isUsedAsSize(const Node &Name, const Function &User, const Program &Code,
                  SizeUses Allowed, unsigned Depth) {
  const Node *Use = &Name;
  while (Use->Parent &&
         (Use->Parent->is(NodeKind::Load) || Use->Parent->is(NodeKind::Cast)))
    Use = Use->Parent;
  if (!Use->Parent)
    return false;
  const Node &Call = *Use->Parent;
  if (Use == &Name)
    return Call.is(NodeKind::Assign) && Call.Op == Operator::None &&
           Call.child(0) == Use && Name.Var->Kind != Storage::Parameter;
  if (Allowed == SizeUses::AllInBytes && wantsBytes(*Use, User))
    return true;
  if (Call.is(NodeKind::Binary))
    return Call.Op >= Operator::Less &&
           llvm::any_of(Call.Children, [](const Node *Side) {
             return withoutCasts(Side)->is(NodeKind::Constant);
           });
  if (!Call.is(NodeKind::Call) || !Call.Callee)
    return false;
  const Function &Callee = *Code.resolve(Call.Callee);
  size_t Index = llvm::find(Call.Children, Use) - Call.Children.begin() -
                 (Callee.Owner ? 2 : 1);
  if (const Api *Entry = Callee.Library ? findApi(Callee.Name) : nullptr)
    return Entry->Roles.substr(Index, 1).find_first_of("NH") ==
           llvm::StringRef::npos;
  if (Callee.Library)
    return prints(Callee);
  return Callee.Body && Index < Callee.Parameters.size() &&
         onlyASize(*Callee.Parameters[Index], Callee, Code, Allowed, Depth + 1);
}

bool onlyASize(const Variable &Var, const Function &Owner, const Program &Code,
               SizeUses Allowed, unsigned Depth) {
  auto HasOtherUse = [&](const Node *Root, const Function &User) {
    return anyNode(Root, [&](const Node &Part) {
      return (Part.is(NodeKind::Name) || Part.is(NodeKind::Member)) &&
             Part.Var && Code.resolve(Part.Var) == &Var &&
             !isUsedAsSize(Part, User, Code, Allowed, Depth);
    });
  };
  // Without main, code that is not in sight may use what it can name.
  return Depth < DeepestWrapper && (Var.Key.empty() || Code.main()) &&
         llvm::none_of(
             scopeOf(Var, Owner, Code),
             [&](const Function *Each) {
               return HasOtherUse(Each->Body, *Each);
             }) &&
         (Var.Kind < Storage::Global || llvm::none_of(
                                            Code.globals(),
                                            [&](const Variable *Each) {
                                              return HasOtherUse(Each->Initial,
                                                                 Owner);
                                            }));
}

} // namespace

std::vector<const Function *>
scopeOf(const Variable &Var, const Function &Owner, const Program &Code) {
  return Var.Kind < Storage::Field ? std::vector{&Owner}
                                   : Code.functions().vec();
}

bool isOnlyASize(const Variable &Var, const Function &Owner,
                 const Program &Code, SizeUses Allowed) {
  return onlyASize(Var, Owner, Code, Allowed, 0);
}

const Value *writtenArgument(const Value *Size, const Program &Code) {
  const Value *Passed = argumentFor(Size);
  return Passed &&
                 isOnlyASize(*variableRead(Size->Expr), *Size->In->Callee, Code)
             ? writtenArgument(Passed, Code)
             : Size;
}

} // namespace cudafix
