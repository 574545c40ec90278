// A grid that leaves some of its kernel's work without a thread.
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/OverrunSearch.h"
#include "Analysis/Reach.h"
#include "FlowRules/Launch/Shape.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudafix {
namespace {

constexpr size_t MaxGuards = 8;
constexpr unsigned MaxChoices = 2;

/// The division that gives Count, unless a small count takes a constant.
const Value *divisionIn(const Value *Count, unsigned Choices) {
  const Value *Source = sourceOf(Count);
  if (Source->is(Operator::Divide))
    return Source->Expr->Ty->Kind == TypeKind::Integer ? Source : nullptr;
  bool Chooses = !Source->Expr || Source->is(NodeKind::Conditional) ||
                 Source->is(NodeKind::Call);
  for (int Arm = 0; Choices && Chooses && Source->From[1] && Arm < 2; ++Arm)
    if (Source->From[1 - Arm]->Number == 1)
      return divisionIn(Source->From[Arm], Choices - 1);
  return nullptr;
}

bool readsBuiltin(const Value *Number, Builtin Which, int Axis) {
  return derivesFrom(Number, [&](const Value &Part) {
    return Part.is(NodeKind::ThreadIndex) &&
           Part.Expr->Number == 3 * static_cast<int>(Which) + Axis;
  });
}

bool endsInReturn(const Node *Arm) {
  while (Arm && Arm->is(NodeKind::Block) && !Arm->Children.empty())
    Arm = Arm->Children.back();
  return Arm && Arm->is(NodeKind::Return);
}

/// Whether a thread that failed the test would be kept from the access: it
/// would take the other arm of the `if`, or return from there.
bool isUnder(const Access &Made, const PassedTest &Test) {
  const Node *If = Test.Expr,
             *Site = Test.Order < Made.Order ? siteIn(Test.In, Made) : nullptr;
  bool HasAnd = false, HasOr = false;
  for (; If->is(Operator::And) || If->is(Operator::Or); If = If->Parent)
    (If->is(Operator::And) ? HasAnd : HasOr) = true;
  if (!Site || !If->is(NodeKind::If))
    return false;
  // Any operand of || can enter the first arm, and any operand of && can leave
  // it.
  forEachNode(If->child(0), [&](const Node &Part) {
    HasAnd |= Part.is(Operator::And);
    HasOr |= Part.is(Operator::Or);
  });
  auto Needs = [&](const Node *Arm, const Node *Other) {
    return (Arm && encloses(Arm, Site)) ||
           (!encloses(If, Site) && endsInReturn(Other) &&
            Made.In->isWithin(Test.In));
  };
  return (!HasOr && Needs(If->child(1), If->child(2))) ||
         (!HasAnd && Needs(If->child(2), If->child(1)));
}

/// The innermost test that keeps spare threads on Axis from the access.
const Guard *guardOn(const Access &Made, int Axis, const Symbols &Atoms) {
  const Launch &Started = *Made.In->Grid;
  std::optional<Atom> Thread = Started.ThreadIdx[Axis].atom(),
                      Block = Started.BlockIdx[Axis].atom();
  auto Limits = [&](const Guard &Holds) {
    return Holds.Linear && (Thread || Block) &&
           llvm::all_of(
               std::array{Thread, Block}, [&](std::optional<Atom> Index) {
                 std::optional<Poly> Factor =
                     Index ? Holds.Slack.coefficient(*Index) : Poly(-1);
                 return Factor && *Factor != 0 && Atoms.isNatural(0 - *Factor);
               });
  };
  for (const Path *Each = Made.Along; Each && Each->In->OnDevice;
       Each = Each->Outer)
    if (auto Found = llvm::find_if(Each->Guards, Limits);
        Found != Each->Guards.end() && !Each->IsLoop)
      return &*Found;
  for (const PassedTest &Each : llvm::reverse(Started.Passed))
    if (Limits(Each.Holds) && isUnder(Made, Each))
      return &Each.Holds;
  return nullptr;
}

/// Whether other code may take the elements that this launch leaves.
bool mayShareWork(const Launch &Started, const Object &Buffer,
                  const Symbols &Atoms) {
  return llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
    const Launch *Other = Each->In->Grid;
    if (!Each->Writes || Each->In->Root != Started.In->Root)
      return false;
    if (Other && Other->Kernel == Started.Kernel && Other->In == Started.In &&
        Other->threadCount() != Started.threadCount())
      return true;
    // One block that comes after, and reaches the last element, does the tail.
    if (std::optional<Reach> End =
            Other && Other->Order > Started.Order &&
                    Other->Blocks[0]->Number == 1 &&
                    Other->threadCount() == Started.threadsPerBlock()
                ? endOf(*Each, Atoms)
                : std::nullopt;
        End && End->Extreme == Buffer.Size &&
        loopsAround(*Each, Other->Along).empty())
      return true;
    std::optional<Reach> First = lowest(Each->Address->Number, *Each, Atoms);
    return First && First->Extreme == Started.threadCount() * Each->Ty->Size;
  });
}

