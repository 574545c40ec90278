#include "SyntaxRules/Stack/Releases.h"
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Edit/StatementSpans.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// True if Node jumps from inside Live, where the array exists, to outside it.
bool leaves(const Outline &Code, const Stmt *Node, Extent Live) {
  if (!Live.contains(Code.position(Node)))
    return false;
  if (const auto *Goto = dyn_cast<GotoStmt>(Node))
    return !Live.contains(Code.extent(Goto->getLabel()->getStmt()).First);
  if (!isa<BreakStmt, ContinueStmt>(Node))
    return isa<ReturnStmt>(Node);
  const Stmt *Target = Node;
  while (!isa<ForStmt, WhileStmt, DoStmt>(Target) &&
         !(isa<SwitchStmt>(Target) && isa<BreakStmt>(Node)))
    Target = Code.parent(Target);
  return !Live.contains(Code.position(Target));
}

/// True if the value may be read from the array, directly or by a pointer.
bool mayRead(const Expr *Value, const VarDecl &Array) {
  return anyWithin(Value, [&](const Stmt *Part) {
    const auto *Unary = dyn_cast<UnaryOperator>(Part);
    const auto *Member = dyn_cast<MemberExpr>(Part);
    return isa<CallExpr, ArraySubscriptExpr>(Part) ||
           bareNameOf(Part) == &Array ||
           (Unary && Unary->getOpcode() == UO_Deref) ||
           (Member && Member->isArrow());
  });
}

class Releaser {
public:
  Releaser(const Outline &Code, const VarDecl &Array)
      : Code(Code), Array(Array),
        Free("free(" + Array.getNameAsString() + ");") {}

  /// False if the jump's text cannot be edited.
  bool addBefore(const Stmt *Jump) {
    std::optional<StatementText> Text = wholeStatement(Code.Unit, *Jump);
    if (!Text || Jump->getBeginLoc().isMacroID())
      return false;
    const auto *Return = dyn_cast<ReturnStmt>(Jump);
    const Stmt *Above = Code.parent(Jump);
    bool InBlock = isa<CompoundStmt>(Above);
    std::vector<std::string> Before{Free}, After;
    if (Return && mayRead(Return->getRetValue(), Array)) {
      // The statement itself now computes the result.
      QualType Type = Code.owner(Jump)->Decl->getReturnType();
      std::string Name =
          Type->isVoidType() ? "" : freshName(Text->file(), "result");
      std::string Declared;
      llvm::raw_string_ostream Out(Declared);
      Type.print(Out, Code.Unit.Context.getPrintingPolicy(), Name);
      Span Keyword = Text->span();
      Keyword.End = Keyword.Begin + StringRef("return").size();
      Edits.push_back({Keyword, Name.empty() ? "(void)" : Declared + " ="});
      Before.clear();
      After = {Free, Name.empty() ? "return;" : "return " + Name + ";"};
      // Without braces, only the last statement of a block may declare the
      // name.
      InBlock = InBlock && cast<CompoundStmt>(Above)->body_back() == Jump;
    }
    if (InBlock)
      Edits.push_back(After.empty() ? Text->prepend(Before, Text->span().Begin)
                                    : Text->append(After));
    else
      llvm::append_range(Edits, Text->enclose(headOf(Code.Unit, *Above, *Jump),
                                              Before, After));
    return true;
  }

  bool addAtEnd(const CompoundStmt &Block) {
    const Stmt *Last = Block.body_back();
    while (const auto *Label = dyn_cast<LabelStmt>(Last))
      Last = Label->getSubStmt();
    const FunctionDecl *Callee = Code.callee(Last);
    if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Last) ||
        (Callee && Callee->isNoReturn()))
      return true;
    std::optional<StatementText> First =
        wholeStatement(Code.Unit, *Block.body_front());
    std::optional<Span> Brace = editableSpan(Code.Unit, Block.getRBracLoc());
    if (!First || !Brace || Block.getRBracLoc().isMacroID())
      return false;
    // Above the brace, so that it is under no #if that the last statement is.
    StringRef File = First->file();
    unsigned Line = lineStart(File, Brace->Begin);
    if (File.slice(Line, Brace->Begin).trim().empty())
      Edits.push_back(
          {{Brace->File, Line, Line},
           indentationAt(File, First->span().Begin).str() + Free + "\n"});
    else
      Edits.push_back(insertBefore(*Brace, Free + " "));
    return true;
  }

  std::vector<Edit> Edits;

private:
  const Outline &Code;
  const VarDecl &Array;
  std::string Free;
};

} // namespace

llvm::Expected<std::vector<Edit>> releaseOnEveryPath(const Outline &Code,
                                                     const DeclStmt &Statement,
                                                     const VarDecl &Array) {
  const auto *Block = dyn_cast<CompoundStmt>(Code.parent(&Statement));
  if (!Block || isa_and_nonnull<StmtExpr>(Code.parent(Block)))
    return llvm::createStringError("its block has no end at which to free it");
  for (StringRef Jump : {"return", "goto", "break", "continue"})
    if (Code.Inactive.mentions(Jump,
                               {Statement.getEndLoc(), Block->getEndLoc()}))
      return llvm::createStringError(
          "another configuration leaves its block, and would not free it");
  Extent Live{Code.position(&Statement) + 1, Code.position(Block) - 1};
  Releaser Writer(Code, Array);
  for (const Stmt *Node : Code.owner(Block)->Statements) {
    if (const auto *Inner = dyn_cast<DeclStmt>(Node);
        Inner && Live.contains(Code.position(Node)))
      for (const Decl *Declared : Inner->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(Declared);
            Named && Named->getDeclName() == Array.getDeclName())
          return llvm::createStringError("another declaration hides its name");
    if (leaves(Code, Node, Live) && !Writer.addBefore(Node))
      return llvm::createStringError(
          "a macro leaves its block, and would not free it");
  }
  if (!Writer.addAtEnd(*Block))
    return llvm::createStringError("a macro ends its block");
  return std::move(Writer.Edits);
}

} // namespace cudafix::syntax
