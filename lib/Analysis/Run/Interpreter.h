// The symbolic run that Trace describes. Private to this folder.
#ifndef CUDAFIX_ANALYSIS_RUN_INTERPRETER_H
#define CUDAFIX_ANALYSIS_RUN_INTERPRETER_H

#include "Analysis/Run/Memory.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace cudafix {

class Interpreter {
public:
  Interpreter(const Program &Code, Trace &Run);
  void runProgram();

private:
  using Values = llvm::ArrayRef<const Value *>;
  using Action = llvm::function_ref<void()>;

  /// How many pointers deep unseen code is taken to look.
  static constexpr unsigned DeepestExposure = 3;

  /// The paths that wait to continue at one place.
  struct Landing {
    size_t Mark = 0;
    std::vector<Memory::Changes> Paths;
  };
  struct Owned {
    const Value *Address;
    const Node *Owner;
    const Type *Ty;
  };
  /// What a call needs while it runs.
  struct Activation {
    Frame *Call = nullptr;
    Landing Returns;
    const Value *Result = nullptr;
    Landing *Breaks = nullptr, *Continues = nullptr;
    std::map<int64_t, Landing> Labels;
    const Value *Selector = nullptr;
    Landing *Cases = nullptr;
    bool CaseMatched = false;
    std::vector<Owned> Scope, Temporaries;
    unsigned OpenBranches = 0;
    /// Returned outside any branch, so memory is as that return left it.
    bool Finished = false;
  };
  struct Counter {
    const Node *Name;
    const Node *Update;
  };

  // Interpreter.cpp
  void runRoot(const Function &Root);
  Moment now(const Node *At);
  Value derive(const Node &Expr, const Value *First = nullptr,
               const Value *Second = nullptr) const;
  const Value *relabel(const Node &Expr, const Value *Same);
  const Value *unknown(const Node &Expr, bool Varies);
  bool onDevice() const { return Active->Call->OnDevice; }
  /// Whether this point stands for many threads, or many passes of a loop.
  bool isRepeated() const;

  // Variables.cpp
  Object *create(Birth Born, const Node *At, const Type *Ty);
  Object *lookup(const Variable &Var);
  Object *global(const Variable &Var);
  Object *bind(const Variable &Var, const Node *At, const Value *Initial);
  const Value *field(const Value *Address, int64_t Offset, int64_t Size);
  /// A Load that the program does not have, of the node that names a place.
  Node &readOf(const Node &Named);
  const Value *load(const Node &Expr, const Value *Address, const Type *Ty);
  void store(const Node &Expr, const Value *Address, const Type *Ty,
             const Value *Held);
  void copy(const Value *To, const Value *From, const Type *Ty);
  void noteAccess(const Node &Expr, const Value *Address, const Type *Ty,
                  bool Writes);
  void noteAssignment(Object &Target, const Node *At, const Value *Held);

  // Expressions.cpp
  const Value *evaluate(const Node &Expr);
  std::vector<const Value *> evaluateAll(llvm::ArrayRef<const Node *> Operands);

  // Operators.cpp
  const Value *convert(const Node &Expr);
  const Value *unary(const Node &Expr);
  const Value *arithmetic(const Node &Expr, Operator Op, const Type *LeftType,
                          const Value *Left, const Value *Right);
  const Value *pointerArithmetic(const Node &Expr, Operator Op,
                                 const Type *LeftType, const Value *Left,
                                 const Value *Right);
  const Value *inRange(Value Result, const Type *Ty);
  const Value *assign(const Node &Expr);
  const Value *logical(const Node &Expr);
  const Value *choose(const Node &Expr);

  // Branches.cpp
  std::optional<bool> truth(const Value &Condition) const;
  Path *enter(const Node &Origin);
  Path *assume(const Node &Origin, const Value &Condition, bool Truth);
  void addGuards(Path &Into, const Value &Condition, bool Truth);
  void branch(const Node &Origin, const Value &Condition, Action Then,
              Action Else);
  void jump(Landing *To);
  void land(Landing &At);
  void merge(size_t Mark, llvm::ArrayRef<Memory::Changes> Paths,
             Memory::Blend How);