/// What the host does with a grid's quotient, other than launch and allocate.
enum class OtherUse {
  None,
  Some,
  /// It divides by it, as for a mean over the blocks that ran.
  Divisor,
};

OtherUse otherUseOf(const Value &Quotient, const Trace &Run) {
  OtherUse Found = OtherUse::None;
  for (const Value &Each : Run.Values) {
    if (!Each.is(NodeKind::Binary) || Each.In->OnDevice || !Each.From[1])
      continue;
    for (int Side = 0; Side < 2; ++Side) {
      if (sourceOf(Each.From[Side]) != &Quotient)
        continue;
      if (Side == 1 && Each.is(Operator::Divide) &&
          Each.Expr->Ty->Kind == TypeKind::Float)
        return OtherUse::Divisor;
      bool Scales = Each.is(Operator::Multiply) &&
                    sourceOf(Each.From[1 - Side])->is(NodeKind::SizeOf);
      bool Limits = Each.Expr->Op >= Operator::Less &&
                    Each.From[1 - Side]->Number.constant();
      if (!Scales && !Limits)
        Found = OtherUse::Some;
    }
  }
  return Found;
}

/// Whether the program takes the divisor off the count, a block at a time, and
/// so keeps the remainder.
bool isConsumedByBlocks(const Value &Division, const Trace &Run) {
  const Variable *Count = variableRead(Division.Expr->child(0));
  return Count && llvm::any_of(Run.Values, [&](const Value &Each) {
           const Node *Update = Each.Expr ? Each.Expr->Parent : nullptr;
           return Update && Update->is(NodeKind::Assign) &&
                  Update->Op == Operator::Subtract &&
                  Update->child(1) == Each.Expr &&
                  Update->child(0)->Var == Count &&
                  Each.Number == Division.From[1]->Number;
         });
}

class AxisChecker {
public:
  AxisChecker(const Launch &Started, int Axis, FlowContext &Context)
      : Division(divisionIn(Started.Blocks[Axis], MaxChoices)),
        Started(Started), Axis(Axis), Context(Context),
        Atoms(Context.Run.Atoms), Blocks(Started.Blocks[Axis]->Number) {}

  /// A write that the first thread past the grid would rightly make.
  std::optional<Witness> findIdleWork() {
    std::vector<Poly> Expected;
    if (Division) {
      const Poly &Count = Division->From[0]->Number,
                 &Divisor = Division->From[1]->Number;
      if (Context.Run.Remainders.contains({Count, Divisor}) ||
          !unevenCounts(Blocks, Atoms).empty())
        return std::nullopt;
      Expected = {
          1 - Atoms.isZero(Atoms.apply(Operator::Remainder, Count, Divisor))};
      if (Blocks != Division->Number)
        Expected.push_back(Atoms.isAtLeastZero(Division->Number - 1));
    }
    // A fixed grid in a loop may be one window of many.
    if (Started.ReadsGridSize[Axis] ||
        (!Division && (!Blocks.constant() || !loopsAround(Started).empty())))
      return std::nullopt;
    llvm::SmallPtrSet<const Guard *, MaxGuards> Tried;
    for (const Access *Each : Started.Accesses) {
      Space Memory = Each->Address->Target->Memory;
      Spare = Each->Writes && Memory != Space::Shared && Memory != Space::Thread
                  ? guardOn(*Each, Axis, Atoms)
                  : nullptr;
      if (Spare && Tried.size() < MaxGuards && Tried.insert(Spare).second)
        if (std::optional<Witness> Seen = passesGuards(*Each, Expected);
            Seen && Context.Prover.find(Each) &&
            !mayShareWork(Started, *Each->Address->Target, Atoms))
          return Seen;
    }
    return std::nullopt;
  }

