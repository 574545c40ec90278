// Decides whether an array can leave the stack, in which form, and to where.
#include "SyntaxRules/Stack/MoveToHeap.h"
#include "SyntaxRules/Stack/Releases.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// What cudaMallocHost is sure to align to.
constexpr unsigned PinnedAlignmentBits = 256 * 8;

/// The variable as each instantiation of its template has it.
std::vector<const VarDecl *> instancesOf(const Scope &Around,
                                         const VarDecl &Array) {
  std::vector<const VarDecl *> Found;
  if (!Around.In.Decl->isTemplated())
    return Found;
  for (const FunctionOutline &In : Around.Code.functions()) {
    if (!In.IsInstantiation ||
        In.Body->getBeginLoc() != Around.In.Body->getBeginLoc())
      continue;
    for (const Stmt *Node : In.Statements)
      if (const auto *Statement = dyn_cast<DeclStmt>(Node))
        for (const Decl *Declared : Statement->decls())
          if (isa<VarDecl>(Declared) &&
              Declared->getLocation() == Array.getLocation())
            Found.push_back(cast<VarDecl>(Declared));
  }
  return Found;
}

/// The specifiers and the declarator are taken apart and written anew.
bool isDividedByDirective(const Declaration &Whole, const Declarator &Part) {
  StringRef Head = Whole.Text.file().slice(
      Whole.Text.span().Begin, Part.Bytes.End - Part.Initialiser.size());
  return !directivesIn(Head).empty();
}

/// Why no form will do; empty if one may.
StringRef obstacleTo(const MoveContext &Setting, const DeclStmt &Statement,
                     const VarDecl &Array) {
  const Scope &Around = Setting.Around;
  QualType Type = Array.getType();
  const Stmt *Parent = Around.Code.parent(&Statement);

  if (Around.In.Runs != CodeSide::Host)
    return "the function also runs on the device, which has no std::vector";
  if (Array.isConstexpr() || (Around.In.Decl->isConstexpr() &&
                              !Around.In.Decl->getParentFunctionOrMethod()))
    return "it may be needed in a constant expression";
  if (StringRef Why = Setting.Hazards.obstacleIn(Around.In); !Why.empty())
    return Why;
  if (Around.hasComputedGoto())
    return "a computed goto would skip the destructor that frees it";
  if (!isa<CompoundStmt, SwitchCase, LabelStmt>(Parent))
    return "it is not declared in a block";
  if (anyWithin(Array.getInit(), [](const Stmt *Part) {
        const auto *Held = dyn_cast<MaterializeTemporaryExpr>(Part);
        return Held && Held->getExtendingDecl();
      }))
    return "it keeps a temporary alive, which an object on the heap does not";
  if (Type->getContainedDeducedType())
    return "its type is deduced";
  for (const VarDecl *Instance : instancesOf(Around, Array))
    if (StringRef Why = whyNewCannotMake(*Instance); !Why.empty())
      return Why;
  return whyNewCannotMake(Array);
}

/// Why the move is unsafe; empty if it is safe.
StringRef doubtAbout(const MoveContext &Setting, const VarDecl &Array) {
  const Scope &Around = Setting.Around;
  const ASTContext &Context = Around.Code.Unit.Context;
  if (!Context.getLangOpts().CPlusPlus17 &&
      Context.getBaseElementType(Array.getType())->isDependentType() &&
      Around.Code.hasUnseenCallers(Around.In))
    return "another file may instantiate this with a type that the heap only "
           "aligns from C++17 on";
  return Setting.Hazards.doubtIn(Around.In);
}

bool isFlatList(const Expr *Initialiser) {
  const auto *List = dyn_cast<InitListExpr>(Initialiser->IgnoreImplicit());
  return List && !List->isStringLiteralInit() &&
         !(List->getSyntacticForm() &&
           List->getSyntacticForm()->hasDesignatedInit());
}

