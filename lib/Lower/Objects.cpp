// Calls, launches, and the expressions that create objects.
#include "Cuda/CallKinds.h"
#include "Lower/Lowering.h"

using namespace clang;

namespace cudafix {
namespace {

/// Longer initialiser lists are tables, whose values tell the rules nothing.
constexpr size_t MaxParts = 32;

/// The toolkit's functions that only fill in a struct, field by field.
bool makesStruct(const FunctionDecl &Callee) {
  const RecordDecl *Made = Callee.getReturnType()->getAsRecordDecl();
  return Made && Made->getIdentifier() && Callee.getIdentifier() &&
         Callee.getName() == "make_" + Made->getName().str() &&
         Made->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         llvm::all_of(Made->fields(), [](const FieldDecl *Each) {
           return Each->getType()->isScalarType();
         });
}

/// The result of `typeid(A) == typeid(B)` or its opposite, by which old
/// templates choose a branch.
std::optional<bool> comparesTypes(const CallExpr &Source, ASTContext &Context) {
  const auto *Test = dyn_cast<CXXOperatorCallExpr>(&Source);
  if (!Test || (Test->getOperator() != OO_EqualEqual &&
                Test->getOperator() != OO_ExclaimEqual))
    return std::nullopt;
  QualType Sides[2];
  for (unsigned Index : {0, 1}) {
    const auto *Id =
        dyn_cast<CXXTypeidExpr>(Test->getArg(Index)->IgnoreParenImpCasts());
    if (!Id || Id->isPotentiallyEvaluated())
      return std::nullopt;
    Sides[Index] = Id->isTypeOperand() ? Id->getTypeOperand(Context)
                                       : Id->getExprOperand()->getType();
  }
  return Context.hasSameUnqualifiedType(Sides[0], Sides[1]) ==
         (Test->getOperator() == OO_EqualEqual);
}

bool isTrivialAssignment(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->isTrivial() &&
         (Method->isCopyAssignmentOperator() ||
          Method->isMoveAssignmentOperator());
}

} // namespace

Node *Lowering::call(const CallExpr &Source) {
  if (std::optional<bool> Same = comparesTypes(Source, Context)) {
    Node *Constant = make(NodeKind::Constant, Source);
    Constant->Number = *Same;
    return Constant;
  }
  const FunctionDecl *Callee = Source.getDirectCallee();
  if (Callee && !Unit.isUserCode(Callee->getLocation())) {
    if (makesStruct(*Callee))
      return aggregate(Source, {Source.getArgs(), Source.getNumArgs()});
    if (Callee->isConstexpr() && Source.getNumArgs() == 0 &&
        !isa<CXXMemberCallExpr>(Source))
      if (Node *Constant = folded(Source))
        return Constant;
  }

  Children Parts;
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&Source);
  if (Method && Callee) {
    Node *Named = make(NodeKind::Callable, *Source.getCallee());
    Named->Callee = function(Callee);
    Parts = {Named, expression(Method->getImplicitObjectArgument())};
  } else {
    Parts = {expression(Source.getCallee())};
  }
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Source);
  if (Launch)
    for (unsigned Index = 0; Index < 4; ++Index)
      Parts.push_back(expression(Launch->getConfig()->getArg(Index)));
  bool LoadsKernel =
      Callee && Callee->getIdentifier() && looksUpKernel(Callee->getName());
  for (const Expr *Argument : Source.arguments()) {
    const auto *Text = dyn_cast<StringLiteral>(Argument->IgnoreParenCasts());
    Parts.push_back(LoadsKernel && Text && Text->isOrdinary()
                        ? loadedKernel(*Argument, Text->getString())
                        : expression(Argument));
  }

  if (isTrivialAssignment(Callee) && Parts.size() == 3) {
    Node *Value =
        makeImplicit(NodeKind::Load, *Parts[2], Parts[2]->Ty, {Parts[2]});
    return make(NodeKind::Assign, Source, {Parts[1], Value});
  }
  Node *Result =
      make(Launch ? NodeKind::Launch : NodeKind::Call, Source, Parts);
  Result->Callee = Callee ? function(Callee) : nullptr;
  const auto *Member = dyn_cast<MemberExpr>(Source.getCallee()->IgnoreParens());
  Result->setFormIf(NodeForm::Virtual, Callee && Result->Callee->Virtual &&
                                           !(Member && Member->hasQualifier()));
  return Result;
}

