#include "Lower/Lower.h"
#include "Edit/SourceSpan.h"
#include "Lower/Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudafix {

Place Lowering::place(const Span &Where) {
  return {Code.keep(Where.File), Where.Begin, Where.End};
}

Place Lowering::editablePlace(SourceRange Tokens) {
  std::optional<Span> Where = editableSpan(Unit, Tokens);
  return Where ? place(*Where) : Place();
}

Node *Lowering::adopt(Node Fresh, Children Parts) {
  Fresh.Children = std::move(Parts);
  Node *Result = &Code.Nodes.emplace_back(std::move(Fresh));
  for (const Node *Part : Result->Children)
    if (Part)
      const_cast<Node *>(Part)->Parent = Result;
  return Result;
}

Node *Lowering::record(const void *Source, Node *Result) {
  if (Recorded)
    (*Recorded)[Source] = Result;
  return Result;
}

Node *Lowering::outsideGraph(const Expr *Source) {
  llvm::SaveAndRestore<SyntaxMap *> Paused(Recorded, nullptr);
  return expression(Source);
}

Node *Lowering::make(NodeKind Kind, const Stmt &Source, Children Parts) {
  Node Fresh{Kind};
  SourceRange Tokens = Source.getSourceRange();
  Fresh.Where = editablePlace(Tokens);
  Fresh.Editable = bool(Fresh.Where);
  if (!Fresh.Editable)
    Fresh.Where = place(reportSpan(Unit, Tokens));
  if (Tokens.getBegin().isMacroID())
    Fresh.InMacroArgument =
        Unit.sources().getFileOffset(Unit.sources().getExpansionLoc(
            Tokens.getBegin())) != Fresh.Where.Begin;
  const auto *Value = dyn_cast<Expr>(&Source);
  Fresh.Ty = type(Value ? Value->getType() : Context.VoidTy);
  Fresh.IsAddress = Value && Value->isGLValue();
  return adopt(std::move(Fresh), std::move(Parts));
}

Node *Lowering::makeImplicit(NodeKind Kind, const Node &Beside, const Type *Ty,
                             Children Parts) {
  Node Fresh{Kind};
  Fresh.Implicit = true;
  Fresh.Where = Beside.Where;
  Fresh.Ty = Ty;
  return adopt(std::move(Fresh), std::move(Parts));
}

void Lowering::addRoot(const Decl *Declared) {
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Declared)) {
    for (const FunctionDecl *Instance : Template->specializations())
      addRoot(Instance);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(Declared)) {
    for (const Decl *Instance : Class->specializations())
      addRoot(Instance);
  } else if (const auto *Defined = dyn_cast<FunctionDecl>(Declared)) {
    // A header's inline functions count only where something calls them.
    bool Owned = Unit.sources().isInMainFile(Defined->getLocation()) ||
                 (!Defined->isInlined() && Defined->isExternallyVisible());
    if (Owned && Defined->doesThisDeclarationHaveABody() &&
        !Defined->isDependentContext() && !Defined->isImplicit())
      function(Defined);
  } else if (const auto *Global = dyn_cast<VarDecl>(Declared)) {
    if (!Global->isTemplated() && !Global->getType().isConstQualified() &&
        Global->isThisDeclarationADefinition())
      variable(Global);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(Declared)) {
    for (const Decl *Inner : llvm::cast<DeclContext>(Declared)->decls())
      addRoot(Inner);
  }
}

void Lowering::finish() {
  while (!Pending.empty()) {
    auto [Result, Defined] = Pending.back();
    Pending.pop_back();
    SyntaxMap Nodes;
    llvm::SaveAndRestore Recording(Recorded, &Nodes);
    Result->Body = body(*Defined);
    if (std::optional<ir::Graph> Built =
            buildGraph(*Defined, *Result->Body, Nodes))
      Result->Code = &Code.Graphs.emplace_back(std::move(*Built));
  }
}

UnitSummary summarise(const ParsedUnit &Unit) {
  auto Code = std::make_shared<CodeStore>();
  Lowering Lower(Unit, *Code);
  for (const Decl *Declared : Unit.UserDecls)
    Lower.addRoot(Declared);
  Lower.finish();
  return {Unit.Command.File, Unit.Command.Target,
          Unit.Command.Lang == Language::C, std::move(Code)};
}

} // namespace cudafix
