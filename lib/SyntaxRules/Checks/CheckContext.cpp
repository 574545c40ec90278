#include "SyntaxRules/Checks/CheckContext.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/PragmasAbove.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

bool isInStatementPlace(const Stmt *Parent, const Stmt *Node) {
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return For->getBody() == Node;
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return If->getInit() != Node;
  return !isa<Expr, ReturnStmt, SwitchStmt>(Parent);
}

/// The node's text in the body of a macro that its own file defines.
std::optional<Span> spanInMacroBody(const ParsedUnit &Unit, const Stmt &Node) {
  const SourceManager &Sources = Unit.sources();
  SourceLocation First = Node.getBeginLoc(), Last = Node.getEndLoc();
  if (!Sources.isMacroBodyExpansion(Last))
    return std::nullopt;
  while (Sources.getFileID(First) != Sources.getFileID(Last))
    if (First.isFileID() ||
        !Sources.isAtStartOfImmediateMacroExpansion(First, &First))
      return std::nullopt;
  if (Sources.getFileID(Sources.getSpellingLoc(Last)) !=
      Sources.getFileID(Sources.getExpansionLoc(Last)))
    return std::nullopt;
  return editableSpan(
      Unit, {Sources.getSpellingLoc(First), Sources.getSpellingLoc(Last)});
}

/// True if a macro's own braces or case label hold the statement.
bool isInMacroBlock(const ParsedUnit &Unit, const Stmt &Parent,
                    const Stmt &Node) {
  const SourceManager &Sources = Unit.sources();
  return isa<CompoundStmt, SwitchCase>(Parent) &&
         Parent.getBeginLoc().isMacroID() &&
         Sources.getFileID(Parent.getBeginLoc()) ==
             Sources.getFileID(Node.getEndLoc());
}

} // namespace

llvm::Expected<Span> CheckContext::bytesOf(const Stmt &Node) const {
  const ParsedUnit &Unit = Code.Unit;
  std::optional<Span> Bytes = editableSpan(Unit, Node.getSourceRange());
  SourceLocation Last = Node.getEndLoc();
  if (Last.isFileID()) {
    if (!Bytes)
      return llvm::createStringError("a macro writes a part of it");
    return *Bytes;
  }
  StringRef Name = outerMacro(Unit, Last);
  std::string Macro = "the macro '" + Name.str() + "'";
  FileID File = Unit.sources().getFileID(Unit.sources().getExpansionLoc(Last));
  if (isStringified(Unit, Last))
    return llvm::createStringError(Macro + " also makes a string of it");
  if (Code.Inactive.redefines(Name))
    return llvm::createStringError(
        Macro + " is defined differently in another configuration");
  if (!Bytes && !Chooser.isInUse(Name, File) && !Code.Inactive.mentions(Name))
    Bytes = spanInMacroBody(Unit, Node);
  if (!Bytes)
    return llvm::createStringError("it is written in the body of " + Macro +
                                   ", which has other uses to suit");
  return *Bytes;
}

llvm::Expected<CheckSite> CheckContext::siteOf(const Stmt *Node) const {
  const ParsedUnit &Unit = Code.Unit;
  llvm::Expected<Span> Bytes = bytesOf(*Node);
  if (!Bytes)
    return Bytes.takeError();

  CheckSite Site{*Bytes};
  const Stmt *Parent = Code.parent(Node);
  if (isa<FullExpr>(Parent))
    Parent = Code.parent(Node = Parent);
  if (!isInStatementPlace(Parent, Node))
    return Site;
  Site.Statement = statementText(Unit, *Node);
  if (!Site.Statement) {
    // In a macro or its argument, only a whole block shows what a statement is.
    Site.IsInBlock =
        isInMacroBlock(Unit, *Parent, *Node) ||
        (isa<CompoundStmt>(Parent) &&
         Unit.sources().isMacroArgExpansion(Parent->getBeginLoc()) &&
         editableSpan(Unit, Parent->getSourceRange()));
    if (Site.IsInBlock)
      Site.Room = CheckShape::Block;
    return Site;
  }
  Site.Room = CheckShape::Block;
  const Stmt *Outer = Parent;
  while (isa<SwitchCase, LabelStmt>(Outer))
    Outer = Code.parent(Outer);
  // An OpenMP directive governs the one statement below it.
  if (!isa<CompoundStmt>(Outer) ||
      llvm::any_of(pragmasAbove(Code, Node), std::mem_fn(&Pragma::isParallel)))
    Site.Governor = headOf(Unit, *Parent, *Node);
  return Site;
}

std::vector<Finding> CheckContext::agreed(
    std::vector<std::pair<const Stmt *, Finding>> Found) const {
  const SourceManager &Sources = Code.Unit.sources();
  auto IsInBody = [&](const Stmt *Node) {
    return Node->getEndLoc().isMacroID() &&
           !editableSpan(Code.Unit, Node->getSourceRange());
  };
  // By the text's place: how many expansions have not asked for the same edits.
  llvm::DenseMap<SourceLocation, std::pair<int, const Fix *>> Dissent;
  for (const auto &[Node, Next] : Found) {
    if (!Next.Repair || !IsInBody(Node))
      continue;
    auto &[Count, First] = Dissent[Sources.getSpellingLoc(Node->getEndLoc())];
    First = First ? First : &*Next.Repair;
    Count -= *First == *Next.Repair;
  }
  for (const FunctionOutline &In : Code.functions())
    for (const Stmt *Node : In.Statements)
      if (!Dissent.empty() && !In.IsInstantiation && isa<CallExpr>(Node))
        if (auto Known =
                Dissent.find(Sources.getSpellingLoc(Node->getEndLoc()));
            Known != Dissent.end())
          ++Known->second.first;

  std::vector<Finding> Result;
  for (auto &[Node, Next] : Found) {
    if (Next.Repair && IsInBody(Node) &&
        Dissent.lookup(Sources.getSpellingLoc(Node->getEndLoc())).first != 0) {
      Next.Repair.reset();
      Next.Declined =
          "it is written in a macro, and no one edit suits every expansion";
    }
    Result.push_back(std::move(Next));
  }
  return Result;
}

Finding CheckContext::describe(const Stmt *Node, std::string Message,
                               const Tolerance &Limit) const {
  Finding Found{"", reportSpan(Code.Unit, Node->getSourceRange()),
                std::move(Message)};
  Span Evidence = Limit.Evidence
                      ? reportSpan(Code.Unit, Limit.Evidence->getSourceRange())
                      : Found.Where;
  if (Limit.Check == Tolerance::Warn)
    Found.Notes.push_back({Evidence, "the check only warns: " + Limit.Reason});
  if (Limit.Check == Tolerance::Leave) {
    Found.Declined = Limit.Reason;
    if (Limit.Evidence)
      Found.Notes.push_back({Evidence, "the program does so here"});
  }
  return Found;
}

} // namespace cudafix::syntax
