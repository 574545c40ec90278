// Runs the graphs of one root function and all that it calls. Private to this
// folder.

#ifndef CUDAFIX_ENGINE_INTERPRETER_H
#define CUDAFIX_ENGINE_INTERPRETER_H

#include "Engine/Memory.h"
#include "Engine/PathTree.h"
#include "Index/FunctionSummaries.h"
#include "llvm/ADT/MapVector.h"
#include <functional>

namespace cudafix {

class Interpreter {
public:
  Interpreter(const Program &Code, const FunctionSummaries &Summaries,
              Trace &Run, llvm::DenseSet<const Function *> &Followed);
  void runRoot(const Function &Root);

private:
  using Values = llvm::ArrayRef<const Value *>;

  /// How many pointers deep unseen code is taken to look.
  static constexpr unsigned DeepestExposure = 3;

  /// A path that waits to enter a block.
  struct State {
    Snapshot Contents;
    const Path *Along = nullptr;
    /// Tells apart the states that left one loop, as they share a path.
    Poly Taken = 1;
  };
  /// One run through the blocks of a loop.
  struct Pass {
    const ir::Loop *Blocks = nullptr;
    /// Null while the loop runs on concrete values.
    Path *Inside = nullptr;
    std::vector<State> Latches;
    struct Exit {
      uint32_t Target;
      State Leaving;
      bool ByTest;
    };
    std::vector<Exit> Exits;
  };
  /// What a graph needs while it runs.
  struct Activation {
    Frame *Call = nullptr;
    const ir::Graph *Code = nullptr;
    const Path *Entry = nullptr;
    std::vector<const Value *> Registers;
    std::map<uint32_t, std::vector<State>> Waiting;
    Pass *Loop = nullptr;
    /// Where each path leaves its result, so that results join as memory does.
    const Value *Result = nullptr;
    const Type *ResultType = nullptr;
    unsigned Began = 0;
    /// The return statement of the block that is running, if it has one.
    const Node *Returning = nullptr;
  };
  /// The length of each of the trace's lists.
  struct Checkpoint {
    size_t Objects, Accesses, Calls, Releases, Launches, HiddenCalls,
        EarlyExits, GiveUps, ReturnedArms, Undo, Barriers, LibraryUses, Returns;
  };

  // Interpreter.cpp
  Moment now(const Node *At);
  Value derive(const Node &Expr, const Value *First = nullptr,
               const Value *Second = nullptr) const;
  const Value *relabel(const Node &Expr, const Value *Same);
  const Value *unknown(const Node &Expr, Uncertainty Known = {});
  /// The result of an operation that has no formula. It is data if an operand
  /// is.
  const Value *unmodelled(const Node &Expr, Values Operands);
  /// What a call of CUDA, or of one of its libraries, returns.
  const Value *status(const Node &Call);
  const Loss *giveUp(const Node &At, llvm::StringRef Reason);
  std::optional<bool> decide(const Value &Condition) {
    return PathTree::decide(Store.truth(Condition), Along);
  }
  bool onDevice() const { return Active->Call->OnDevice; }
  /// Whether this point stands for many threads, or many passes of a loop.
  bool isRepeated() const { return onDevice() || (Along && Along->Repeats); }
  Checkpoint checkpoint() const;
  /// Takes back all that was recorded since.
  void rollBack(const Checkpoint &To);

  // Blocks.cpp
  /// Returns the result; null if there is none.
  const Value *runGraph(Frame &Call, const ir::Graph &Graph,
                        const Type *Result);
  void runBlocks(uint32_t End);
  void runBlock(const ir::Block &Part);
  /// Joins Contents with what the callees that threw since Height left.
  Snapshot unwound(const Node *At, const Snapshot &Contents, size_t Height);
  /// Makes the current state the join of States.
  void enter(std::vector<State> States);
  void goTo(ir::BlockId Target, bool ByTest = false);
  void send(uint32_t Target, State Leaving, bool ByTest);
  /// Ends the path, by a return from Left or else with the program.
  void recordEarlyExit(const Node *At, const Frame *Left);
  void leave(const Node *At, const ir::Unreachable &Ending);
  void leave(const Node *At, const ir::Return &Ending);
  void leave(const Node *At, const ir::Jump &Ending);
  void leave(const Node *At, const ir::Branch &Ending);
  void leave(const Node *At, const ir::Switch &Ending);
  void leave(const Node *At, const ir::Invoke &Ending);
  void leave(const Node *At, const ir::Dispatch &Ending);
  void leave(const Node *At, const ir::Throw &Ending);
  void branchToTargets(const Node *At,
                       const llvm::MapVector<ir::BlockId, Poly> &Targets);

