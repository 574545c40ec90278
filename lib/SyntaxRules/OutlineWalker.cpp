// Builds an Outline.
#include "SyntaxRules/Outline.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// Clang marks lambdas and constexpr functions for both sides; nvcc does not.
template <class Attribute> bool isWrittenWith(const FunctionDecl &Declared) {
  return llvm::any_of(Declared.specific_attrs<Attribute>(),
                      [](const Attr *Found) { return !Found->isImplicit(); });
}

CodeSide sideOf(const FunctionDecl &Declared, CodeSide Otherwise) {
  if (Declared.hasAttr<CUDAGlobalAttr>())
    return CodeSide::Device;
  if (!isWrittenWith<CUDADeviceAttr>(Declared))
    return Otherwise;
  return isWrittenWith<CUDAHostAttr>(Declared) ? CodeSide::HostAndDevice
                                               : CodeSide::Device;
}

} // namespace

class Outline::Walker : public ConstDynamicRecursiveASTVisitor {
  using Base = ConstDynamicRecursiveASTVisitor;

public:
  explicit Walker(Outline &Result) : Result(Result) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *Declared) override {
    const auto *Defined = dyn_cast_or_null<FunctionDecl>(Declared);
    if (!Defined || !Defined->doesThisDeclarationHaveABody() ||
        !Defined->getBody() || Defined->isDefaulted())
      return Base::TraverseDecl(Declared);
    if (Defined->isImplicit() ||
        !Result.Unit.isUserCode(Defined->getBody()->getBeginLoc()))
      return true;
    llvm::SaveAndRestore Outer(Current, enter(*Defined, Defined->getBody()));
    llvm::SaveAndRestore<const Stmt *> Above(Parent, nullptr);
    return Base::TraverseDecl(Declared);
  }

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Lambda->isInitCapture(&Capture))
        TraverseDecl(Capture.getCapturedVar());
    llvm::SaveAndRestore Outer(
        Current, enter(*Lambda->getCallOperator(), Lambda->getBody()));
    llvm::SaveAndRestore<const Stmt *> Above(Parent, nullptr);
    return TraverseStmt(Lambda->getBody());
  }

  bool TraverseCapturedStmt(const CapturedStmt *Region) override {
    return TraverseStmt(Region->getCapturedStmt());
  }

  bool TraverseStmt(const Stmt *Node) override {
    if (!Node)
      return true;
    unsigned First = NextPosition;
    {
      llvm::SaveAndRestore Above(Parent, Node);
      Base::TraverseStmt(Node);
    }
    // An instantiation shares some nodes with its template, which owns them.
    Place Here{Parent, Current, {First, NextPosition++}};
    if (inInstantiation())
      Result.Places.try_emplace(Node, Here);
    else
      Result.Places[Node] = Here;
    (Current ? Current->Statements : Result.FileScope).push_back(Node);
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *Declared) override {
    if (Declared->getIdentifier())
      Result.Names.insert(Declared->getName());
    if (isa<VarDecl, FieldDecl>(Declared) && !inInstantiation())
      Result.Variables.push_back(cast<DeclaratorDecl>(Declared));
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Mention) override {
    const auto *Variable = dyn_cast<VarDecl>(Mention->getDecl());
    if (Variable && (!inInstantiation() || Variable->isLocalVarDeclOrParm()))
      Result.Mentions[Variable->getCanonicalDecl()].push_back(Mention);
    return true;
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Type) override {
    Result.TypeOperands.insert(Type.getUnderlyingExpr()->IgnoreParens());
    return true;
  }

  bool VisitTypeOfExprTypeLoc(TypeOfExprTypeLoc Type) override {
    Result.TypeOperands.insert(Type.getUnderlyingExpr()->IgnoreParens());
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !inInstantiation())
      return true;
    const FunctionDecl *&Agreed =
        Result.InstantiatedCallees.try_emplace(Call->getEndLoc(), Callee)
            .first->second;
    if (Agreed && !ASTContext::hasSameType(Agreed->getReturnType(),
                                           Callee->getReturnType()))
      Agreed = nullptr;
    return true;
  }

private:
  bool inInstantiation() const { return Current && Current->IsInstantiation; }

  FunctionOutline *enter(const FunctionDecl &Defined, const Stmt *Body) {
    FunctionOutline &Entered = Result.Functions.emplace_back(FunctionOutline{
        &Defined, Body,
        sideOf(Defined, Current ? Current->Runs : CodeSide::Host),
        inInstantiation() || Defined.isTemplateInstantiation()});
    if (!Entered.IsInstantiation)
      Result.ByBody[Body->getBeginLoc()] = &Entered;
    Result.DefinesMain |= Defined.isMain();
    return &Entered;
  }

  Outline &Result;
  FunctionOutline *Current = nullptr;
  const Stmt *Parent = nullptr;
  unsigned NextPosition = 1;
};

Outline::Outline(const ParsedUnit &Unit) : Unit(Unit), Inactive(Unit) {
  Walker Walk(*this);
  for (const Decl *Declared : Unit.UserDecls) {
    // Instantiations are reached through their templates.
    const auto *Defined = dyn_cast<FunctionDecl>(Declared);
    if (!Defined || !Defined->isTemplateInstantiation())
      Walk.TraverseDecl(Declared);
  }
  linkCalls();
}

void Outline::linkCalls() {
  for (FunctionOutline &Caller : Functions) {
    if (Caller.IsInstantiation)
      continue;
    for (const Stmt *Node : Caller.Statements) {
      linkAddress(Node);
      const FunctionDecl *Called = callee(Node);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
        Called = Lambda->getCallOperator();
      if (const FunctionOutline *Callee = definition(Called)) {
        Caller.Callees.push_back(Callee);
        ByBody[Callee->Body->getBeginLoc()]->CallSites.push_back(
            cast<Expr>(Node));
      }
    }
  }
  for (const Stmt *Node : FileScope)
    linkAddress(Node);
}

void Outline::linkAddress(const Stmt *Node) {
  const auto *Mention = dyn_cast<DeclRefExpr>(Node);
  const FunctionOutline *Named =
      Mention ? definition(dyn_cast<FunctionDecl>(Mention->getDecl()))
              : nullptr;
  if (!Named)
    return;
  const auto *Call = dyn_cast_or_null<CallExpr>(consumer(Node));
  if (!Call || Call->getCallee() != Node)
    ByBody[Named->Body->getBeginLoc()]->AddressSites.push_back(Mention);
}

} // namespace cudafix::syntax