Node *Lowering::construct(const CXXConstructExpr &Source) {
  const CXXConstructorDecl *Constructor = Source.getConstructor();
  if (Source.isElidable())
    if (const auto *Held =
            dyn_cast<MaterializeTemporaryExpr>(Source.getArg(0))) {
      Node *Built = expression(Held->getSubExpr());
      // Before C++17, Clang's graph destroys the temporary that is never made.
      if (const Node *Inner = withoutCasts(Built); Inner->is(NodeKind::Owned))
        const_cast<Node *>(Inner)->Form = NodeForm::Elided;
      return Built;
    }
  if (Constructor->isTrivial() && Source.getNumArgs() == 1) {
    Node *Copy = make(NodeKind::Load, Source, {expression(Source.getArg(0))});
    Copy->Implicit = true;
    return Copy;
  }
  if (Constructor->getParent()->getName() == "dim3" &&
      Source.getNumArgs() == 3 && !Source.getType()->isArrayType())
    return aggregate(Source, {Source.getArgs(), Source.getNumArgs()});
  if (Constructor->isTrivial() && Source.requiresZeroInitialization())
    return aggregate(Source, {});

  Children Arguments;
  for (const Expr *Argument : Source.arguments())
    Arguments.push_back(expression(Argument));
  Node *Result = make(NodeKind::Construct, Source, Arguments);
  Result->Callee = function(Constructor);
  addVirtualMethods(*Constructor);
  Result->setFormIf(NodeForm::Trivial, Constructor->isTrivial());
  return Result;
}

Node *Lowering::aggregate(const Expr &Source, ArrayRef<const Expr *> Values) {
  const Type *Whole = type(Source.getType());
  if (Whole->isScalar() && Values.empty())
    return make(NodeKind::Constant, Source);
  bool IsArray = Whole->Kind == TypeKind::Array;
  if (Values.size() > MaxParts)
    return make(NodeKind::Unknown, Source);
  if (!IsArray && !Values.empty() &&
      (Values.size() != Whole->Fields.size() ||
       Source.getType()->isUnionType()))
    return unknown(Source);

  Children Parts;
  for (auto [Index, Each] : llvm::enumerate(Values)) {
    if (!Each)
      continue;
    Node *Value = expression(Each);
    const Variable *Field = IsArray ? nullptr : Whole->Fields[Index];
    Node *Part = makeImplicit(NodeKind::Part, *Value,
                              Field ? Field->Ty : Whole->Element, {Value});
    Part->Var = Field;
    Part->Number = Field ? Field->Offset : Index * Whole->Element->Size;
    Parts.push_back(Part);
  }
  return make(NodeKind::Aggregate, Source, Parts);
}

Node *Lowering::allocation(const CXXNewExpr &Source) {
  const FunctionDecl *Allocator = Source.getOperatorNew();
  bool InPlace = Allocator && Allocator->isReservedGlobalPlacementOperator();
  Node *Result =
      make(NodeKind::New, Source,
           {expression(Source.getArraySize().value_or(nullptr)),
            expression(Source.getInitializer()),
            InPlace ? expression(Source.getPlacementArg(0)) : nullptr});
  Result->setFormIf(NodeForm::Array, Source.isArray());
  Result->Subject = type(Source.getAllocatedType());
  Result->CustomAllocator =
      !Allocator || Unit.isUserCode(Allocator->getLocation());
  return Result;
}

Node *Lowering::lambda(const LambdaExpr &Source) {
  Children Captures;
  for (auto [Taken, Value] :
       llvm::zip(Source.captures(), Source.capture_inits())) {
    if (!Taken.capturesVariable() && !Taken.capturesThis())
      continue;
    const Variable *Var =
        Taken.capturesThis() ? nullptr : variable(Taken.getCapturedVar());
    bool Copies = Var && (Source.isInitCapture(&Taken) ||
                          (Taken.getCaptureKind() == LCK_ByCopy &&
                           Var->Ty->isScalar() && !Var->Ty->Reference));
    Node *Capture =
        make(NodeKind::Capture, Source, {Copies ? expression(Value) : nullptr});
    Capture->Var = Var;
    Captures.push_back(Capture);
  }
  Node *Result = make(NodeKind::Lambda, Source, Captures);
  if (!Source.isGenericLambda())
    Result->Callee = function(Source.getCallOperator());
  return Result;
}

} // namespace cudafix