  // Loops.cpp
  void runLoop(const ir::Loop &Blocks);
  Pass runPass(const ir::Loop &Blocks, Path *Inside);
  /// Takes the branch as the loop's own test, if that is what it is.
  bool testLoop(const Node *At, const ir::Branch &Ending, const Poly &Test);
  /// Runs every pass, for the values that the loop leaves. Records nothing.
  bool unroll(const ir::Loop &Blocks, int64_t Passes);

  // One run() for each instruction. Those on memory are in
  // MemoryInstructions.cpp; the others are in the file of their subject, such
  // as Calls.cpp.
  const Value *get(ir::Register Operand);
  const Value *get(ir::OptionalRegister Operand) {
    return Operand ? Active->Registers[static_cast<uint32_t>(*Operand)]
                   : nullptr;
  }
  std::vector<const Value *> get(llvm::ArrayRef<ir::Register> Operands);
  const Value *run(const Node &At, const ir::Constant &Does);
  const Value *run(const Node &At, const ir::Fraction &Does);
  const Value *run(const Node &At, const ir::VariableAddress &Does);
  const Value *run(const Node &At, const ir::FunctionAddress &Does);
  const Value *run(const Node &At, const ir::This &Does);
  const Value *run(const Node &At, const ir::ThreadIndex &Does);
  const Value *run(const Node &At, const ir::MemberAddress &Does);
  const Value *run(const Node &At, const ir::ElementAddress &Does);
  const Value *run(const Node &At, const ir::AnyElement &Does);
  const Value *run(const Node &At, const ir::Copy &Does);
  const Value *run(const Node &At, const ir::Load &Does);
  const Value *run(const Node &At, const ir::Convert &Does);
  const Value *run(const Node &At, const ir::Unary &Does);
  const Value *run(const Node &At, const ir::Binary &Does);
  const Value *run(const Node &At, const ir::Logical &Does);
  const Value *run(const Node &At, const ir::Select &Does);
  const Value *run(const Node &At, const ir::Store &Does);
  const Value *run(const Node &At, const ir::Update &Does);
  const Value *run(const Node &At, const ir::Call &Does);
  const Value *run(const Node &At, const ir::Launch &Does);
  const Value *run(const Node &At, const ir::Construct &Does);
  const Value *run(const Node &At, const ir::Aggregate &Does);
  const Value *run(const Node &At, const ir::Materialise &Does);
  const Value *run(const Node &At, const ir::OwnTemporary &Does);
  const Value *run(const Node &At, const ir::Closure &Does);
  const Value *run(const Node &At, const ir::New &Does);
  const Value *run(const Node &At, const ir::Initialise &Does);
  const Value *run(const Node &At, const ir::Delete &Does);
  const Value *run(const Node &At, const ir::Opaque &Does);
  const Value *run(const Node &At, const ir::Declare &Does);
  const Value *run(const Node &At, const ir::DestroyVariable &Does);
  const Value *run(const Node &At, const ir::DestroyTemporary &Does);
  const Value *run(const Node &At, const ir::EndLifetime &Does);
  const Value *run(const Node &At, const ir::SetResult &Does);

  // Variables.cpp
  Object *create(ObjectKind Kind, const Node *At, const Type *Ty);
  /// The address of a new temporary that holds a scalar.
  const Value *hold(const Node &At, const Value *Scalar);
  Object *lookup(const Variable &Var);
  Object *global(const Variable &Var);
  void initialise(Object &Global);
  Object *bind(const Variable &Var, const Node *At, const Value *Initial);
  const Value *field(const Value *Address, int64_t Offset, int64_t Size);
  /// A Load that the program does not have, of the node that names a place.
  Node &readOf(const Node &Named);
  /// The pointer without the targets that the path rules out.
  const Value *refine(const Value *Pointer);
  const Value *load(const Node &Expr, const Value *Address, const Type *Ty);
  void store(const Node &Expr, const Value *Address, const Type *Ty,
             const Value *Held);
  void copy(const Value *To, const Value *From, const Type *Ty);
  void noteAccess(const Node &Expr, const Value *Address, const Type *Ty,
                  bool Writes, const Value *Held = nullptr);
  void noteAssignment(Object &Target, const Node *At, const Value *Held);
  /// For a change that no one assignment made.
  void noteChange(Object &Target);

