#include "FlowRules/Sizes/Wrappers.h"
#include "Analysis/Origin.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestWrapper = 6;

bool onlyASize(const Variable &Var, const Function &Owner, const Program &Code,
               unsigned Depth) {
  return Depth < DeepestWrapper &&
         !anyNode(
             Owner.Body,
             [&](const Node &Part) {
               if (!Part.is(NodeKind::Name) || Part.Var != &Var)
                 return false;
               const Node *Use = &Part;
               while (Use->Parent->is(NodeKind::Load) ||
                      Use->Parent->is(NodeKind::Cast))
                 Use = Use->Parent;
               const Node &Call = *Use->Parent;
               if (Use == &Part || Call.is(NodeKind::Binary))
                 return Use == &Part || Call.Op < Operator::Less ||
                        !llvm::any_of(
                            Call.Children,
                            [](const Node *Side) {
                              return withoutCasts(Side)->is(NodeKind::Constant);
                            });
               if (!Call.is(NodeKind::Call) || !Call.Callee)
                 return true;
               const Function &Callee = *Code.resolve(Call.Callee);
               size_t Index = llvm::find(Call.Children, Use) -
                              Call.Children.begin() - (Callee.Owner ? 2 : 1);
               if (Callee.Library)
                 return !findApi(Callee.Name) &&
                        !Callee.Name.ends_with("printf") &&
                        Callee.Name != "operator<<";
               return !Callee.Body || Index >= Callee.Parameters.size() ||
                      !onlyASize(*Callee.Parameters[Index], Callee, Code,
                                 Depth + 1);
             });
}

} // namespace

bool isOnlyASize(const Variable &Var, const Function &Owner,
                 const Program &Code) {
  return onlyASize(Var, Owner, Code, 0);
}

const Value *writtenArgument(const Value *Size, const Program &Code) {
  const Value *Passed = argumentFor(Size);
  return Passed &&
                 isOnlyASize(*variableRead(Size->Expr), *Size->In->Callee, Code)
             ? writtenArgument(Passed, Code)
             : Size;
}

} // namespace cudafix
