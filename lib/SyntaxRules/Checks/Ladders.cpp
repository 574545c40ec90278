#include "SyntaxRules/Checks/Ladders.h"

#include "Edit/StatementSpans.h"
#include "Edit/Tokens.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// The events within a statement.
ArrayRef<Event> eventsIn(const Outline &Code, ArrayRef<Event> All,
                         const Stmt *Node) {
  Extent Whole = Code.extent(Node);
  auto Before = [&](unsigned Position) {
    return llvm::partition_point(All, [&](const Event &Step) {
      return Code.position(Step.Node) < Position;
    });
  };
  return {Before(Whole.First), Before(Whole.Last + 1)};
}

bool closesItsConditionals(StringRef Text) {
  int Depth = 0;
  for (const DirectiveLine &Next : directivesIn(Text)) {
    Depth += Next.opensConditional() - (Next.Name == "endif");
    if (Depth < 0 || (Depth == 0 && Next.Name.starts_with("el")))
      return false;
  }
  return Depth == 0;
}

bool isLaunch(const Event &Step) { return Step.Kind == Event::Launch; }

/// What endsAfter has answered for each statement.
using Endings = llvm::DenseMap<const Stmt *, bool>;

/// True if the block runs to its end, or to the end of its switch, after Child,
/// and makes no other CUDA call on the way.
bool endsAfter(const Outline &Code, ArrayRef<Event> All,
               const CompoundStmt &Block, const Stmt *Child,
               const Endings &Known) {
  const auto *Later =
      llvm::partition_point(Block.body(), [&](const Stmt *Next) {
        return Code.position(Next) <= Code.position(Child);
      });
  for (const Stmt *Next : llvm::make_range(Later, Block.body_end())) {
    if (isa<BreakStmt>(Next)) {
      const Stmt *Target = &Block;
      while (!isLoop(Target) && !isa<SwitchStmt, DoStmt>(Target))
        Target = Code.parent(Target);
      return isa<SwitchStmt>(Target);
    }
    if (!llvm::all_of(eventsIn(Code, All, Next), isLaunch) ||
        anyWithin(Next, llvm::IsaPred<ReturnStmt, GotoStmt, BreakStmt,
                                      ContinueStmt, CXXThrowExpr>))
      return false;
    if (auto Rest = Known.find(Next); Rest != Known.end())
      return Rest->second;
  }
  return true;
}

/// The branches around the launch that it is at the end of, innermost first.
std::vector<const Stmt *> branchesEndingIn(const Outline &Code,
                                           ArrayRef<Event> All,
                                           const Stmt *Node, Endings &Known) {
  std::vector<const Stmt *> Branches;
  bool Breaks = false;
  for (const Stmt *Above; (Above = Code.parent(Node)); Node = Above) {
    if (const auto *Block = dyn_cast<CompoundStmt>(Above)) {
      if (!Breaks && !Known.contains(Node))
        Known.try_emplace(Node, endsAfter(Code, All, *Block, Node, Known));
      if (!Breaks && !Known.lookup(Node))
        break;
      Breaks |= isa<BreakStmt>(Block->body_back());
    } else if (isa<IfStmt, SwitchStmt>(Above)) {
      Breaks &= isa<IfStmt>(Above);
      if (!Breaks)
        Branches.push_back(Above);
    } else if (isLoop(Above) ||
               !isa<SwitchCase, DoStmt, FullExpr, ParenExpr>(Above)) {
      break;
    }
  }
  return Branches;
}

} // namespace

llvm::DenseMap<const Event *, const Stmt *>
findLadders(const Outline &Code, ArrayRef<Event> All,
            ArrayRef<const Event *> Unchecked) {
  llvm::DenseMap<const Stmt *, std::vector<const Event *>> Ending;
  // From the last launch up, so that no block is read more than once.
  Endings Answers;
  for (const Event *Launch : llvm::reverse(Unchecked))
    for (const Stmt *Branch :
         branchesEndingIn(Code, All, Launch->Node, Answers))
      Ending[Branch].push_back(Launch);

  llvm::DenseMap<const Event *, const Stmt *> Ladders;
  for (const auto &[Branch, Launches] : Ending) {
    const auto *If = dyn_cast<IfStmt>(Branch);
    const Stmt *Above = Code.parent(Branch);
    auto Has = [&](const Stmt *Arm) {
      return Arm && llvm::any_of(eventsIn(Code, All, Arm), isLaunch);
    };

    if (Launches.size() < 2 ||
        Launches.size() !=
            size_t(llvm::count_if(eventsIn(Code, All, Branch), isLaunch)) ||
        (If && !(Has(If->getThen()) && Has(If->getElse()))) ||
        !isa<CompoundStmt>(Above))
      continue;
    // With a directive inside, another configuration may end it elsewhere.
    std::optional<StatementText> Text = wholeStatement(Code.Unit, *Branch);
    if (!Text || !closesItsConditionals(
                     Text->file().slice(Text->span().Begin, Text->span().End)))
      continue;
    for (const Event *Launch : Launches)
      if (const Stmt *&Known = Ladders[Launch];
          !Known || Code.position(Known) < Code.position(Branch))
        Known = Branch;
  }
  return Ladders;
}

} // namespace cudafix::syntax