  // Evaluation.cpp
  const Value *arithmetic(const Node &Expr, Operator Op, const Type *LeftType,
                          const Value *Left, const Value *Right);
  const Value *pointerArithmetic(const Node &Expr, Operator Op,
                                 const Type *LeftType, const Value *Left,
                                 const Value *Right);
  const Value *inRange(Value Result, const Type *Ty);
  Poly asUnsigned(const Poly &Number, const Type &Ty);
  void noteRemainder(Operator Op, const Value *Left, const Value *Right);

  // Calls.cpp
  const Value *call(const Node &Site, const Function &Callee, const Value *This,
                    Values Arguments);
  const Value *invoke(const Node *Site, const Function &Callee,
                      const Value *This, Values Arguments,
                      Launch *Grid = nullptr);
  const Value *runBody(Frame &Call);
  /// Why the call cannot be followed; empty if it can.
  llvm::StringRef obstacleTo(const Function &Callee, bool OnDevice) const;
  const Function *overrider(const Function &Method, const Value &This) const;

  // HiddenCalls.cpp
  const Value *hiddenCall(const Node &Site, const Function *Callee,
                          const Value *This, Values Arguments);
  void expose(const Value *Pointer, bool Written, unsigned Depth,
              const Loss *Cause = nullptr, bool Keeps = true);
  /// A smart pointer whose deleter may be the user's code.
  bool hasOwnDeleter(const Type &Ty) const;
  void forgetEscapedPointers(const Node &At);
  void skipDestructors(const Node &Scope);
  std::vector<Object *> noteStreamCallbacks(Values Arguments);
  void noteExposure(Object &Target);
  /// Forgets the members that a summary lists. False if it cannot say which
  /// bytes they are.
  bool forgetMembers(const Value *Pointer, const WrittenMembers &Written,
                     const Loss *Cause);
  /// What a call of Callee may change beside its arguments. Null is unseen
  /// code.
  void forgetGlobals(const Function *Callee, const Loss *Cause);

  // Launches.cpp
  const Value *runKernel(const Node &Expr, Launch Described);
  /// Launches each kernel that Chosen may be, on a path of its own.
  const Value *runEachKernel(const Node &Expr, const Value &Chosen,
                             Launch Described);

  // Models/Barriers.cpp
  /// For a call on the device that is not followed.
  void noteCooperation(const Node &Site, const Function *Callee);
  void meet(const Node &At, Barrier::Kind Is);

  // Lifetimes.cpp
  Object *allocate(const Node &At, Family Allocator, Space Memory,
                   const Value *Request, const Poly &Size);
  void release(const Node &At, const Value *Pointer, Family Allocator);
  /// Gives a temporary a new owner, so that its statement does not destroy it.
  void adopt(const Value *Address);
  void destroy(const Node &Owner, const Value *Address, const Type &Ty);

  // Models/ApiCalls.cpp
  const Value *apiCall(const Node &Expr, const Api &Entry, Values Arguments);
  void assignRoles(ApiCall &Call);
  /// The value of a scalar member, and the address of any other.
  const Value *member(const Value *Address, const Type *Record,
                      llvm::ArrayRef<llvm::StringRef> Names);
  const Value *apiAllocate(ApiCall &Call);
  void apiCopy(const ApiCall &Call);

  // Models/LaunchCalls.cpp
  /// Null unless Callee is a function that starts a kernel.
  const Value *launchByCall(const Node &Expr, const Function &Callee,
                            Values Given);
  bool unpackArguments(Launch &Described, const Value *Slots);
  void exposeArguments(const Value &Slots);

