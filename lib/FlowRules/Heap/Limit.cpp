// Sets the heap's limit, raises it where it stands, or moves it.
#include "Core/Text.h"
#include "FlowRules/Heap/Formula.h"
#include "FlowRules/Heap/Repairs.h"

namespace cudafix::heap {
namespace {

/// Whether an `if` does no more than print and end the program, so that the
/// check of a new call can stand for it.
bool onlyGivesUp(const Node &Test) {
  const Node *Condition = withoutCasts(Test.child(0));
  bool OnFailure =
      Condition->is(NodeKind::Call) || Condition->is(Operator::NotEqual);
  return OnFailure && !Test.child(2) &&
         !anyNode(Test.child(1),
                  [](const Node &Part) {
                    return Part.is(NodeKind::Assign) ||
                           Part.is(NodeKind::Step) ||
                           (Part.is(NodeKind::Call) &&
                            (!Part.Callee || !Part.Callee->Library));
                  }) &&
         anyNode(Test.child(1), [](const Node &Part) {
           return Part.is(NodeKind::Return) ||
                  (Part.Callee && Part.Callee->NoReturn);
         });
}

/// The statement that makes the call and at most checks it; else null.
const Node *movableStatement(const ApiCall &Call, const FlowContext &Context) {
  const Node *Statement = statementOf(Call.Expr);
  if (!Statement || !Call.Expr->Editable ||
      llvm::any_of(Context.Run.Calls, [&](const ApiCall &Other) {
        return Other.Expr == Call.Expr && &Other != &Call;
      }))
    return nullptr;
  if (!Statement->is(NodeKind::If) || Call.Expr->InMacroArgument)
    return Context.Text.wholeStatement(*Call.Expr);
  const Node *Tested = withoutCasts(Statement->child(0));
  if (Tested->is(Operator::NotEqual))
    Tested = withoutCasts(Tested->child(0));
  return Tested == Call.Expr && onlyGivesUp(*Statement) ? Statement : nullptr;
}

std::vector<std::string> limitLines(const std::string &Size, const Heap &Which,
                                    const Placement &Where, bool Moved) {
  std::vector<std::string> Lines;
  const Launch &Needy = *Which.Culprits.front()->launch();
  if (!Moved)
    Lines.push_back("// Device heap for what " + Needy.Kernel->Name.str() +
                    "() allocates, with room for the allocator's rounding.");
  if (Moved || Where.FirstUse->Kernel != Needy.Kernel)
    Lines.push_back("// The heap's size is fixed once " +
                    (Where.FirstUse->Kernel
                         ? Where.FirstUse->Kernel->Name.str() + "()"
                         : "a kernel that uses it") +
                    " has run.");
  Lines.push_back("cudaDeviceSetLimit(cudaLimitMallocHeapSize, " + Size + ");");
  return Lines;
}

Fix fixWith(std::string Summary, std::vector<Edit> Changes) {
  Fix Repair{Safety::Safe, std::move(Summary), std::move(Changes)};
  for (const Edit &Change : Repair.Edits)
    if (llvm::StringRef(Change.Text).contains("std::min"))
      Repair.Needs.push_back({Change.Range.File, {"<algorithm>"}});
  return Repair;
}

std::optional<Fix> insertLimit(const Heap &Which, const Placement &Where,
                               const FlowContext &Context) {
  const ApiCall *Late = Which.Late.empty() ? nullptr : Which.Late.back();
  auto Insert = [&](const Moment &At, const std::string &Size, bool Moved) {
    return fixWith(
        Moved  ? "set the limit before the first kernel that uses the heap"
        : Late ? "raise the limit, before the first kernel that uses the heap"
               : "raise the device heap's limit",
        Context.Text.before(*At.Expr, limitLines(Size, Which, Where, Moved)));
  };
  if (Late && !isTooSmall(*Late, Which))
    for (const Moment &At : Where.Places)
      if (auto Size = Formula(At, Context).value(Late->Arguments[1], *Late))
        return Insert(At, Size->Text, true);
  for (const Moment &At : Where.Places)
    if (std::optional<std::string> Size =
            Formula(At, Context).limit(Which.Peak))
      return Insert(At, *Size, false);
  return std::nullopt;
}

/// Nothing if the variables that size the heap are not all known there.
std::optional<Fix> raiseInPlace(const Heap &Which, const Placement &Where,
                                const FlowContext &Context) {
  const ApiCall &Limit = *Which.EffectiveLimit;
  const Node *Argument = Limit.Expr->child(2);
  std::optional<std::string> Size = Formula(Limit, Context).limit(Which.Peak);
  if (!Size || !Argument->Editable)
    return std::nullopt;
  // A constant that is declared later would be copied as a bare number.
  if (!Where.Places.empty() && movableStatement(Limit, Context) &&
      Formula(Where.Places[0], Context).limit(Which.Peak).value_or(*Size) !=
          *Size)
    return std::nullopt;
  return fixWith("raise the device heap's limit", {replace(*Argument, *Size)});
}

std::string whyUnwritten(const Heap &Which) {
  if (llvm::any_of(Which.Peak, [](auto *Each) { return Each->LengthUnknown; }))
    return "a size differs between threads or launches, and the host has no "
           "variable for the largest";
  if (llvm::any_of(Which.Peak, [](auto *Each) { return Each->Live.Uncounted; }))
    return "blocks pile up in a loop whose passes cannot be counted";
  return "the demand cannot be written in variables that are known before the "
         "first kernel that uses the heap";
}

} // namespace

Attempt setLimit(const Heap &Which, const Placement &Where,
                 const FlowContext &Context) {
  std::vector<const ApiCall *> Dropped = Which.Late;
  std::optional<Fix> Repair;
  if (Which.EffectiveLimit && Where.FirstUse)
    Repair = raiseInPlace(Which, Where, Context);
  if (!Repair && Where.Places.empty())
    return decline(Where.Obstacle);
  if (!Repair && Which.EffectiveLimit)
    Dropped.push_back(Which.EffectiveLimit);
  if (!Repair)
    Repair = insertLimit(Which, Where, Context);
  if (!Repair)
    return decline(whyUnwritten(Which));

  // A program that reads its limit back may act on the refusal.
  if (!Which.Late.empty() && !Context.Code.libraryMentions("GetLimit").empty())
    Repair->Level = Safety::Unsafe;
  for (const ApiCall *Each : Dropped) {
    const Node *Statement = movableStatement(*Each, Context);
    if (!Statement)
      return decline("the limit must move, but its result is used or it is "
                     "called from several places");
    Repair->Edits.push_back(Context.Text.remove(*Statement));
  }
  return {std::move(Repair)};
}

} // namespace cudafix::heap
