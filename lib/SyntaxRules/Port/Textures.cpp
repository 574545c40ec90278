// Ports texture and surface references. Each becomes an object in constant
// memory under its old name, so kernels, device functions and launches keep
// their text, whatever templates and macros lie between.
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Edit/StatementSpans.h"
#include "SyntaxRules/Port/Port.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// "texture", "surface", or the name of their base; empty for any other type.
StringRef referenceKind(QualType Type) {
  const clang::Type *Object =
      Type.getNonReferenceType()->getPointeeOrArrayElementType();
  const NamedDecl *Named = Object->getAsRecordDecl();
  if (const auto *Generic = Object->getAs<TemplateSpecializationType>();
      Generic && !Named)
    Named = Generic->getTemplateName().getAsTemplateDecl();
  return Named && isRemovedApi(*Named) &&
                 (Named->getName().starts_with("texture") ||
                  Named->getName().starts_with("surface"))
             ? Named->getName()
             : "";
}

/// The function that a call names, even where a template leaves it open.
StringRef nameOfCallee(const Stmt *Node) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  const Expr *Callee =
      Call ? Call->getCallee()->IgnoreParenImpCasts() : nullptr;
  const NamedDecl *Named = nullptr;
  if (const auto *Known = dyn_cast_or_null<DeclRefExpr>(Callee))
    Named = Known->getDecl();
  if (const auto *Open = dyn_cast_or_null<OverloadExpr>(Callee))
    for (const NamedDecl *Each : Open->decls())
      Named = isRemovedApi(*Each) ? Each : Named;
  return Named && isRemovedApi(*Named) ? Named->getName() : "";
}

class TexturePorter : public ConstDynamicRecursiveASTVisitor {
public:
  explicit TexturePorter(const Outline &Code) : Code(Code), Unit(Code.Unit) {}

  llvm::Expected<Fix> run() {
    if (Unit.Command.Lang == Language::C)
      return llvm::createStringError(
          "the objects need C++; compile this file as such");
    for (const Decl *Each : Unit.UserDecls)
      TraverseDecl(Each);
    for (const Stmt *Node : allStatements(Code)) {
      if (const auto *Member = dyn_cast<MemberExpr>(Node))
        portAttribute(*Member);
      else if (const auto *Built = dyn_cast<CXXConstructExpr>(Node))
        checkConstruction(*Built);
      else if (StringRef Name = nameOfCallee(Node); Name.starts_with("cuda"))
        portCall(*cast<CallExpr>(Node), Name);
      else if (!Name.empty())
        Called.insert(Name.str());
    }
    if (!Obstacle.empty())
      return llvm::createStringError(Obstacle);
    std::set<std::string> Files;
    for (const Edit &Each : Edits)
      Files.insert(Each.Range.File);
    llvm::set_union(Edits, portUnseenTextures(Unit, Files, Names));
    for (const Edit &Each : Edits)
      Called.insert(StringRef(Each.Text)
                        .split("texobj::")
                        .second.take_while(isIdentifierCharacter)
                        .str());
    Fix Result{Safety::Safe,
               "use texture and surface objects",
               {Edits.begin(), Edits.end()},
               {},
               true};
    for (const std::string &File : Files)
      llvm::append_range(Result.Needs, textureHelpers(File, Called));
    return Result;
  }

  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Type) override {
    const TemplateDecl *Template =
        Type.getTypePtr()->getTemplateName().getAsTemplateDecl();
    if (!Template || !isRemovedApi(*Template))
      return true;
    if (Template->getName() == "texture")
      replace(Type.getTemplateNameLoc(), "texobj::Texture");
    else
      replace(Type.getSourceRange(), "cudaSurfaceObject_t");
    return true;
  }

  bool VisitRecordTypeLoc(RecordTypeLoc Type) override {
    if (StringRef Kind = referenceKind(Type.getType());
        Kind == "textureReference")
      replace(Type.getNameLoc(), "texobj::Handle");
    else if (Kind == "surfaceReference")
      replace(Type.getSourceRange(), "cudaSurfaceObject_t");
    return true;
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    QualType Type = Variable->getType();
    if (!Type->isRecordType() || referenceKind(Type).empty() ||
        !Variable->hasGlobalStorage())
      return true;
    Names.insert(Variable->getName());
    // A reference was private to each file that included its header.
    bool NeedsStatic =
        Variable->getStorageClass() == SC_None &&
        !Unit.sources().isInMainFile(
            Unit.sources().getExpansionLoc(Variable->getLocation()));
    // Of several declarators, the first one's span is as good as any.
    if (std::optional<Span> Whole =
            locate({Variable->getTypeSpecStartLoc(), Variable->getLocation()}))
      Edits.insert(insertBefore(*Whole, NeedsStatic ? "static __constant__ "
                                                    : "__constant__ "));
    return true;
  }

