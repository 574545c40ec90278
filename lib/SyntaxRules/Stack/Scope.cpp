#include "SyntaxRules/Stack/Scope.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/PragmasAbove.h"

using namespace clang;

namespace cudafix::syntax {

/// With those of a local class's members, an enumeration or a binding.
static std::vector<const NamedDecl *> namesDeclaredBy(const Decl *Declared) {
  std::vector<const NamedDecl *> All;
  if (const auto *Named = dyn_cast<NamedDecl>(Declared))
    All.push_back(Named);
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Declared))
    llvm::append_range(All, Parts->bindings());
  if (isa<TagDecl, CXXMethodDecl>(Declared))
    for (const Decl *Member : cast<DeclContext>(Declared)->decls())
      llvm::append_range(All, namesDeclaredBy(Member));
  return All;
}

static bool mayRedefine(const DirectiveLine &Line) {
  return Line.Name == "undef" || Line.Name == "include" ||
         llvm::is_contained(Line.Operands, "pop_macro");
}

Scope::Scope(const Outline &Code, const FunctionOutline &In)
    : Code(Code), In(In) {
  for (const Stmt *Node : In.Statements) {
    HasComputedGoto |= isa<IndirectGotoStmt>(Node);
    if (const auto *Goto = dyn_cast<GotoStmt>(Node)) {
      Jumps.emplace_back(Goto, Goto->getLabel()->getStmt());
      FirstGoto = FirstGoto ? FirstGoto : Goto;
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Jumps.emplace_back(Switch->getCond(), Case);
    } else if (const auto *Statement = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *Declared : Statement->decls())
        for (const NamedDecl *Named : namesDeclaredBy(Declared)) {
          Meanings[Named->getNameAsString()].insert(Named);
          LastDeclared[Named->getNameAsString()] = Code.position(Node);
        }
    }
  }
  // This walk enters lambdas, whose names a moved declaration could capture.
  anyWithin(In.Body, [&](const Stmt *Node) {
    if (const NamedDecl *Named = bareNameOf(Node))
      Meanings[Named->getName()].insert(Named);
    return false;
  });
  for (const ParmVarDecl *Parameter : In.Decl->parameters())
    Meanings[Parameter->getName()].insert(Parameter);
}

const Stmt *Scope::blockOf(const Stmt *Node) const {
  do
    Node = Code.parent(Node);
  while (isa<SwitchCase, LabelStmt>(Node));
  return Node;
}

SourceRange Scope::lifetime(const DeclStmt &Statement) const {
  return {Statement.getBeginLoc(), blockOf(&Statement)->getEndLoc()};
}

bool Scope::isJumpedOver(const DeclStmt &Statement) const {
  Extent Live{Code.position(&Statement) + 1,
              Code.position(blockOf(&Statement))};
  return llvm::any_of(Jumps, [&](const auto &Jump) {
    return Live.contains(Code.extent(Jump.second).First) &&
           !Live.contains(Code.position(Jump.first));
  });
}

const Stmt *Scope::hoistTarget(const DeclStmt &Statement) const {
  const Stmt *Target = &Statement;
  for (const Stmt *Node = Target; Node; Node = Code.parent(Node))
    if (isLoop(Node) || isa<SwitchStmt>(Node))
      Target = Node;
  if (FirstGoto && Code.position(FirstGoto) < Code.position(Target))
    Target = FirstGoto;
  while (Code.parent(Target) &&
         (FirstGoto ? Code.parent(Target) != In.Body
                    : !isa<CompoundStmt>(Code.parent(Target))))
    Target = Code.parent(Target);
  if (const auto *Unrolled = dyn_cast<AttributedStmt>(Target))
    return Unrolled->getSubStmt();
  return Code.parent(Target) ? Target : nullptr;
}

bool Scope::isDeclaredFrom(unsigned Position, StringRef Text) const {
  MacroWords::Expansion Names = Code.Macros.of(tokenise(Text));
  return llvm::any_of(Names.Words.keys(), [&](StringRef Word) {
    return LastDeclared.lookup(Word) >= Position;
  });
}

bool Scope::isShadowedBelow(const DeclStmt &Statement, StringRef Text) const {
  StringRef Below = coveringText(Code.Unit, lifetime(Statement));
  return isDeclaredFrom(Code.position(&Statement) + 1, Text) ||
         llvm::any_of(directivesIn(Below), mayRedefine);
}

std::optional<InsertionPoint> Scope::hoistPoint(const DeclStmt &Statement,
                                                const Declaration &Whole,
                                                const Declarator &Part) const {
  const Stmt *Target = hoistTarget(Statement);
  // Threads would share what each of them had a copy of.
  if (!Target || (!Parallel.empty() && Code.outermostLoop(&Statement)) ||
      Meanings.lookup(Part.Variable->getName()).size() > 1 ||
      isDeclaredFrom(Code.extent(Target).First,
                     (Whole.Specifiers + " " + Part.Suffix).str()))
    return std::nullopt;
  std::optional<StatementText> Point = statementText(Code.Unit, *Target);
  std::optional<unsigned> Lead = leadOf(Code, Target);
  if (!Point || !Lead || Point->span().File != Part.Bytes.File ||
      Parallel.beginWithin({Part.Bytes.File, *Lead, Part.Bytes.Begin}))
    return std::nullopt;
  // Any other directive may change what the declaration means, or hide it.
  StringRef Between =
      Point->file().slice(Point->span().Begin, Part.Bytes.Begin);
  if (llvm::any_of(directivesIn(Between), [](const DirectiveLine &Next) {
        return Next.Name != "pragma" || mayRedefine(Next);
      }))
    return std::nullopt;
  return InsertionPoint{*Point, *Lead};
}

} // namespace cudafix::syntax
