#include "Analysis/Order.h"
#include "Analysis/Threads/Uniformity.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "shared-race",
    "Threads of a block meet in memory, one writing, with no barrier between",
    R"(The result then depends on which thread runs first. That holds within a warp too,
whose threads have not run in lockstep since Volta, and `volatile` does not order
them. The rule knows `__syncthreads`, `__syncwarp` and cooperative groups, and
looks at global memory as well as shared. It names two threads and the element.

Atomics, stores of one value, accesses that data chooses on both sides, and
kernels that take locks or hand over at a named barrier are left alone. So is a
kernel whose launch is not seen.)",
    R"(Safe: a barrier is added where all threads provably come, or an update of one cell
becomes atomic. Unsafe in a device function, which may have other callers. There
is no fix under a branch that only some threads take.)",
    "row[x] = in[x];\nout[x] = row[width - 1 - x];\n",
    "row[x] = in[x];\n__syncthreads();\nout[x] = row[width - 1 - x];\n"};

std::optional<Fix> barrier(const Moment &At, std::vector<Edit> Edits,
                           const Symbols &Atoms) {
  Uniformity Comes = uniformityOf(At, Atoms);
  if (Comes == Uniformity::Divergent)
    return std::nullopt;
  return Fix{Comes == Uniformity::Proved ? Safety::Safe : Safety::Unsafe,
             "add a barrier", std::move(Edits)};
}

std::optional<Fix> endPass(const Path &Loop, FlowContext &Context) {
  const Node *Body =
      Loop.Origin->is(NodeKind::Loop) ? Loop.Origin->child(2) : nullptr;
  if (!Body || !Loop.Latch || anyNode(Body, [](const Node &Part) {
        return Part.is(NodeKind::Continue);
      }))
    return std::nullopt;
  const Node *Last = Body->is(NodeKind::Block) && !Body->Children.empty()
                         ? Body->Children.back()
                         : Body;
  if (statementOf(Last) != Last)
    return std::nullopt;
  return barrier({Loop.Ended, Last, Loop.In, Loop.Latch},
                 Context.Text.after(*Last, {"__syncthreads();"}),
                 Context.Run.Atoms);
}

std::optional<Fix> separate(const Race &Fault, FlowContext &Context) {
  const Frame *Owner = commonFrame(Fault.First->In, Fault.Second->In);
  const Node *First = siteIn(Owner, *Fault.First),
             *Second = siteIn(Owner, *Fault.Second);
  const Node *Block = Second;
  while (Block && !encloses(Block, First))
    Block = Block->Parent;
  const Node *Statement = Block && Block->is(NodeKind::Block)
                              ? statementIn(*Block, Second)
                              : nullptr;
  if (!Statement || encloses(Statement, First))
    return std::nullopt;
  return barrier(momentBefore(*Statement, Owner, *Fault.Second),
                 Context.Text.before(*Statement, {"__syncthreads();"}),
                 Context.Run.Atoms);
}

std::optional<Fix> makeAtomic(const Access &Update, FlowContext &Context) {
  const Node &Expr = *Update.Expr;
  const Type &Ty = *Update.Ty;
  const Rewriter &Text = Context.Text;
  bool Steps = Expr.is(NodeKind::Step), IsFloat = Ty.Kind == TypeKind::Float;
  llvm::StringRef Name = Steps || Expr.Op == Operator::Add ? "Add"
                         : IsFloat                         ? ""
                         : Expr.Op == Operator::Subtract   ? "Sub"
                         : Expr.Op == Operator::BitOr      ? "Or"
                         : Expr.Op == Operator::BitAnd     ? "And"
                         : Expr.Op == Operator::BitXor     ? "Xor"
                                                           : "";
  // An atomic gives the old value, as a postfix step does.
  if (Name.empty() ||
      !(isDiscarded(Expr) || (Steps && Expr.is(NodeForm::Postfix))) ||
      !Expr.Editable || Ty.Volatile ||
      !llvm::is_contained(
          {"int", "unsigned int", "unsigned long long", "float", "double"},
          Ty.Name) ||
      (Ty.Size == 8 && Name == "Sub") ||
      !llvm::all_of(Expr.Children,
                    [](const Node *Each) { return Each->Editable; }))
    return std::nullopt;
  const Node &Cell = *Expr.child(0);
  std::string Address = Cell.is(NodeKind::Deref) && Cell.child(0)->Editable
                            ? Text.of(*Cell.child(0)).str()
                            : "&" + Text.of(Cell).str();
  // In a device function, another caller may pass a thread's own variable.
  return Fix{
      Update.In == Update.In->Grid->Body ? Safety::Safe : Safety::Unsafe,
      "make the update atomic",
      {replace(Expr, llvm::formatv("atomic{0}({1}, {2})", Name, Address,
                                   Steps ? std::to_string(Expr.Number)
                                         : Text.of(*Expr.child(1)).str()))}};
}

void report(const Race &Fault, FlowContext &Context) {
  auto [Earlier, Later] = std::minmax(
      Fault.First, Fault.Second,
      [](const Access *A, const Access *B) { return A->Order < B->Order; });
  auto Verb = [](bool Writes) { return Writes ? "writes" : "reads"; };
  std::string Detail = llvm::formatv(
      "thread {0} {1} {2} and thread {3} {4} it{5}", Fault.FirstThread,
      Verb(Fault.FirstWrites),
      Fault.Offset
          ? "element " + std::to_string(*Fault.Offset / Later->Ty->Size)
          : "an element that data chooses",
      Fault.SecondThread, Verb(Fault.SecondWrites),
      Fault.Loop ? " on a later pass" : "");
  Finding &Found = Context.report(
      Info, Later->place(),
      "threads meet at " + Context.Text.quoted(Later->place()) +
          " with no barrier between" + Fault.Seen.describeValues(Detail));
  if (Earlier != Later)
    Found.Notes.push_back(note(Earlier->place(), "the other access is here"));
  Found.Notes.push_back(
      note(*Later->In->Grid->Expr, "the kernel is launched here"));
  Found.Repair = Earlier == Later && Later->updates() && !Fault.Loop
                     ? makeAtomic(*Later, Context)
                 : Fault.Loop ? endPass(*Fault.Loop, Context)
                              : separate(Fault, Context);
  if (!Found.Repair)
    Found.Declined = "no place between the two is reached by all threads";
}

void check(FlowContext &Context) {
  // What else races in one statement is mended in the next round.
  std::set<Span> Reported;
  for (const Race &Each : Context.hazards().Races) {
    const Access &Later =
        Each.First->Order > Each.Second->Order ? *Each.First : *Each.Second;
    const Node *Statement = statementOf(Later.Expr);
    if (Reported.insert((Statement ? Statement : Later.Expr)->Where.span())
            .second)
      report(Each, Context);
  }
}

} // namespace

extern const FlowRule SharedRace{Info, check, Relies::OnDeviceCode};

} // namespace cudafix