bool suitsVector(const Scope &Around, const DeclStmt &Statement,
                 const ArrayText &Text, const ArrayUses &Uses) {
  const VarDecl &Array = Text.Variable;
  const ASTContext &Context = Around.Code.Unit.Context;
  QualType Element = elementOf(Context, Array.getType());
  if (Text.Length.empty() || hasAttributes(Array) || !Uses.suitsVector() ||
      Element->isDependentType() || Element->isBooleanType() ||
      Element->isArrayType() || Element.getCanonicalType().hasQualifiers() ||
      Array.getType().isConstQualified() || !canLiveInVector(Context, Element))
    return false;
  // Each thread's elements would be copied where they were constructed.
  if (!Uses.PrivateClauses.empty() && !Element.isTrivialType(Context))
    return false;
  if (!Text.Initialiser.empty() &&
      !(Array.getType()->isArrayType() && Element->isScalarType() &&
        Context.getLangOpts().CPlusPlus11 && isFlatList(Array.getInit())))
    return false;
  return Uses.Sizes.empty() ||
         !Around.isShadowedBelow(Statement, Text.Element + " " + Text.Length);
}

std::string whyNotPinned(const MoveContext &Setting, const ArrayText &Text,
                         const ArrayUses &Uses, bool IsRepeated) {
  const ASTContext &Context = Setting.Around.Code.Unit.Context;
  QualType Base = Context.getBaseElementType(Text.Variable.getType());
  if (std::string Why = Setting.Pins->whyNot(Text.Variable, Setting.Around.In);
      !Why.empty())
    return Why;
  if (Uses.IsCopied)
    return "a lambda or a thread takes a copy of it";
  if (IsRepeated)
    return "it would be pinned anew on every pass of a loop";
  if (!Text.Initialiser.empty() || !Base.isTrivialType(Context) ||
      Base.isConstQualified() || !Context.getLangOpts().CPlusPlus11)
    return "its elements may need more than zeroing";
  bool IsAligned = hasAttributes(Text.Variable) ||
                   Context.getTypeAlign(Base) > PinnedAlignmentBits;
  return IsAligned ? "it has an alignment of its own" : "";
}

/// An array of fixed rows, whose uses a std::unique_ptr can serve.
bool suitsRows(const Scope &Around, const DeclStmt &Statement,
               const ArrayText &Text, const ArrayUses &Uses) {
  const VarDecl &Array = Text.Variable;
  const ASTContext &Context = Around.Code.Unit.Context;
  const ArrayType *Outer = Context.getAsArrayType(Array.getType());
  return Outer && Context.getAsConstantArrayType(Outer->getElementType()) &&
         !Text.Tail.empty() && !Text.Length.empty() &&
         Text.Initialiser.empty() && !hasAttributes(Array) &&
         Context.getBaseElementType(Array.getType()).isTrivialType(Context) &&
         Uses.suitsVector() && !Uses.IsRange && !Uses.IsCopied &&
         (Uses.Sizes.empty() ||
          (!Array.getType()->isVariablyModifiedType() &&
           !Around.isShadowedBelow(Statement, Text.Length)));
}

/// C has no owner, so each way out of the block gets its own release.
llvm::Error planInC(const Scope &Around, const DeclStmt &Statement,
                    const ArrayText &Text, const ArrayUses &Uses,
                    HeapMove &Move) {
  const VarDecl &Array = Text.Variable;
  if (!Array.getType()->isArrayType() || Text.Length.empty() ||
      hasAttributes(Array) || !Text.Initialiser.empty() ||
      !Uses.suitsPointer() || !Uses.PrivateClauses.empty() ||
      (!Uses.Sizes.empty() && Around.isShadowedBelow(Statement, Text.Length)))
    return llvm::createStringError("in C it would be a pointer, which does not "
                                   "suit its declaration or its uses");
  if (Around.isJumpedOver(Statement))
    return llvm::createStringError("a jump crosses its declaration");
  llvm::Expected<std::vector<Edit>> Releases =
      releaseOnEveryPath(Around.Code, Statement, Array);
  if (!Releases)
    return Releases.takeError();
  Move.Text =
      cantFail(writeHeapForm(Around.Code, Text, Uses, {HeapPlan::Malloc}));
  llvm::append_range(Move.Text.UseEdits, *Releases);
  return llvm::Error::success();
}