  // Models/Library.cpp
  const Value *libraryCall(const Node &Expr, const Function &Callee,
                           const Value *This, Values Arguments);
  const Value *mathCall(const Node &Expr, const Function &Callee,
                        Values Arguments);
  /// GLUT calls what it was given only from its main loop. Null for its other
  /// functions.
  const Value *windowCall(const Node &Expr, llvm::StringRef Name,
                          Values Arguments);

  // Models/LibraryUses.cpp
  /// For a reference that device code gives to a library. False unless it is to
  /// a half or a bfloat16, whose functions do no more with it.
  bool accessSmallFloat(const Node &Site, const Value *Address, const Type *Ty,
                        bool Reads, bool Writes);
  void noteLibraryUses(const Node &Site, const Function &Callee,
                       Values Arguments);
  void noteWorkspaceLength(const Node &Site, const Function &Query,
                           Values Arguments);
  /// For asynchronous copies and the loads and stores of matrix fragments.
  void noteTileAccesses(const Node &Expr, const Function &Callee,
                        Values Arguments);
  /// Null unless the texture is over a buffer that is known.
  const Value *createTexture(const Node &Expr, Values Arguments);

  // Models/Groups.cpp
  /// Null unless the call asks a cooperative group for a rank or a size.
  const Value *groupCall(const Node &Expr, const Function &Callee);

  // Models/Tensors.cpp
  const Value *tensorCall(const Node &Expr, const Function &Callee,
                          const Value *This);

  // Models/Containers.cpp
  const Value *containerCall(const Node &Expr, const Function &Callee,
                             const Value *This, Values Arguments);
  bool constructContainer(const Node &Expr, const Value *This,
                          Values Arguments);
  void runDeleter(const Node &At, const Value *Owner, const Type &Ty);
  const Value *elements(const Value *Container, const Type *Ty);
  const Value *length(const Value *Container, const Type *Ty);
  void resize(const Node &Expr, const Value *Vector, const Type *Ty,
              const Value *Count);

  const Program &Code;
  const FunctionSummaries &Summaries;
  Trace &Run;
  Symbols &Atoms;
  llvm::DenseSet<const Function *> &Followed;
  Memory Store;
  PathTree Paths;
  const size_t FirstValue = Run.Values.size();
  Activation *Active = nullptr;
  const Path *Along = nullptr;
  Launch *Running = nullptr;
  Snapshot BeforeLaunch;
  /// When the host last made something that CUDA has to release.
  unsigned LastResource = 0;
  bool Alive = true;
  /// Running a loop only to learn what it writes.
  bool InTrialPass = false;
  /// The path of the innermost try block, which an exception does not end.
  std::optional<const Path *> InnermostTry;
  /// Counts the places so far that may have thrown.
  unsigned Throws = 0;
  /// The memory at each `throw` that no handler has taken yet.
  llvm::SmallVector<Snapshot, 0> Unwinding;
  /// Branch arms that ended in a return. They are joined again when their
  /// function ends.
  std::vector<const Path *> ReturnedArms;
  /// Each takes back one note that was made on an object.
  std::vector<std::function<void()>> Undo;
  llvm::DenseMap<const Variable *, Object *> Globals;
  /// The objects, or members of them, that unseen code may have kept a pointer
  /// to.
  llvm::SetVector<std::pair<Object *, ByteRange>> Escaped;
  llvm::DenseSet<const Object *> Adopted;
  std::vector<const Value *> WindowCallbacks;
  /// Some shared_ptr was given a deleter, which its type does not show.
  bool HasSharedDeleter = false;
  /// The host functions that CUDA was given, which a wait may let run.
  llvm::SetVector<const Function *> StreamCallbacks;
  /// The buffer behind each texture object.
  llvm::DenseMap<Atom, const Value *> Textures;
  struct Tensor {
    std::optional<Poly> Count;
    /// By the type of their elements.
    std::map<llvm::StringRef, Object *> Buffers;
  };
  /// By their implementation.
  std::map<const Object *, Tensor> Tensors;
  llvm::DenseSet<const Function *> LoadedKernels;
  /// A library has been asked how large a workspace it needs.
  bool MeasuredWorkspace = false;
};

/// The types of the two cells that stand for a container.
extern const Type PointerType, LengthType;
/// A member of a dim3.
extern const Type DimensionType;

} // namespace cudafix

#endif
