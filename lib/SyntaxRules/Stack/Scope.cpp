#include "SyntaxRules/Stack/Scope.h"
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudafix::syntax {

Scope::Scope(const Outline &Code, const FunctionOutline &In)
    : Code(Code), In(In) {
  for (const Stmt *Node : In.Statements) {
    CallsSetjmp |= Code.calleeName(Node).ends_with("setjmp");
    if (const auto *Goto = dyn_cast<GotoStmt>(Node)) {
      Jumps.emplace_back(Goto, Goto->getLabel()->getStmt());
      FirstGoto = FirstGoto ? FirstGoto : Goto;
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Jumps.emplace_back(Switch->getCond(), Case);
    } else if (const auto *Statement = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *Declared : Statement->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(Declared)) {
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
  readDirectives();
}

/// Reads the text, for the clauses matter whether or not this build has them.
void Scope::readDirectives() {
  Span Body = reportSpan(Code.Unit, In.Body->getSourceRange());
  StringRef Text =
      sourceText(Code.Unit, In.Body->getSourceRange()).value_or("");
  llvm::Regex ClauseForm("([a-z_]+)[ \t]*\\(([^()]*)\\)");
  for (size_t At = 0; (At = Text.find("pragma", At)) != StringRef::npos;) {
    size_t End = Text.find('\n', At);
    while (End != StringRef::npos &&
           Text.take_front(End).rtrim().ends_with("\\"))
      End = Text.find('\n', End + 1);
    StringRef Line = Text.slice(At + 6, End).ltrim();
    At = End;
    if (!Line.starts_with("omp") && !Line.starts_with("acc"))
      continue;
    IsParallel = true;
    for (SmallVector<StringRef> Match; ClauseForm.match(Line, &Match);) {
      unsigned Begin = Body.Begin + (Match[0].begin() - Text.begin());
      unsigned Size = Match[0].size();
      for (StringRef Word : wordsOf(Match[2]))
        Clauses[Word].push_back(
            {Match[1], {Body.File, Begin, Begin + Size}, Match[2]});
      Line = Line.drop_front(Match[0].end() - Line.begin());
    }
  }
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
  return llvm::any_of(wordsOf(Text), [&](StringRef Word) {
    return LastDeclared.lookup(Word) >= Position;
  });
}

bool Scope::isShadowedBelow(const DeclStmt &Statement, StringRef Text) const {
  return isDeclaredFrom(Code.position(&Statement) + 1, Text);
}

std::optional<StatementText> Scope::hoistPoint(const DeclStmt &Statement,
                                               const Declaration &Whole,
                                               const Declarator &Part) const {
  const Stmt *Target = hoistTarget(Statement);
  // Threads would share what each of them had a copy of.
  if (!Target || (IsParallel && Code.outermostLoop(&Statement)) ||
      Meanings.lookup(Part.Variable->getName()).size() > 1 ||
      isDeclaredFrom(Code.extent(Target).First,
                     (Whole.Specifiers + " " + Part.Suffix).str()))
    return std::nullopt;
  std::optional<StatementText> Point = statementText(Code.Unit, *Target);
  if (!Point || Point->span().File != Part.Bytes.File)
    return std::nullopt;
  StringRef Between =
      Point->file().slice(Point->span().Begin, Part.Bytes.Begin);
  for (StringRef Rest = Between; Rest.contains('#');)
    if (Rest = Rest.split('#').second.ltrim();
        !Rest.starts_with("pragma") ||
        Rest.drop_front(6).ltrim().starts_with("omp"))
      return std::nullopt;
  return Point;
}

std::vector<Clause> Scope::clausesNaming(const DeclStmt &Statement,
                                         StringRef Name) const {
  Span Live = reportSpan(Code.Unit, lifetime(Statement));
  std::vector<Clause> Found = Clauses.lookup(Name);
  llvm::erase_if(Found, [&](const Clause &Next) {
    return Next.Bytes.Begin < Live.Begin || Next.Bytes.Begin > Live.End;
  });
  return Found;
}

} // namespace cudafix::syntax
