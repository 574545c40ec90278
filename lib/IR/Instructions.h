// The instructions of the IR, one type each. Every type lists its operands
// once, for the printer, the verifier and the cache.
#ifndef CUDAFIX_IR_INSTRUCTIONS_H
#define CUDAFIX_IR_INSTRUCTIONS_H

#include "IR/Code.h"
#include <tuple>
#include <variant>

#define CUDAFIX_OPERANDS(Type, ...)                                            \
  static constexpr const char *Name = #Type;                                   \
  auto operands() { return std::tie(__VA_ARGS__); }                            \
  auto operands() const { return std::tie(__VA_ARGS__); }

namespace cudafix::ir {

/// The result of the instruction with this index.
enum class Register : uint32_t {};
using OptionalRegister = std::optional<Register>;
enum class BlockId : uint32_t {};

struct Constant {
  int64_t Number = {};
  CUDAFIX_OPERANDS(Constant, Number)
};

/// A floating-point constant that is not whole.
struct Fraction {
  int64_t DoubleBits = {};
  CUDAFIX_OPERANDS(Fraction, DoubleBits)
};

struct VariableAddress {
  const Variable *Var = nullptr;
  CUDAFIX_OPERANDS(VariableAddress, Var)
};

struct FunctionAddress {
  const Function *Callee = nullptr;
  CUDAFIX_OPERANDS(FunctionAddress, Callee)
};

struct This {
  CUDAFIX_OPERANDS(This)
};

struct ThreadIndex {
  Builtin Which = {};
  int64_t Axis = {};
  CUDAFIX_OPERANDS(ThreadIndex, Which, Axis)
};

/// Size is 0 for a base class.
struct MemberAddress {
  Register Object = {};
  int64_t Offset = {};
  int64_t Size = {};
  CUDAFIX_OPERANDS(MemberAddress, Object, Offset, Size)
};

struct ElementAddress {
  Register Pointer = {};
  Register Index = {};
  CUDAFIX_OPERANDS(ElementAddress, Pointer, Index)
};

/// The address of the element that a range-for is at.
struct AnyElement {
  Register Range = {};
  CUDAFIX_OPERANDS(AnyElement, Range)
};

/// Gives its operand under another type, as `*p` and `&x` do.
struct Copy {
  Register Operand = {};
  CUDAFIX_OPERANDS(Copy, Operand)
};

struct Load {
  Register Address = {};
  CUDAFIX_OPERANDS(Load, Address)
};

struct Convert {
  Register Operand = {};
  CUDAFIX_OPERANDS(Convert, Operand)
};

struct Unary {
  Operator Op = {};
  Register Operand = {};
  CUDAFIX_OPERANDS(Unary, Op, Operand)
};

struct Binary {
  Operator Op = {};
  Register Left = {};
  Register Right = {};
  CUDAFIX_OPERANDS(Binary, Op, Left, Right)
};

/// The value of && or ||. The branch that skips Right is in the graph.
struct Logical {
  Operator Op = {};
  Register Left = {};
  OptionalRegister Right = {};
  CUDAFIX_OPERANDS(Logical, Op, Left, Right)
};

/// The value of ?:, after the arms have met.
struct Select {
  Register Condition = {};
  OptionalRegister Then = {};
  OptionalRegister Else = {};
  CUDAFIX_OPERANDS(Select, Condition, Then, Else)
};

struct Store {
  Register Address = {};
  Register Value = {};
  CUDAFIX_OPERANDS(Store, Address, Value)
};

/// A compound assignment, ++ or --.
struct Update {
  Operator Op = {};
  Register Address = {};
  Register Amount = {};
  bool GivesOldValue = {};
  CUDAFIX_OPERANDS(Update, Op, Address, Amount, GivesOldValue)
};

/// A member function's first argument is its object.
struct Call {
  Register Callee = {};
  std::vector<Register> Arguments;
  bool Virtual = {};
  CUDAFIX_OPERANDS(Call, Callee, Arguments, Virtual)
};

struct Launch {
  Register Kernel = {};
  Register Grid = {};
  Register Block = {};
  Register SharedBytes = {};
  Register Stream = {};
  std::vector<Register> Arguments;
  CUDAFIX_OPERANDS(Launch, Kernel, Grid, Block, SharedBytes, Stream, Arguments)
};

/// Builds a temporary unless it is told where.
struct Construct {
  const Function *Constructor = nullptr;
  OptionalRegister Into = {};
  std::vector<Register> Arguments;
  bool Trivial = {};
  CUDAFIX_OPERANDS(Construct, Constructor, Into, Arguments, Trivial)
};

/// One part for each child of the instruction's node.
struct Aggregate {
  std::vector<Register> Parts;
  CUDAFIX_OPERANDS(Aggregate, Parts)
};

/// Gives a value an address.
struct Materialise {
  Register Value = {};
  bool Extended = {};
  CUDAFIX_OPERANDS(Materialise, Value, Extended)
};

/// Marks a temporary that has a destructor.
struct OwnTemporary {
  Register Object = {};
  CUDAFIX_OPERANDS(OwnTemporary, Object)
};

/// One copy for each child of the instruction's node that has a value.
struct Closure {
  std::vector<Register> Copies;
  CUDAFIX_OPERANDS(Closure, Copies)
};

struct New {
  OptionalRegister Count = {};
  OptionalRegister Placement = {};
  bool IsArray = {};
  CUDAFIX_OPERANDS(New, Count, Placement, IsArray)
};

/// Fills what a New made. Without a value, it fills an array.
struct Initialise {
  Register Address = {};
  OptionalRegister Value = {};
  CUDAFIX_OPERANDS(Initialise, Address, Value)
};

struct Delete {
  Register Pointer = {};
  bool IsArray = {};
  CUDAFIX_OPERANDS(Delete, Pointer, IsArray)
};

/// What is not modelled. It may write through any operand.
struct Opaque {
  std::vector<Register> Operands;
  bool MayLeave = {};
  CUDAFIX_OPERANDS(Opaque, Operands, MayLeave)
};

/// Length is that of a run-time array.
struct Declare {
  const Variable *Var = nullptr;
  OptionalRegister Initial = {};
  OptionalRegister Length = {};
  CUDAFIX_OPERANDS(Declare, Var, Initial, Length)
};

struct DestroyVariable {
  const Variable *Var = nullptr;
  CUDAFIX_OPERANDS(DestroyVariable, Var)
};

/// Does nothing if the temporary was never built, or has a new owner.
struct DestroyTemporary {
  Register Object = {};
  CUDAFIX_OPERANDS(DestroyTemporary, Object)
};

struct EndLifetime {
  const Variable *Var = nullptr;
  CUDAFIX_OPERANDS(EndLifetime, Var)
};

/// Elided is a local that is built in the place of the result.
struct SetResult {
  OptionalRegister Value = {};
  const Variable *Elided = nullptr;
  CUDAFIX_OPERANDS(SetResult, Value, Elided)
};

using Operation =
    std::variant<Constant, Fraction, VariableAddress, FunctionAddress, This,
                 ThreadIndex, MemberAddress, ElementAddress, AnyElement, Copy,
                 Load, Convert, Unary, Binary, Logical, Select, Store, Update,
                 Call, Launch, Construct, Aggregate, Materialise, OwnTemporary,
                 Closure, New, Initialise, Delete, Opaque, Declare,
                 DestroyVariable, DestroyTemporary, EndLifetime, SetResult>;

/// Follows a call that does not return.
struct Unreachable {
  CUDAFIX_OPERANDS(Unreachable)
};

struct Return {
  CUDAFIX_OPERANDS(Return)
};

struct Jump {
  BlockId Target = {};
  CUDAFIX_OPERANDS(Jump, Target)
};

struct Branch {
  Register Condition = {};
  BlockId Then = {};
  BlockId Else = {};
  CUDAFIX_OPERANDS(Branch, Condition, Then, Else)
};

/// Targets has one block for each of Values, then those for any other value.
struct Switch {
  Register Selector = {};
  std::vector<int64_t> Values;
  std::vector<BlockId> Targets;
  CUDAFIX_OPERANDS(Switch, Selector, Values, Targets)
};

/// Ends a block whose last instruction may throw inside a try.
struct Invoke {
  BlockId Normal = {};
  BlockId Unwind = {};
  CUDAFIX_OPERANDS(Invoke, Normal, Unwind)
};

/// Passes an exception to one of the handlers.
struct Dispatch {
  std::vector<BlockId> Handlers;
  CUDAFIX_OPERANDS(Dispatch, Handlers)
};

/// Leaves the function by an exception.
struct Throw {
  CUDAFIX_OPERANDS(Throw)
};

using Terminator = std::variant<Unreachable, Return, Jump, Branch, Switch,
                                Invoke, Dispatch, Throw>;

/// Calls Use with each operand of an Operation or a Terminator; with each
/// element of a list, and with an optional operand only if it is there.
template <class Variant, class Visitor>
void forEachOperand(Variant &Whole, Visitor Use) {
  auto Visit = [&](auto &Operand) {
    if constexpr (requires { Operand.begin(); }) {
      for (auto &Each : Operand)
        Use(Each);
    } else if constexpr (requires { Operand.has_value(); }) {
      if (Operand)
        Use(*Operand);
    } else {
      Use(Operand);
    }
  };
  std::visit(
      [&](auto &Held) {
        std::apply([&](auto &...Each) { (Visit(Each), ...); }, Held.operands());
      },
      Whole);
}

/// The same, for the operands of type Wanted alone.
template <class Wanted, class Variant, class Visitor>
void forEach(Variant &Whole, Visitor Use) {
  forEachOperand(Whole, [&](auto &Operand) {
    if constexpr (std::is_same_v<std::decay_t<decltype(Operand)>, Wanted>)
      Use(Operand);
  });
}

} // namespace cudafix::ir

#undef CUDAFIX_OPERANDS

#endif
