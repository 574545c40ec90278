#include "Analysis/Threads/Uniformity.h"
#include "Core/Text.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "divergent-barrier",
    "Only some threads of a block reach a barrier",
    R"(A barrier under a branch or in a loop must be reached by all threads of a block, or
by none. Otherwise the kernel may hang, or pair the barrier with another one. The
finding names a thread that comes and one that does not.

Threads that have returned hold up no barrier, so an early `return` is reported
only if the others go on to read what those threads would have stored.)",
    R"(Safe: a barrier that ends or opens its branch moves out of it. Unsafe: the branch
is split in two around it. There is no fix in a loop or after a return.)",
    "if (t < n) {\n  tile[t] = in[t];\n  __syncthreads();\n}\n",
    "if (t < n) {\n  tile[t] = in[t];\n}\n__syncthreads();\n"};

/// Whether the branch can be closed at Statement and opened again.
bool canSplit(const Node &Branch, const Node &Statement) {
  const Node &Test = *Branch.child(0), &Body = *Branch.child(1);
  auto IsBefore = [&](const Node &Part) {
    return Part.Where.End <= Statement.Where.Begin;
  };
  return Test.Editable && !hasEffects(&Test) &&
         !anyNode(&Test,
                  [](const Node &Part) {
                    return Part.is(NodeKind::Load) &&
                           (!Part.child(0)->is(NodeKind::Name) ||
                            Part.child(0)->Var->Kind > Storage::Parameter);
                  }) &&
         !anyNode(&Body, [&](const Node &Part) {
           if (Part.is(NodeKind::Declare) && IsBefore(Part))
             return anyNode(&Body, [&](const Node &Use) {
               return Use.Var == Part.Var && !IsBefore(Use);
             });
           return Part.is(NodeKind::Name) && mentions(&Test, Part.Var) &&
                  !Part.Parent->is(NodeKind::Load);
         });
}

std::optional<Fix> moveOut(const Barrier &At, FlowContext &Context) {
  const Rewriter &Text = Context.Text;
  const Node &Statement = *At.Expr;
  const Node *Body = Statement.Parent, *Branch = Body ? Body->Parent : nullptr;
  if (statementOf(&Statement) != &Statement || !Body->is(NodeKind::Block) ||
      !Branch || !Branch->is(NodeKind::If) || Branch->child(2) ||
      statementOf(Branch) != Branch || anyNode(Body, [](const Node &Part) {
        return Part.is(NodeKind::Return) || Part.is(NodeKind::Goto) ||
               Part.is(NodeKind::Break) || Part.is(NodeKind::Continue);
      }))
    return std::nullopt;
  Uniformity Comes =
      uniformityOf(momentBefore(*Branch, At.In, At), Context.Run.Atoms);
  if (Comes == Uniformity::Divergent)
    return std::nullopt;
  std::string Line = Text.of(Statement).str() + ";";
  Fix Repair{Comes == Uniformity::Proved ? Safety::Safe : Safety::Unsafe,
             "let all threads reach the barrier"};
  if (Body->Children.back() == &Statement ||
      Body->Children.front() == &Statement) {
    Repair.Edits = Body->Children.back() == &Statement
                       ? Text.after(*Branch, {Line})
                       : Text.before(*Branch, {Line});
    Repair.Edits.push_back(Text.remove(Statement));
    return Repair;
  }
  llvm::StringRef File = Text.file(Statement.Where.File);
  if (!canSplit(*Branch, Statement))
    return std::nullopt;
  Repair.Level = Safety::Unsafe;
  Repair.Edits = {Text.remove(Statement)};
  Repair.Edits[0].Text = llvm::formatv("{0}}\n{0}{1}\n{0}if ({2}) {{\n",
                                       indentationAt(File, Branch->Where.Begin),
                                       Line, Text.of(*Branch->child(0)));
  return Repair;
}

void check(FlowContext &Context) {
  for (const Divergence &Fault : Context.hazards().Divergences) {
    // The other threads may come to the same barrier by another name.
    if (llvm::any_of(Fault.At->In->Grid->Barriers, [&](const Barrier *Each) {
          return Each->Is == Barrier::Split &&
                 uniformityOf(*Each, Context.Run.Atoms) != Uniformity::Proved;
        }))
      continue;
    std::string Detail =
        Fault.Absent.empty()
            ? "each thread's own data decides"
            : llvm::formatv("thread {0} comes and thread {1} {2}",
                            Fault.Present, Fault.Absent,
                            Fault.Stale ? "has returned" : "does not")
                  .str();
    Finding &Found =
        Context.report(Info, *Fault.At->Expr,
                       "only some threads of the block reach this barrier" +
                           Fault.Seen.describeValues(Detail));
    if (Fault.Stale)
      Found.Notes.push_back(note(
          *Fault.Stale->Expr, "this reads what that thread would have stored"));
    Found.Notes.push_back(
        note(*Fault.At->In->Grid->Expr, "the kernel is launched here"));
    Found.Repair = moveOut(*Fault.At, Context);
    if (!Found.Repair)
      Found.Declined = "only the author knows what the other threads should do";
  }
}

} // namespace

extern const FlowRule DivergentBarrier{Info, check, Relies::OnDeviceCode};

} // namespace cudafix
