// The syntax of functions, as trees of plain data. Templates are instantiated,
// macros expanded, references are pointers, and every read of memory is a Load.
#ifndef CUDAFIX_IR_CODE_H
#define CUDAFIX_IR_CODE_H

#include "Core/Finding.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace cudafix {

struct Function;
struct Node;
struct Variable;
namespace ir {
struct Graph;
}

/// A Span that does not own its file name. File is empty for no place.
struct Place {
  llvm::StringRef File;
  unsigned Begin = 0;
  unsigned End = 0;

  explicit operator bool() const { return !File.empty(); }
  bool operator==(const Place &) const = default;
  Span span() const { return {File.str(), Begin, End}; }
};

enum class TypeKind : uint8_t { Void, Integer, Float, Pointer, Array, Record };

/// The library classes whose behaviour the analysis knows.
enum class Container : uint8_t {
  None,
  Vector,
  DeviceVector,
  FixedArray,
  SmartPointer,
};

struct Type {
  TypeKind Kind = TypeKind::Void;
  Container Model = Container::None;
  bool Signed = false;
  bool Const = false;
  bool Volatile = false;
  bool Reference = false;
  /// A container whose memory does not come from the standard allocator.
  bool CustomAllocator = false;
  /// In bytes; 0 when incomplete or known only at run time.
  int64_t Size = 0;
  /// Canonical and unqualified, so equal in every file.
  llvm::StringRef Name;
  /// As the source spells it; empty where no one spelling suits a template.
  llvm::StringRef Spelling;
  /// What a pointer, array or container holds.
  const Type *Element = nullptr;
  /// Base classes, which have no name, then members.
  std::vector<const Variable *> Fields;
  const Function *Destructor = nullptr;
  /// Of a unique_ptr: the call operator of the program's own deleter.
  const Function *Deleter = nullptr;

  bool isScalar() const {
    return Kind == TypeKind::Integer || Kind == TypeKind::Float ||
           Kind == TypeKind::Pointer;
  }
};

enum class Storage : uint8_t {
  Local,
  Parameter,
  Field,
  Global,
  Device,
  Managed,
  Shared,
  DynamicShared,
};

struct Variable {
  llvm::StringRef Name;
  /// Equal in every file that sees the variable; empty if only one can.
  llvm::StringRef Key;
  const Type *Ty = nullptr;
  Storage Kind = Storage::Local;
  bool Defined = true;
  /// An attribute lets other code reach it, as `alias` and `cleanup` do.
  bool HasAttribute = false;
  /// Of a field, in bytes.
  int64_t Offset = 0;
  Place Where;
  /// The type's text, if it is editable and declares nothing else.
  Place TypeText;
  /// The initialiser of a variable that outlives calls, or of a constant.
  const Node *Initial = nullptr;
  const ir::Graph *Initialiser = nullptr;
};

/// Where a function may run.
enum class Side : uint8_t { Host, Device, Both, Kernel };

/// One declaration's parameter list, as text.
struct Prototype {
  /// Empty for the parameters that cannot be edited.
  std::vector<Place> Parameters;
  /// The parameters' names; an unnamed one's is the point where it would go.
  std::vector<Place> Names;
};

struct Function {
  llvm::StringRef Name;
  /// Equal in every file that sees the function; empty if only one can.
  llvm::StringRef Key;
  Side Runs = Side::Host;
  /// Declared in a system header.
  bool Library = false;
  /// The outermost one.
  llvm::StringRef Namespace;
  bool NoReturn = false;
  bool Virtual = false;
  bool Pure = false;
  bool Instantiated = false;
  /// Has a branch under __CUDA_ARCH__ that the summary lacks.
  bool HidesDeviceCode = false;
  /// The same for the host's branch, in a summary of the device pass.
  bool HidesHostCode = false;
  /// A kernel that is looked up in a module. Only its name is known.
  bool LoadedByName = false;
  /// The class of a non-static member, const for a const member.
  const Type *Owner = nullptr;
  const Type *Result = nullptr;
  std::vector<const Variable *> Parameters;
  std::vector<Prototype> Prototypes;
  Place Where;
  /// A constructor's starts with its member initialisers.
  const Node *Body = nullptr;
  /// Null without a body, or if a jump goes into the middle of a loop.
  const ir::Graph *Code = nullptr;
  /// The virtual functions that this one overrides, directly or not.
  std::vector<const Function *> Overrides;
  /// Of a constructor: the virtual functions that its class declares.
  std::vector<const Function *> VirtualMethods;
  /// From __launch_bounds__; 0 if there is none.
  int64_t MaxThreads = 0;
};

