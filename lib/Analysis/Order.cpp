#include "Analysis/Order.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

bool isWithin(const Path *Inner, const Path *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->Outer;
  return Inner == Outer;
}

bool mayFollow(const Moment &First, const Moment &Second) {
  if (First.Order >= Second.Order || First.In->Root != Second.In->Root)
    return false;
  for (const Path *Each = First.Along; !isWithin(Second.Along, Each);
       Each = Each->Outer) {
    if (Each->Exits || (Each->Returns && Second.In->isWithin(Each->In)))
      return false;
    for (const Path *Other = Second.Along; Other; Other = Other->Outer) {
      bool OtherCase =
          Each->Origin->is(NodeKind::Case) && Other->Origin->is(NodeKind::Case);
      if (!Each->IsLoop && !Other->IsLoop && Each->Test == Other->Test &&
          (Each->Truth != Other->Truth || OtherCase))
        return false;
    }
  }
  return true;
}

std::vector<const Path *> loopsAround(const Moment &At, const Path *Other) {
  std::vector<const Path *> Loops;
  for (const Path *Each = At.Along; !isWithin(Other, Each); Each = Each->Outer)
    if (Each->IsLoop)
      Loops.push_back(Each);
  return Loops;
}

const Frame *commonFrame(const Frame *A, const Frame *B) {
  while (A && !B->isWithin(A))
    A = A->Caller;
  return A;
}

const Node *siteIn(const Frame *Outer, const Moment &At) {
  const Node *Site = At.Expr;
  for (const Frame *Each = At.In; Each != Outer; Each = Each->Caller) {
    if (!Each)
      return nullptr;
    Site = Each->Site;
  }
  return Site;
}

const Value *valueAt(const Object &Variable, const Moment &At) {
  auto Later =
      llvm::partition_point(Variable.History, [&](const Assignment &Each) {
        return Each.Order <= At.Order;
      });
  if (Later == Variable.History.begin() || Variable.Aliased)
    return nullptr;
  const Assignment &Last = *std::prev(Later);
  return isWithin(At.Along, Last.Along) ? Last.Held : nullptr;
}

bool isUnchanged(const Object &Variable, unsigned First, unsigned Second) {
  auto [Low, High] = std::minmax(First, Second);
  return !Variable.Aliased &&
         llvm::none_of(Variable.History, [&](const Assignment &Each) {
           return Each.Order >= Low && Each.Order < High;
         });
}

} // namespace cudafix
