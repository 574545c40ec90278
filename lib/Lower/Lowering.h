// The state of one file's reduction from Clang's AST to plain data.
#ifndef CUDAFIX_LOWER_LOWERING_H
#define CUDAFIX_LOWER_LOWERING_H

#include "Frontend/ParsedUnit.h"
#include "Index/Summary.h"
#include "Lower/GraphBuilder.h"
#include "clang/AST/AST.h"
#include "llvm/ADT/DenseMap.h"

namespace cudafix {

class Lowering {
public:
  Lowering(const ParsedUnit &Unit, CodeStore &Code)
      : Unit(Unit), Context(Unit.Context), Code(Code) {}

  /// Lowers what Declared defines, and queues what that uses.
  void addRoot(const clang::Decl *Declared);
  /// Lowers the bodies of all the functions met so far.
  void finish();

private:
  using Children = std::vector<const Node *>;

  // Types.cpp
  const Type *type(clang::QualType Source);
  void describeRecord(Type &Result, const clang::RecordDecl &Record);
  std::string spelling(clang::QualType Source) const;

  // Declarations.cpp
  const Variable *variable(const clang::ValueDecl *Declared);
  const Function *function(const clang::FunctionDecl *Declared);
  const Node *body(const clang::FunctionDecl &Defined);
  void addVirtualMethods(const clang::CXXConstructorDecl &Constructor);
  llvm::StringRef key(const clang::ValueDecl &Declared);
  Place typeText(const clang::DeclaratorDecl &Declared);
  Prototype prototype(const clang::FunctionDecl &Declared);
  bool testsArchitecture(const clang::FunctionDecl &Defined) const;

  // Statements.cpp
  Node *statement(const clang::Stmt *Source);
  Node *declaration(const clang::VarDecl &Var, const clang::Stmt &Source);
  Node *declarations(const clang::DeclStmt &Source);
  Node *statementOfKind(const clang::Stmt *Source);
  Node *assembly(const clang::GCCAsmStmt &Source);
  Node *rangeLoop(const clang::CXXForRangeStmt &Source);
  Node *scoped(const clang::Stmt &Source, const clang::Stmt *Init,
               const clang::Stmt *ConditionVariable, Node *Main);

  // Expressions.cpp
  Node *expression(const clang::Expr *Source);
  Node *expressionOfKind(const clang::Expr &Source);
  Node *unknown(const clang::Stmt &Source);
  /// For an expression that Clang's CFG of the function does not hold.
  Node *outsideGraph(const clang::Expr *Source);
  Node *record(const void *Source, Node *Result);

  // Names.cpp
  Node *name(const clang::DeclRefExpr &Source);
  /// For the string by which a kernel is looked up in a module.
  Node *loadedKernel(const clang::Expr &Name, llvm::StringRef Text);
  Node *member(const clang::MemberExpr &Source);
  Node *threadIndex(const clang::Expr &Source, const clang::Expr *Base,
                    llvm::StringRef Axis);
  Node *folded(const clang::Expr &Source);
  Node *throughReference(Node *Address, clang::QualType Declared);

  // Operators.cpp
  Node *cast(const clang::CastExpr &Source);
  Node *unary(const clang::UnaryOperator &Source);
  Node *binary(const clang::BinaryOperator &Source);

  // Objects.cpp
  Node *call(const clang::CallExpr &Source);
  Node *construct(const clang::CXXConstructExpr &Source);
  Node *aggregate(const clang::Expr &Source,
                  llvm::ArrayRef<const clang::Expr *> Values);
  Node *allocation(const clang::CXXNewExpr &Source);
  Node *lambda(const clang::LambdaExpr &Source);

  // Lower.cpp
  Node *make(NodeKind Kind, const clang::Stmt &Source, Children Parts = {});
  /// A node with no text of its own, which stands where Beside does.
  Node *makeImplicit(NodeKind Kind, const Node &Beside, const Type *Ty,
                     Children Parts = {});
  Node *adopt(Node Fresh, Children Parts);
  Place place(const Span &Where);
  Place editablePlace(clang::SourceRange Tokens);

  const ParsedUnit &Unit;
  clang::ASTContext &Context;
  CodeStore &Code;
  /// Null while lowering what is not in the graph of the current function.
  SyntaxMap *Recorded = nullptr;

  llvm::DenseMap<clang::QualType, const Type *> Types;
  llvm::DenseMap<const clang::Decl *, const Variable *> Variables;
  llvm::DenseMap<const clang::Decl *, const Function *> Functions;
  std::vector<std::pair<Function *, const clang::FunctionDecl *>> Pending;
};

} // namespace cudafix

#endif
