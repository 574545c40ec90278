#include "Analysis/Sizes/Twins.h"
#include "Analysis/Origin.h"

namespace cudafix {
namespace {

/// Variables and numbers that are multiplied, apart from any sizeof.
struct Product {
  std::multiset<const Variable *> Variables;
  std::multiset<int64_t> Numbers;
  bool HasSizeOf = false;

  /// False if a factor is of another kind.
  bool add(const Node *Factor) {
    Factor = withoutCasts(Factor);
    if (Factor->is(Operator::Multiply))
      return add(Factor->child(0)) && add(Factor->child(1));
    if (Factor->is(NodeKind::Constant))
      Numbers.insert(Factor->Number);
    else if (const Variable *Read = variableRead(Factor))
      Variables.insert(Read);
    else if (Factor->is(NodeKind::SizeOf))
      HasSizeOf = true;
    else
      return false;
    return true;
  }
  bool scales(const Product &Count) const {
    return HasSizeOf && Variables == Count.Variables &&
           Numbers == Count.Numbers;
  }
};

/// The variable or member that holds a pointer, or a table of them.
const Variable *holderOf(const Value *Pointer) {
  const Node *Named = Pointer ? Pointer->Expr : nullptr;
  while (Named && !Named->Var &&
         (Named->is(NodeKind::Cast) || Named->is(NodeKind::Load) ||
          Named->is(NodeKind::AddressOf) || Named->is(NodeKind::Subscript)))
    Named = Named->child(0);
  return Named ? Named->Var : nullptr;
}

bool readSameVariable(const Value *One, const Value *Other) {
  return derivesFrom(One, [&](const Value &Part) {
    return Part.is(NodeKind::Load) && derivesFrom(Other, [&](const Value &Own) {
             return Own.is(NodeKind::Load) && loadSameAddress(Own, Part);
           });
  });
}

/// Whether a factor of Size is a variable that began as Count, as the rest of
/// a reduction does.
bool startsFrom(const Value *Size, const Poly &Count) {
  const Value *Product = sourceOf(Size);
  return Product->is(Operator::Multiply) && !Count.constant() &&
         llvm::any_of(llvm::ArrayRef(Product->From).take_front(2),
                      [&](const Value *Factor) {
                        const Value *Read = uncast(Factor);
                        const Object *Holder =
                            Read->is(NodeKind::Load) && Read->From[1]
                                ? Read->From[1]->Target
                                : nullptr;
                        return Holder && !Holder->History.empty() &&
                               Holder->History.front().Held &&
                               Holder->History.front().Held->Number == Count;
                      });
}

} // namespace

bool isScaledAlike(const Value *Size, const SizeFault &Suspect) {
  return Size && llvm::any_of(factorsOf(Size), [&](const Value *Each) {
           return Each->is(NodeKind::SizeOf) &&
                  Each->Expr->Subject->Name == elementOf(Suspect.Typed)->Name;
         });
}

const ApiCall *findTwin(const SizeFault &Suspect, const Trace &Run,
                        const Value *Into) {
  if (Suspect.Is != Mistake::Count || hasLiteralScale(Suspect) ||
      (Into && !holderOf(Into)))
    return nullptr;
  Product Own;
  bool IsPlain = Own.add(Suspect.Size->Expr) && !Own.Variables.empty();
  for (const ApiCall &Other : Run.Calls) {
    bool IsOwnTransfer = Suspect.Allocated &&
                         llvm::is_contained(Suspect.Allocated->Calls, &Other);
    if ((!Other.Allocated && !IsOwnTransfer) || Other.Count || Other.Height ||
        (Into && holderOf(Other.Result) != holderOf(Into) &&
         Other.Allocated != Into->Target) ||
        !isScaledAlike(Other.Bytes, Suspect))
      continue;
    if (Product Theirs;
        (IsPlain && Other.Bytes->Expr && Theirs.add(Other.Bytes->Expr) &&
         Theirs.scales(Own)) ||
        (Other.total() == Suspect.Meant &&
         readSameVariable(Other.Bytes, Suspect.Size)) ||
        (IsOwnTransfer && startsFrom(Other.Bytes, Suspect.Given)))
      return &Other;
  }
  return nullptr;
}

} // namespace cudafix