  const Value *Division = nullptr;
  const Guard *Spare = nullptr;

private:
  std::optional<Witness> passesGuards(const Access &Made,
                                      std::vector<Poly> Expected) {
    Poly Missing = Blocks * Started.Threads[Axis]->Number;
    // In a grid of one block, the thread's index is all that the kernel sees.
    std::optional<Atom> Block = Started.BlockIdx[Axis].atom(),
                        Thread = Started.ThreadIdx[Axis].atom();
    Substitution Next;
    if (Block)
      Next[*Block] = Blocks;
    if (Thread)
      Next[*Thread] = Block ? 0 : Missing;
    if (!Block && !readsBuiltin(Spare->Comparison, Builtin::BlockIdx, Axis))
      return std::nullopt;
    Substitution Cache = Next;
    Poly Slack = Atoms.substitute(Spare->Slack, Cache),
         End = Atoms.substitute(Made.Address->Number, Cache) + Made.Ty->Size;
    // Without a division, the guard's bound must be the buffer's own length.
    const Object &Buffer = *Made.Address->Target;
    if (!Division &&
        (!Slack.constant() || Buffer.Size != End + Slack * Made.Ty->Size))
      return std::nullopt;
    if (Buffer.Size && exceeds(End, *Buffer.Size))
      return std::nullopt;
    // A guard that a whole further block would pass is about another count.
    if (Division && Block) {
      Substitution Further = Next;
      Further[*Block] = Blocks + 1;
      if (findOverrun({Started, Atoms.substitute(Spare->Slack, Further) + 1, 0,
                       Expected},
                      Context.Prover))
        return std::nullopt;
    }
    return findOverrun({Started, Slack + 1, 0, std::move(Expected), {Missing}},
                       Context.Prover);
  }

  const Launch &Started;
  int Axis;
  FlowContext &Context;
  Symbols &Atoms;
  const Poly &Blocks;
};

/// Whether the host goes on to update elements of the buffer itself.
bool isUpdatedOnHost(const Object &Buffer, const Launch &Started) {
  return llvm::any_of(Buffer.Accesses, [&](const Access *Each) {
    return Each->Writes && !Each->In->OnDevice && Each->Order > Started.Order &&
           Each->In->Root == Started.In->Root;
  });
}

/// Adds the edit that rounds the division up; false if it cannot be written.
bool roundUp(const Launch &Started, int Axis, const Value &Division,
             Fix &Repair, const FlowContext &Context) {
  const Symbols &Atoms = Context.Run.Atoms;
  Poly Exact = Division.From[0]->Number - 1 - Started.indexInGrid(Axis);
  for (const Access *Each : Started.Accesses) {
    const Guard *Own = guardOn(*Each, Axis, Atoms);
    Space Memory = Each->Address->Target->Memory;
    // The host, or code that is not seen, may do the elements that the grid
    // leaves.
    if (Started.PartlyHidden ||
        (Each->Writes && (Each->Address->Target->Exposed ||
                          isUpdatedOnHost(*Each->Address->Target, Started))) ||
        !((Own && Own->Slack == Exact) || Memory == Space::Shared ||
          Memory == Space::Thread ||
          (!Each->Writes && !Atoms.varies(Each->Address->Number))))
      Repair.Level = Safety::Unsafe;
  }
  const Node &Old = *Division.Expr;
  std::string Threads = Context.Text.postfix(*Old.child(1));
  Repair.Edits.push_back(replace(Old, "(" + Context.Text.factor(*Old.child(0)) +
                                          " + " + Threads + " - 1) / " +
                                          Threads));
  return Old.Editable && Old.child(0)->Editable && Old.child(1)->Editable;
}

