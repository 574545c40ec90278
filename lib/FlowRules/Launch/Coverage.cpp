// A grid that is rounded down under a kernel that guards the full count.
#include "Analysis/Origin.h"
#include "FlowRules/Launch/Shape.h"

namespace cudafix {
namespace {

/// The guard `index < Count` on Axis that the access is under, if it is.
const Guard *guardOn(const Access &Made, int Axis, const Poly &Count) {
  Poly Index = Made.In->Grid->indexInGrid(Axis);
  for (const Path *Each = Made.Along; Each; Each = Each->Outer)
    for (const Guard &Holds : Each->Guards)
      if (Holds.Linear && !Each->IsLoop && Holds.Slack == Count - 1 - Index)
        return &Holds;
  return nullptr;
}

/// The division that rounds the grid down on Axis, if work may be left over.
const Value *truncation(const Launch &Started, int Axis, const Symbols &Atoms) {
  const Value *Division = sourceOf(Started.Blocks[Axis]);
  if (!Division->is(Operator::Divide) ||
      Division->Expr->Ty->Kind != TypeKind::Integer)
    return nullptr;
  const Poly &Count = Division->From[0]->Number,
             &Threads = Division->From[1]->Number;
  return Threads == Started.Threads[Axis]->Number &&
                 !Count.dividedBy(Threads) && !Atoms.takesRemainderOf(Count)
             ? Division
             : nullptr;
}

} // namespace

void checkCoverage(const Launch &Started,
                   llvm::ArrayRef<const Access *> Accesses,
                   const RuleInfo &Info, FlowContext &Context) {
  Fix Repair{Safety::Safe, "round the grid up"};
  std::vector<Note> Notes;
  bool Writable = true;
  for (int Axis = 0; Axis < 3; ++Axis) {
    const Value *Division = truncation(Started, Axis, Context.Run.Atoms);
    if (!Division || !Started.ThreadIdx[Axis].atom())
      continue;
    const Guard *Found = nullptr;
    bool AllGuarded = !Started.PartlyHidden;
    for (const Access *Each : Accesses) {
      const Guard *Own = guardOn(*Each, Axis, Division->From[0]->Number);
      Found = Own ? Own : Found;
      AllGuarded &= Own || Each->Address->Target->Memory == Space::Shared ||
                    !Context.Run.Atoms.varies(Each->Address->Number);
    }
    if (!Found)
      continue;
    const Node &Old = *Division->Expr;
    Notes.push_back(note(Old, "this division rounds down"));
    Notes.push_back(
        note(*Found->Comparison->Expr, "the kernel expects spare threads"));
    Writable &=
        Old.Editable && Old.child(0)->Editable && Old.child(1)->Editable;
    Repair.Level = AllGuarded ? Repair.Level : Safety::Unsafe;
    std::string Threads = Context.Text.postfix(*Old.child(1));
    Repair.Edits.push_back(
        replace(Old, "(" + Context.Text.factor(*Old.child(0)) + " + " +
                         Threads + " - 1) / " + Threads));
  }
  // A second launch of the kernel from the same function may take the rest.
  if (Notes.empty() ||
      llvm::any_of(Context.Run.Launches, [&](const Launch &Other) {
        return Other.Kernel == Started.Kernel && Other.In == Started.In &&
               Other.threadCount() != Started.threadCount();
      }))
    return;
  Finding &Found = Context.report(
      Info, *Started.Expr,
      "the grid is rounded down, so the last elements get no thread");
  Found.Notes = Notes;
  if (Writable)
    Found.Repair = Repair;
  else
    Found.Declined = "the division is in a macro's body";
}

} // namespace cudafix
