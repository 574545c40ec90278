// One walk over the user's code in a parsed file, shared by all the rules:
// its functions, who calls whom, and each statement's place.
#ifndef CUDAFIX_SYNTAXRULES_OUTLINE_H
#define CUDAFIX_SYNTAXRULES_OUTLINE_H

#include "Core/Conventions.h"
#include "Edit/MacroWords.h"
#include "Frontend/ParsedUnit.h"
#include "clang/AST/ExprCXX.h"
#include <deque>

namespace cudafix::syntax {

enum class CodeSide { Host, HostAndDevice, Device };

/// The value of an integer constant. One above INT64_MAX gives INT64_MAX.
std::optional<int64_t> constantValue(const clang::Expr *Value,
                                     const clang::ASTContext &Context);

/// A function or lambda with a body.
struct FunctionOutline {
  const clang::FunctionDecl *Decl;
  const clang::Stmt *Body;
  CodeSide Runs = CodeSide::Host;
  bool IsInstantiation = false;
  /// In post-order, so operands come first. A lambda's body is its own.
  std::vector<const clang::Stmt *> Statements;
  /// The call graph joins functions as they are written, not instantiations.
  std::vector<const clang::Expr *> CallSites;
  std::vector<const FunctionOutline *> Callees;
  std::vector<const clang::Expr *> AddressSites;

  /// Its address is taken, so it may be called from anywhere.
  bool escapes() const { return !AddressSites.empty(); }
};

/// The positions, in post-order, of a statement (Last) and all within it.
struct Extent {
  unsigned First = 0;
  unsigned Last = 0;

  bool contains(unsigned Position) const {
    return First <= Position && Position <= Last;
  }
};

class Outline {
public:
  explicit Outline(const ParsedUnit &Unit);

  const ParsedUnit &Unit;
  const InactiveCode Inactive;
  const MacroWords Macros{Unit, Inactive};

  const std::deque<FunctionOutline> &functions() const { return Functions; }
  /// Statements outside any function, such as the initialisers of globals.
  llvm::ArrayRef<const clang::Stmt *> fileScope() const { return FileScope; }
  /// Variables, parameters and fields, without those of instantiations.
  llvm::ArrayRef<const clang::DeclaratorDecl *> variables() const {
    return Variables;
  }

  /// Null for a function's body.
  const clang::Stmt *parent(const clang::Stmt *Node) const {
    return Places.lookup(Node).Parent;
  }
  /// The nearest ancestor that is no cast or parenthesis. Node becomes its
  /// child.
  const clang::Stmt *consumer(const clang::Stmt *&Node) const;
  const FunctionOutline *owner(const clang::Stmt *Node) const {
    return Places.lookup(Node).Owner;
  }
  Extent extent(const clang::Stmt *Node) const {
    return Places.lookup(Node).Positions;
  }
  unsigned position(const clang::Stmt *Node) const { return extent(Node).Last; }
  const clang::Stmt *outermostLoop(const clang::Stmt *Node) const;

  /// In source order.
  llvm::ArrayRef<const clang::DeclRefExpr *>
  mentions(const clang::ValueDecl *Named) const;
  const clang::DeclRefExpr *nextMention(const clang::ValueDecl *Named,
                                        const clang::Stmt *After) const;
  /// True if decltype or typeof takes the type of just this expression.
  bool isTypeOperand(const clang::Expr *Value) const {
    return TypeOperands.contains(Value);
  }
  /// The variable that Value is assigned to or initialises.
  const clang::VarDecl *receiver(const clang::Stmt *Value) const;

  /// Also settles a call in a template, if its candidates or instantiations
  /// agree on the type of the result.
  const clang::FunctionDecl *callee(const clang::Stmt *Call) const;
  /// The callee's name if it is a plain one, or else "".
  llvm::StringRef calleeName(const clang::Stmt *Call) const;
  /// Null if the body is not in this file's user code.
  const FunctionOutline *definition(const clang::FunctionDecl *Declared) const;
  /// True if code that this file does not show may call it.
  bool hasUnseenCallers(const FunctionOutline &Callee) const;
  /// Roots and all that they call.
  llvm::DenseSet<const FunctionOutline *>
  reachableFrom(std::vector<const FunctionOutline *> Roots) const;

  /// True if the user's active code, or a macro, has that name.
  bool declares(llvm::StringRef Name) const;
  /// True if the user's code, active or not, or a macro has that name.
  bool isTaken(llvm::StringRef Name) const;
  /// The project's check that helpers go below, if its header is above Where.
  const clang::MacroInfo *homeMacro(const Conventions &ProjectStyle,
                                    clang::SourceLocation Where) const;

private:
  class Walker;
  struct Place {
    const clang::Stmt *Parent = nullptr;
    const FunctionOutline *Owner = nullptr;
    Extent Positions;
  };
  void linkCalls();
  void linkAddress(const clang::Stmt *Node);

  std::deque<FunctionOutline> Functions;
  std::vector<const clang::Stmt *> FileScope;
  std::vector<const clang::DeclaratorDecl *> Variables;
  llvm::DenseMap<const clang::Stmt *, Place> Places;
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::DeclRefExpr *>>
      Mentions;
  llvm::DenseMap<clang::SourceLocation, FunctionOutline *> ByBody;
  /// By the call's last token. Null where instantiations disagree.
  llvm::DenseMap<clang::SourceLocation, const clang::FunctionDecl *>
      InstantiatedCallees;
  llvm::DenseSet<const clang::Expr *> TypeOperands;
  llvm::StringSet<> Names;
  bool DefinesMain = false;
};

/// The variable that Value names, behind casts and parentheses.
const clang::VarDecl *variableOf(const clang::Expr *Value);

/// What Node names without an object: a variable, a function or a member of
/// this. Null if it is no such name.
const clang::NamedDecl *bareNameOf(const clang::Stmt *Node);
bool isLoop(const clang::Stmt *Node);
/// True if both do the same to the same things, however they are spelled.
bool isSameExpression(const clang::ASTContext &Context, const clang::Expr *One,
                      const clang::Expr *Other);

/// The functions and lambdas of this file that are named or written below Root.
std::vector<const FunctionOutline *> functionsNamedIn(const Outline &Code,
                                                      const clang::Stmt *Root);

/// Visits Root and all below it until Matches returns true.
bool anyWithin(const clang::Stmt *Root,
               llvm::function_ref<bool(const clang::Stmt *)> Matches);

} // namespace cudafix::syntax

#endif