/// The error says why no form fits the uses.
llvm::Expected<HeapPlan::Form> formFor(const ArrayText &Text,
                                       const ArrayUses &Uses, bool VectorFits) {
  const VarDecl &Array = Text.Variable;
  if (VectorFits)
    return HeapPlan::Container;
  if (Uses.IsCopied)
    return llvm::createStringError(
        "a lambda or a thread copies it, and only a std::vector, which does "
        "not suit its type or its uses, would keep that copy off the stack");
  if (!Array.getType()->isVariablyModifiedType())
    return HeapPlan::Reference;
  if (Text.Length.empty() || hasAttributes(Array) || !Text.Initialiser.empty())
    return llvm::createStringError(
        "a run-time length cannot be kept along with its initialiser, its "
        "attributes or its typedef");
  return Uses.suitsPointer() ? HeapPlan::Pointer : HeapPlan::Reference;
}

llvm::Error plan(const MoveContext &Setting, const DeclStmt &Statement,
                 const Declaration &Whole, const Declarator &Part,
                 HeapMove &Move) {
  const Scope &Around = Setting.Around;
  const Outline &Code = Around.Code;
  const VarDecl &Array = *Part.Variable;
  ArrayUses Uses = usesOf(Around, Statement, Whole, Array);
  for (StringRef Why : {obstacleTo(Setting, Statement, Array), Uses.Obstacle})
    if (!Why.empty())
      return llvm::createStringError(Why);
  if (isDividedByDirective(Whole, Part))
    return llvm::createStringError("a directive divides its declaration");
  Move.Doubt = doubtAbout(Setting, Array);

  ArrayText Text(Code, Whole, Part);
  if (!Code.Unit.Context.getLangOpts().CPlusPlus)
    return planInC(Around, Statement, Text, Uses, Move);
  QualType Base = Code.Unit.Context.getBaseElementType(Array.getType());
  bool StartsIndeterminate =
      Part.Initialiser.empty() &&
      (Base->isDependentType() || Base.isTrivialType(Code.Unit.Context));
  bool InLoop = Code.outermostLoop(&Statement);
  bool IsJumpedOver = Around.isJumpedOver(Statement);
  if (IsJumpedOver ||
      (InLoop && StartsIndeterminate && !Base->isDependentType() &&
       !Array.getType()->isVariablyModifiedType()))
    Move.HoistPoint = Around.hoistPoint(Statement, Whole, Part);
  if (IsJumpedOver && !Move.HoistPoint)
    return llvm::createStringError(
        "a jump crosses its declaration, which cannot be moved above the jump");

  bool IsRepeated = Setting.IsHot || (InLoop && !Move.HoistPoint);
  HeapPlan Plan;
  // An array of a run-time length is sized to be used whole.
  Plan.SkipsZeroing =
      IsRepeated && (InLoop || !Array.getType()->isVariablyModifiedType()) &&
      StartsIndeterminate && !Uses.IsCopied &&
      Code.Unit.Context.getLangOpts().CPlusPlus11 &&
      (Uses.suitsPointer() || !Array.getType()->isVariablyModifiedType());
  if (Setting.Pins)
    Move.NotPinned = whyNotPinned(Setting, Text, Uses, IsRepeated);
  Move.IsPinned = Plan.IsPinned = Setting.Pins && Move.NotPinned.empty();

  // The pinned class has only a part of std::array's members.
  bool VectorFits = !Plan.SkipsZeroing &&
                    !(Plan.IsPinned && isStdArray(Array.getType())) &&
                    suitsVector(Around, Statement, Text, Uses);
  if (llvm::Error Failed =
          formFor(Text, Uses, VectorFits).moveInto(Plan.Chosen))
    return Failed;
  if (!Plan.IsPinned && !VectorFits && suitsRows(Around, Statement, Text, Uses))
    Plan.Chosen = HeapPlan::Rows;
  Move.PrivateClauses = Uses.PrivateClauses;
  return writeHeapForm(Code, Text, Uses, Plan).moveInto(Move.Text);
}

} // namespace

HeapMove planMove(const MoveContext &Setting, const DeclStmt &Statement,
                  const Declaration &Whole, const Declarator &Part) {
  HeapMove Move{Part.Variable};
  if (llvm::Error Failed = plan(Setting, Statement, Whole, Part, Move))
    Move.Declined = llvm::toString(std::move(Failed));
  return Move;
}

} // namespace cudafix::syntax