  // Statements.cpp
  void execute(const Node *Statement);
  void block(const Node &Statement);
  void declare(const Node &Statement);
  void select(const Node &Statement);
  void label(const Node &Statement);
  void leave(const Node &Statement);
  const Value *complete(const Node &Expr);

  // Loops.cpp
  void loop(const Node &Statement);
  void pass(const Node &Loop, Path *Inside, Landing &Breaks);
  std::vector<Counter> counters(const Node &Loop) const;
  void startCounter(const Counter &Each, Path &Inside, const Value *First);
  void countPasses(Path &Inside);
  bool coversEveryIndex(const Poly &First, const Poly &Step) const;

  // Calls.cpp
  const Value *call(const Node &Expr);
  const Value *invoke(const Node *Site, const Function &Callee,
                      const Value *This, Values Arguments,
                      Launch *Grid = nullptr);
  const Value *runBody(Frame &Call);
  bool canFollow(const Function &Callee, bool OnDevice) const;

  // HiddenCalls.cpp
  const Value *hiddenCall(const Node &Site, const Function *Callee,
                          const Value *This, Values Arguments);
  void expose(const Value *Pointer, bool Written, unsigned Depth);
  void forgetGlobals();

  // Launches.cpp
  const Value *launch(const Node &Expr);
  /// cudaLaunchKernel. Null unless the kernel and its arguments are in sight.
  const Value *launchByCall(const Node &Expr, const Function &Callee,
                            Values Given);
  const Value *runKernel(const Node &Expr, Launch Described);
  const Value *threadIndex(const Node &Expr);

  // Lifetimes.cpp
  const Value *construct(const Node &Expr, const Value *Address);
  const Value *aggregate(const Node &Expr);
  const Value *materialise(const Node &Expr);
  const Value *closure(const Node &Expr);
  const Value *allocateNew(const Node &Expr);
  void deleteObject(const Node &Expr);
  Object *allocate(const Node &At, Family Allocator, Space Memory,
                   const Value *Request, const Poly &Size);
  void release(const Node &At, const Value *Pointer, Family Allocator);
  void adopt(const Value *Address);
  void destroy(const Owned &Dying);
  void unwind(std::vector<Owned> &Stack, size_t Height);

  // ApiCalls.cpp
  const Value *apiCall(const Node &Expr, const Api &Entry, Values Arguments);
  void assignRoles(ApiCall &Call);
  const Value *member(const Value *Address, const Type *Record,
                      llvm::ArrayRef<llvm::StringRef> Names);
  const Value *apiAllocate(ApiCall &Call);
  void apiCopy(const ApiCall &Call);

  // Library.cpp
  const Value *libraryCall(const Node &Expr, const Function &Callee,
                           const Value *This, Values Arguments);
  const Value *mathCall(const Node &Expr, const Function &Callee,
                        Values Arguments);

  // Containers.cpp
  const Value *containerCall(const Node &Expr, const Function &Callee,
                             const Value *This, Values Arguments);
  bool constructContainer(const Node &Expr, const Value *This,
                          Values Arguments);
  const Value *elements(const Value *Container, const Type *Ty);
  const Value *length(const Value *Container, const Type *Ty);
  void resize(const Node &Expr, const Value *Vector, const Type *Ty,
              const Value *Count);

  const Program &Code;
  Trace &Run;
  Memory Store;
  Activation *Active = nullptr;
  const Path *Along = nullptr;
  Launch *Running = nullptr;
  bool Alive = true;
  /// How the last path to die ended.
  enum class Ending { Jump, Return, Exit } Ended = Ending::Jump;
  /// Running a loop only to learn what it writes; nothing is recorded.
  bool Rehearsing = false;
  /// Whether a global not yet met still holds its initial value.
  bool GlobalsPristine = false;
  unsigned Clock = 0;
  size_t ValueBudget = 0;
  llvm::MapVector<const Variable *, Object *> Globals;
  /// Objects that unseen code may have kept a pointer to.
  llvm::SetVector<Object *> Escaped;
  llvm::DenseSet<const Function *> Visited;
  /// The types of the two cells that stand for a container.
  const Type PointerType{.Kind = TypeKind::Pointer, .Size = 8};
  const Type LengthType{.Kind = TypeKind::Integer, .Size = 8};
};

} // namespace cudafix

#endif