void checkLength(const Launch &Started, const RuleInfo &Info,
                 FlowContext &Context) {
  Fix Repair{Safety::Safe, "round the grid up"};
  std::vector<Note> Notes;
  std::string Message, Declined;
  for (int Axis = 0; Axis < 3; ++Axis) {
    AxisChecker Along(Started, Axis, Context);
    std::optional<Witness> Seen = Along.findIdleWork();
    OtherUse Use = Seen && Along.Division
                       ? otherUseOf(*Along.Division, Context.Run)
                       : OtherUse::None;
    if (!Seen || Use == OtherUse::Divisor ||
        (Along.Division && isConsumedByBlocks(*Along.Division, Context.Run)))
      continue;
    if (Use == OtherUse::Some)
      Repair.Level = Safety::Unsafe;
    if (Message.empty())
      Message = std::string(Along.Division ? "the grid is rounded down"
                                           : "the grid is too small") +
                ", so the last elements get no thread" +
                Seen->describeValues(
                    Seen->Numbers.empty()
                        ? ""
                        : "thread " + std::to_string(Seen->Numbers[0]) +
                              " has work but is not started");
    if (Along.Division)
      Notes.push_back(note(*Along.Division->Expr, "this division rounds down"));
    Notes.push_back(note(*Along.Spare->Comparison->Expr,
                         "the kernel expects spare threads"));
    if (!Along.Division)
      Declined = "either the grid must grow, or the kernel must loop";
    else if (!roundUp(Started, Axis, *Along.Division, Repair, Context))
      Declined = "the division is in a macro's body";
  }
  if (Message.empty())
    return;
  Finding &Found = Context.report(Info, *Started.Expr, Message);
  Found.Notes = Notes;
  Found.Declined = Declined;
  if (Declined.empty())
    Found.Repair = Repair;
}

/// A kernel that interleaves by gridDim.y, under a grid that has no y, covers
/// one part of a buffer that holds several.
void checkInterleaving(const Launch &Started, const RuleInfo &Info,
                       FlowContext &Context) {
  const Node *Given = Started.Blocks[1]->Expr;
  if (!Started.ReadsGridSize[1] || Started.ReadsGridSize[0] || !Given ||
      !Given->Implicit || !uncast(Started.Blocks[1])->is(NodeKind::Constant))
    return;
  for (const Access *Each : Started.Accesses) {
    const Object &Buffer = *Each->Address->Target;
    std::optional<Reach> End =
        loopsAround(*Each, Started.Along).empty() &&
                readsBuiltin(Each->Address, Builtin::GridDim, 1) &&
                readsBuiltin(Each->Address, Builtin::BlockIdx, 1)
            ? endOf(*Each, Context.Run.Atoms)
            : std::nullopt;
    std::optional<Poly> Whole = Buffer.Size;
    for (const ApiCall *Call : Buffer.Calls)
      Whole = !Whole && Call->Bytes && Call->In == Started.In ? Call->total()
                                                              : Whole;
    std::optional<int64_t> Parts =
        End && Whole ? Whole->dividedBy(End->Extreme).value_or(0).constant()
                     : std::nullopt;
    if (std::optional<Witness> Seen =
            Parts > 1 ? Context.Prover.find(Each) : std::nullopt) {
      Finding &Found = Context.report(
          Info, *Started.Expr,
          "the kernel interleaves its buffer by the grid's y, which this "
          "launch leaves at 1, so 1 part in " +
              std::to_string(*Parts) + " is reached" + Seen->describeValues());
      Found.Notes = {note(*Each->Expr, "the kernel indexes it here")};
      Found.Declined = "only the author knows how many parts were meant";
      return;
    }
  }
}

} // namespace

void checkCoverage(const Launch &Started, const RuleInfo &Info,
                   FlowContext &Context) {
  checkLength(Started, Info, Context);
  checkInterleaving(Started, Info, Context);
}

} // namespace cudafix