private:
  void decline(StringRef Why) {
    if (Obstacle.empty())
      Obstacle = Why;
  }

  std::optional<Span> locate(SourceRange Tokens) {
    std::optional<Span> Where = writtenSpan(Unit, Tokens);
    if (!Where)
      decline("a macro that cannot be edited writes a texture's type or use");
    return Where;
  }

  void replace(SourceRange Tokens, StringRef Text) {
    if (std::optional<Span> Where = locate(Tokens))
      Edits.insert({*Where, Text.str()});
  }

  void portCall(const CallExpr &Call, StringRef Name) {
    if (StringRef Next = successorOfTextureCall(Name); !Next.empty())
      replace(Call.getCallee()->IgnoreParenImpCasts()->getExprLoc(),
              "texobj::" + Next.str());
    else if (Name.contains("Texture") || Name.contains("Surface"))
      decline("'" + Name.str() +
              "' has no counterpart for objects; keep what the bind returned");
    if (Name == "cudaGetTextureReference" &&
        referenceKind(Call.getArg(1)->IgnoreParenCasts()->getType()).empty())
      decline("the texture that 'cudaGetTextureReference' looks up is not in "
              "sight");
  }

  void checkConstruction(const CXXConstructExpr &Built) {
    if (referenceKind(Built.getType()).empty())
      return;
    const FunctionOutline *In = Code.owner(&Built);
    if (In && In->Runs == CodeSide::Host)
      decline("the host copies a reference, and an object's symbol cannot be "
              "copied");
    if (Built.getNumArgs() == 4 && !isa<CXXDefaultArgExpr>(Built.getArg(3)))
      decline("a constructor is given a format, which is no constant; pass it "
              "to the bind");
  }

  void portAttribute(const MemberExpr &Member) {
    const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
    if (!Field || !isRemovedApi(*Field->getParent()) ||
        !Field->getParent()->getName().ends_with("Reference"))
      return;
    const FunctionOutline *In = Code.owner(&Member);
    if (Field->getParent()->getName() != "textureReference" ||
        (In && In->Runs == CodeSide::Device))
      return decline(
          "only the host's code can name the attributes of a texture object");
    std::optional<Span> Whole =
        locate({Member.getBeginLoc(), Member.getOperatorLoc()});
    if (!Whole)
      return;
    Whole->End -= Member.isArrow() ? 2 : 1;
    Edits.insert(insertBefore(*Whole, "texobj::settings("));
    Edits.insert(insertAfter(*Whole, ")"));
    if (const Stmt *Statement = assignmentTo(&Member);
        Statement && !isAppliedLater(Statement, Member))
      addUpdate(*Statement, textOf(Unit, *Whole).trim());
  }

  /// The outermost expression that assigns to the attribute, if one does.
  const Stmt *assignmentTo(const Stmt *Node) const {
    const Stmt *Above = Code.consumer(Node);
    if (isa_and_nonnull<ArraySubscriptExpr>(Above))
      Above = Code.consumer(Node = Above);
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Above);
    if (!Assignment || !Assignment->isAssignmentOp() ||
        Assignment->getLHS() != Node)
      return nullptr;
    while (isa_and_nonnull<Expr>(Code.parent(Above)))
      Above = Code.parent(Above);
    return Above;
  }

  /// A reference's attributes took effect at the next launch, and an object's
  /// do when it is made. So a bind, or a further assignment, has to come first.
  bool isAppliedLater(const Stmt *Statement, const MemberExpr &Member) const {
    const Expr *Texture = Member.getBase()->IgnoreParenImpCasts();
    auto NamesIt = [&](const Stmt *Root) {
      return anyWithin(Root, [&](const Stmt *Part) {
        const auto *Value = dyn_cast<Expr>(Part);
        return Value && isSameExpression(Unit.Context, Value, Texture);
      });
    };
    const FunctionOutline *In = Code.owner(Statement);
    if (!In)
      return false;
    for (const Stmt *Next : In->Statements) {
      if (Code.position(Next) <= Code.position(Statement))
        continue;
      if (isa<CUDAKernelCallExpr>(Next))
        return false;
      if (nameOfCallee(Next).starts_with("cudaBind") && NamesIt(Next))
        return true;
      const Stmt *Later =
          isa<MemberExpr>(Next) && NamesIt(Next) ? assignmentTo(Next) : nullptr;
      if (Later && Code.parent(Later) == Code.parent(Statement) &&
          isa_and_nonnull<CompoundStmt>(Code.parent(Later)))
        return true;
    }
    return false;
  }

  void addUpdate(const Stmt &Statement, StringRef Texture) {
    std::string Call = "texobj::update(" + Texture.str() + ")";
    const Stmt *Parent = Code.parent(&Statement);
    std::optional<StatementText> Text = Statement.getBeginLoc().isFileID()
                                            ? statementText(Unit, Statement)
                                            : std::nullopt;
    if (Text && isa_and_nonnull<CompoundStmt, SwitchCase>(Parent))
      Edits.insert(Text->append({Call + ";"}));
    else if (Text && Parent)
      llvm::set_union(Edits, Text->enclose(headOf(Unit, *Parent, Statement), {},
                                           {Call + ";"}));
    else if (std::optional<Span> Where = locate(Statement.getSourceRange()))
      Edits.insert(insertAfter(*Where, ", " + Call));
  }

  const Outline &Code;
  const ParsedUnit &Unit;
  std::set<Edit> Edits;
  /// Of the references, and of the helper's functions that are called.
  std::set<StringRef> Names;
  std::set<std::string> Called;
  std::string Obstacle;
};

} // namespace

StringRef successorOfTextureCall(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Case("cudaBindTexture", "bind")
      .Case("cudaBindTexture2D", "bind2D")
      .Case("cudaBindTextureToArray", "bindToArray")
      .Case("cudaBindTextureToMipmappedArray", "bindToMipmappedArray")
      .Case("cudaBindSurfaceToArray", "bindSurface")
      .Case("cudaUnbindTexture", "unbind")
      .Case("cudaGetTextureReference", "find")
      .Default("");
}

llvm::Expected<Fix> portTextures(const Outline &Code) {
  return TexturePorter(Code).run();
}

} // namespace cudafix::syntax