/// The comments list a node's children. Those marked ? may be null.
enum class NodeKind : uint8_t {
  Constant,
  Fraction,    // Number has the bits of a double
  SizeOf,      // of Subject
  Unknown,     // operands; those that are addresses may be written
  Name,        // the address of Var
  Callable,    // Callee; Subject is the object that a static member is named by
  This,        //
  ThreadIndex, // Number is 3 * Builtin + axis
  Member,      // object; Number is the offset, and Var null for a base
  Subscript,   // pointer, index
  Element,     // range; the address of any one of its elements
  Deref,       // pointer
  AddressOf,   // address
  Load,        // address
  Cast,        // operand
  Unary,       // operand
  Binary,      // left, right
  Assign,      // address, value; Op is None for plain assignment
  Step,        // address; ++ or --, by Number
  Conditional, // condition, then, else
  Call,        // callee, [object,] arguments
  Launch,      // kernel, grid, block, shared, stream, arguments
  Construct,   // arguments of the constructor Callee
  Aggregate,   // Parts; the rest is zero
  Part,        // value; Number is the offset
  Temporary,   // value; gives its address
  Owned,       // value; destroyed with the full expression
  New,         // count?, initialiser?, placement?; of Subject
  Delete,      // pointer; of Subject
  Lambda,      // Captures
  Capture,     // value? (null by reference); Var is null for this
  Block,       // statements?; an implicit one opens no scope
  Declare,     // initialiser?, run-time length?; of Var
  If,          // condition, then, else?
  Loop,        // condition?, step?, body
  Switch,      // value, body
  Case,        // statement
  Try,         // body, handlers
  Label,       // statement; Number identifies it
  Goto,        // Number is its label's
  Break,
  Continue,
  Return, // value?; or Var, a local whose copy is elided
  Throw,  // value?
};

enum class Builtin : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

// clang-format off
enum class Operator : uint8_t {
  None, Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight,
  BitAnd, BitOr, BitXor, Less, LessEqual, Greater, GreaterEqual, Equal,
  NotEqual, And, Or, Comma, Negate, Not, Complement,
};
// clang-format on

/// Tells apart the nodes of one kind.
enum class NodeForm : uint8_t {
  Usual,
  /// new[] or delete[].
  Array,
  Postfix,
  DoWhile,
  DefaultCase,
  /// A Temporary that a reference keeps alive.
  LifetimeExtended,
  /// A Block such as the scope of a for statement.
  NoBraces,
  /// A SizeOf that is not given a type.
  OfExpression,
  /// A Construct that runs no code.
  Trivial,
  Virtual,
  /// Inline assembly that is neither of the next two.
  Assembly,
  /// Inline assembly with an exit or a trap.
  MayEndThread,
  /// Inline assembly with a barrier, or an access by which threads can signal.
  MayWait,
  /// A Declare whose variable is given to a function as its scope ends.
  HasCleanup,
  /// An Owned temporary that is never made.
  Elided,
  /// A Constant that a macro or an enumerator stands for.
  Named,
};

struct Node {
  NodeKind Kind = NodeKind::Unknown;
  Operator Op = Operator::None;
  /// Where is exactly this node's text, and may be rewritten.
  bool Editable = false;
  bool InMacroArgument = false;
  /// Added by the compiler: a conversion, or a default argument.
  bool Implicit = false;
  /// Evaluates to the address of a Ty.
  bool IsAddress = false;
  NodeForm Form = NodeForm::Usual;
  /// A New or Delete that does not use the global heap.
  bool CustomAllocator = false;
  /// A loop that a pragma, or some other token that is no statement, precedes.
  bool Annotated = false;
  int64_t Number = 0;
  Place Where;
  const Type *Ty = nullptr;
  const Type *Subject = nullptr;
  const Variable *Var = nullptr;
  const Function *Callee = nullptr;
  const Node *Parent = nullptr;
  std::vector<const Node *> Children;

  bool is(NodeKind Other) const { return Kind == Other; }
  bool is(NodeForm Wanted) const { return Form == Wanted; }
  void setFormIf(NodeForm Special, bool Holds) {
    Form = Holds ? Special : NodeForm::Usual;
  }
  bool isAssembly() const {
    return Form >= NodeForm::Assembly && Form <= NodeForm::MayWait;
  }
  bool is(Operator Other) const {
    return Kind == NodeKind::Binary && Op == Other;
  }
  const Node *child(size_t Index) const {
    return Index < Children.size() ? Children[Index] : nullptr;
  }
};

const Node *withoutCasts(const Node *Expression);
const Node *withoutImplicitCasts(const Node *Expression);
/// The nearest node above Expression that is no cast; null if there is none.
const Node *consumerOf(const Node &Expression);
/// Whether the function that Named stands for is called there.
bool isCalled(const Node &Named);
/// The variable or field that Expression reads, behind any casts.
const Variable *variableRead(const Node *Expression);
/// Whether Inner is Outer or lies inside it.
bool encloses(const Node *Outer, const Node *Inner);
/// Whether Jump is a break or a continue whose target lies outside Scope.
bool breaksOut(const Node &Jump, const Node &Scope);
/// Whether evaluating Expression may change anything.
bool hasEffects(const Node *Expression);
/// Visits Root and all below it, parents first.
void forEachNode(const Node *Root, llvm::function_ref<void(const Node &)> Use);
bool anyNode(const Node *Root, llvm::function_ref<bool(const Node &)> Test);

} // namespace cudafix

#endif
