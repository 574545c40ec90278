#include "FlowRules/Sizes/ByteUses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

namespace cudafix {
namespace {

/// A few times a millionth, as in "twice the size, in megabytes".
constexpr double LargestUnitFactor = 1e-5;
constexpr unsigned DeepestFigure = 3;

std::optional<double> constantIn(const Node *Expr) {
  Expr = withoutCasts(Expr);
  if (Expr->is(NodeKind::Constant))
    return Expr->Number;
  if (Expr->is(NodeKind::Fraction))
    return llvm::bit_cast<double>(Expr->Number);
  if (!Expr->is(Operator::Multiply))
    return std::nullopt;
  auto Left = constantIn(Expr->child(0)), Right = constantIn(Expr->child(1));
  return Left && Right ? std::optional(*Left * *Right) : std::nullopt;
}

/// The whole product that a number is a factor of.
struct Product {
  const Node *Top;
  /// Its constant factors and divisors.
  double Scale = 1;
  bool IsRate = false;

  explicit Product(const Node &Factor) : Top(&Factor) {
    for (const Node *Up = Top->Parent; Up; Top = Up, Up = Up->Parent) {
      if (Up->is(NodeKind::Cast) || Up->is(NodeKind::Load))
        continue;
      bool IsLeft = Up->child(0) == Top,
           Divides = Up->is(Operator::Divide) && IsLeft;
      if (!Divides && !Up->is(Operator::Multiply))
        break;
      std::optional<double> Other = constantIn(Up->child(IsLeft ? 1 : 0));
      if (Other > 0)
        Scale *= Divides ? 1 / *Other : *Other;
      IsRate |= Divides && !Other && Up->Ty->Kind == TypeKind::Float;
    }
  }
};

/// Whether the figure is printed or divided by a time, perhaps by way of a
/// local. A tolerance that grows with a count is not.
bool isReported(const Product &Figure, const Function &Owner, unsigned Depth) {
  const Node *User = Figure.Top->Parent;
  if (Figure.IsRate || (User && User->is(NodeKind::Call) && User->Callee &&
                        prints(*User->Callee)))
    return true;
  return User && User->is(NodeKind::Declare) && Depth < DeepestFigure &&
         !anyNode(
             Owner.Body,
             [&](const Node &Part) {
               return Part.is(NodeKind::Name) && Part.Var == User->Var &&
                      !isReported(Product(Part), Owner, Depth + 1);
             });
}

bool isDeviceMemorySize(const Node *Expr) {
  const Variable *Read = variableRead(Expr);
  return Read && !Read->Where && Read->Name == "totalGlobalMem";
}

bool isByteParameter(const Function &Callee, const Node &Use) {
  size_t Index =
      llvm::find(Use.Parent->Children, &Use) - Use.Parent->Children.begin() - 1;
  if (Callee.Name == "cudaBindTexture")
    return Index + 1 == Callee.Parameters.size();
  return Callee.Name == "glBufferData" && Index == 1;
}

} // namespace

bool prints(const Function &Callee) {
  return Callee.Library &&
         (Callee.Name.ends_with("printf") || Callee.Name == "operator<<");
}

bool wantsBytes(const Node &Use, const Function &Owner) {
  const Node &User = *Use.Parent;
  if (User.is(NodeKind::Launch))
    return User.child(3) == &Use;
  if (User.is(NodeKind::Call))
    return User.Callee && !User.Callee->Body &&
           isByteParameter(*User.Callee, Use);
  Product Figure(Use);
  if (const Node *Test = Figure.Top->Parent;
      Test && Test->is(NodeKind::Binary) && Test->Op >= Operator::Less &&
      Test->Op <= Operator::GreaterEqual)
    return llvm::any_of(Test->Children, isDeviceMemorySize);
  return Figure.Scale <= LargestUnitFactor && isReported(Figure, Owner, 0);
}

} // namespace cudafix
