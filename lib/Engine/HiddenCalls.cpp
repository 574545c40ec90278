// Calls that are not followed, which are taken to change all that they can
// reach.
#include "Cuda/CallKinds.h"
#include "Engine/Interpreter.h"

namespace cudafix {
namespace {

bool isOfCuda(const Function *Callee) {
  return isStandard(Callee) && Callee->Namespace.empty() &&
         (Callee->Name.starts_with("cu") || Callee->Name.starts_with("nccl") ||
          Callee->Name.starts_with("npp"));
}

bool isStatus(const Type &Result) {
  return Result.Kind == TypeKind::Integer &&
         llvm::any_of(std::array{"error", "status", "result"},
                      [&](llvm::StringRef Word) {
                        return Result.Name.contains_insensitive(Word);
                      });
}

/// Whether a function of CUDA may hold on to what it is given, or release it.
bool keepsArguments(llvm::StringRef Name) {
  return isRelease(Name) ||
         nameHasAny(Name, {"Set", "Create", "Bind", "Graph", "Ipc", "Attach",
                           "Export", "Init", "Plan", "PointerGet"});
}

bool queuesHostFunction(llvm::StringRef Name) {
  return nameHasAny(Name,
                    {"HostFunc", "HostNode", "AddCallback", "GraphAddNode"});
}

/// An address that is printed anywhere else can be read back.
bool printsToConsole(const Node &Call) {
  const Variable *Stream = variableRead(Call.child(1));
  return (Call.Callee && Call.Callee->Name == "printf") ||
         (Stream && (Stream->Name == "stdout" || Stream->Name == "stderr"));
}

bool pointsAtVariable(const Cell &Stored) {
  return Stored.Held->Target &&
         Stored.Held->Target->Kind == ObjectKind::Variable &&
         Stored.Ty->Kind == TypeKind::Pointer && Stored.Ty->Element &&
         !Stored.Ty->Element->Const;
}

/// The variables that an argument points at, if it is a temporary pointer.
std::vector<Object *> variablesHeldBy(const Value &Given, const Memory &Store) {
  std::vector<Object *> Found;
  if (Given.Target && Given.Target->Kind == ObjectKind::Temporary)
    for (const Cell &Each : Store.cells(*Given.Target))
      if (pointsAtVariable(Each))
        Found.push_back(Each.Held->Target);
  return Found;
}

bool isCallback(const Value *Given) {
  return Given->Callee && !Given->Callee->Library &&
         Given->Callee->Runs != Side::Kernel;
}

} // namespace

void Interpreter::forgetEscapedPointers(const Node &At) {
  for (Object *Holder : Store.escapedVariables())
    for (const Cell &Each : Store.cells(*Holder))
      if (Each.Ty->Kind == TypeKind::Pointer &&
          (!Each.Held->Target || Each.Held->Target->isNowhere() ||
           Holder->Ty->isScalar())) {
        Store.forgetBytes(
            *Each.Address, Each.Ty->Size,
            {isRepeated(),
             Atoms.lose(
                 &At, "this store may set a pointer whose address was kept")});
        noteAssignment(*Holder, nullptr, nullptr);
      }
}

/// The graph goes from a throw straight to the handlers, past the destructors
/// of the scope's variables.
void Interpreter::skipDestructors(const Node &Scope) {
  forEachNode(&Scope, [&](const Node &Part) {
    const Function *Destructor =
        Part.is(NodeKind::Declare) ? Part.Var->Ty->Destructor : nullptr;
    Object *Guard = Destructor && !Destructor->Library
                        ? Active->Call->Locals.lookup(Part.Var)
                        : nullptr;
    if (!Guard)
      return;
    const Loss *Cause =
        Atoms.lose(&Part, "its destructor runs as the stack unwinds");
    for (const Cell &Each : Store.cells(*Guard))
      if (pointsAtVariable(Each) ||
          (Each.Held->Target && Each.Held->Target->Closure))
        expose(Each.Held, true, 0, Cause);
    if (Guard->Closure)
      expose(Store.pointerTo(Guard), false, 0, Cause);
    forgetGlobals(Code.resolve(Destructor), Cause);
  });
}

/// Returns the variables that those functions may be given.
std::vector<Object *> Interpreter::noteStreamCallbacks(Values Arguments) {
  std::vector<Object *> Shared;
  for (const Value *Given : Arguments) {
    if (isCallback(Given))
      StreamCallbacks.insert(Given->Callee);
    if (!Given->Target || Given->Target->Kind != ObjectKind::Variable)
      continue;
    // The callback's argument is passed beside it, or in a struct with it.
    if (Given->Expr && Given->Expr->Ty->Element &&
        Given->Expr->Ty->Element->Kind == TypeKind::Void)
      Shared.push_back(Given->Target);
    for (const Cell &Each : Store.cells(*Given->Target))
      if (isCallback(Each.Held))
        StreamCallbacks.insert(Each.Held->Callee);
      else if (pointsAtVariable(Each))
        Shared.push_back(Each.Held->Target);
  }
  return Shared;
}

void Interpreter::forgetGlobals(const Function *Callee, const Loss *Cause) {
  auto Forget = [&](Object *Target, ByteRange Bytes = AllBytes) {
    if (!Store.contents(*Target))
      return;
    Store.forget({.Target = Target, .Low = Bytes.first, .High = Bytes.second},
                 {false, Cause});
    noteAssignment(*Target, nullptr, nullptr);
  };
  auto ForgetAll = [&](const VariableSet &Written) {
    for (const Variable *Each : Written)
      if (!Each->Ty->Const && (!onDevice() || Each->Kind != Storage::Global))
        Forget(global(*Each));
  };
  const FunctionSummary *Known =
      Callee && Callee->Body ? &Summaries.of(*Callee) : nullptr;
  if (Known) {
    for (const Variable *Each : Known->WrittenThrough)
      if (Object *Target =
              Store.read({.Target = global(*Each)}, Each->Ty)->Target)
        Forget(Target);
    ForgetAll(Known->WrittenGlobals);
  }
  if (!Known || Known->CallsUnseenCode)
    ForgetAll(Summaries.writtenByUnseenCode());
  for (auto [Target, Bytes] : Escaped)
    Forget(Target, Bytes);
}

bool Interpreter::forgetMembers(const Value *Pointer,
                                const WrittenMembers &Written,
                                const Loss *Cause) {
  Object *Target = Pointer->Target;
  if (!Written || !Target || Target->isNowhere() || Target->Closure ||
      !Target->Alternatives.empty() || !Pointer->Number.constant())
    return false;
  expose(Pointer, false, DeepestExposure, Cause);
  for (const WrittenMember &Each : *Written) {
    const Value *Member = field(Pointer, Each.Offset, Each.Size);
    Store.forget(*Member, {isRepeated(), Cause});
    if (Each.Escapes && Target->Kind == ObjectKind::Variable)
      Escaped.insert({Target, {Member->Low, Member->High}});
  }
  if (!Written->empty())
    noteAssignment(*Target, nullptr, nullptr);
  return true;
}

void Interpreter::noteExposure(Object &Target) {
  for (const Alternative &Each : Target.Alternatives)
    noteExposure(*Each.Pointer->Target);
  if (Target.Exposed || InTrialPass || Target.isNowhere())
    return;
  Target.Exposed = Run.Clock;
  Undo.emplace_back([&Target] { Target.Exposed.reset(); });
}

void Interpreter::expose(const Value *Pointer, bool Written, unsigned Depth,
                         const Loss *Cause, bool Keeps) {
  if (isCallback(Pointer))
    forgetGlobals(
        Pointer->Callee,
        Atoms.lose(Pointer->Expr, "this function may be called back"));
  Object *Target = Pointer->Target;
  if (!Target || Target->isNowhere())
    return;
  for (const Alternative &Each : Target->Alternatives)
    expose(Store.resolve(*Pointer, Each), false, Depth, Cause, Keeps);
  noteExposure(*Target);
  if (Keeps)
    Store.escape(*Pointer);
  else
    Store.allowUnseenWrites(*Pointer);
  if (const Frame *Captured = std::exchange(Target->Closure, nullptr)) {
    // The lambda may run at any time from now on.
    const Loss *Later =
        Atoms.lose(Target->Made.Expr, "this lambda may be called back");
    for (auto [Var, Held] : Captured->Locals) {
      bool Changes =
          !Captured->Callee ||
          anyNode(Captured->Callee->Body, [&](const Node &Part) {
            return Part.is(NodeKind::Name) && Part.Var == Var &&
                   (!Part.Parent->is(NodeKind::Load) || Var->Ty->Reference);
          });
      expose(Store.pointerTo(Held), Changes, DeepestExposure, Later);
      if (Changes)
        Held->alias();
      for (const Cell &Each : Store.cells(*Held))
        if (pointsAtVariable(Each))
          Escaped.insert(
              {Each.Held->Target, {Each.Held->Low, Each.Held->High}});
    }
    if (Captured->This)
      expose(Captured->This, true, DeepestExposure, Later);
    forgetGlobals(Captured->Callee, Later);
    Target->Closure = Captured;
  }
  if (Depth)
    for (const Cell &Each : Store.cells(*Target))
      if (Each.Held->Target)
        expose(Each.Held, !Each.Ty->Element || !Each.Ty->Element->Const,
               Depth - 1, Cause);
  const Node *Named = Pointer->Expr ? withoutCasts(Pointer->Expr) : nullptr;
  if (Named && Named->is(NodeKind::AddressOf))
    Named = Named->child(0);
  if (Written && Named && Named->Var && Named->Var->Kind >= Storage::Field &&
      Named->Ty->Kind == TypeKind::Pointer)
    Run.Stored[Code.resolve(Named->Var)].push_back(
        Store.createGiven(ObjectKind::Unknown, Cause));
  if (Written) {
    Store.forget(*Pointer, {isRepeated(), Cause});
    noteAssignment(*Target, nullptr, nullptr);
  }
}

const Value *Interpreter::hiddenCall(const Node &Site, const Function *Callee,
                                     const Value *This, Values Arguments) {
  bool Standard = isStandard(Callee), Defined = Callee && Callee->Body;
  llvm::StringRef Reason = Callee ? obstacleTo(*Callee, onDevice())
                                  : "the function that is called is not known";
  // What a library reads from the world is an input of the program.
  const Loss *Cause =
      Callee && Callee->Library ? nullptr : giveUp(Site, Reason);
  // Code outside the program is a source of inputs, as an unseen caller is. If
  // it is given a number, though, its results may follow from that number.
  bool IsSource =
      Callee && !Defined && !onDevice() &&
      llvm::all_of(Arguments, [](const Value *Each) {
        return Each->Target || Each->Number == 0 || Each->Number == 1;
      });
  const Loss *OfResults = IsSource ? nullptr : Cause;
  bool Prints = Standard && Callee->Name.ends_with("printf");
  bool CallsBack = false;
  // The function that it is given may be given the other arguments in turn.
  bool TakesCallback = llvm::any_of(Arguments, isCallback);
  // What a callback is given, or a tuple or the like is made from.
  std::vector<Object *> Kept;
  if (isOfCuda(Callee) && queuesHostFunction(Callee->Name))
    Kept = noteStreamCallbacks(Arguments);
  bool Keeps =
      !isOfCuda(Callee) || TakesCallback || keepsArguments(Callee->Name);
  // A constructor or a destructor also does what its body does not show.
  llvm::ArrayRef<WrittenMembers> Summarised;
  if (Defined && Site.is(NodeKind::Call) && Site.Callee &&
      !Callee->Name.starts_with("~") && bool(This) == bool(Callee->Owner))
    Summarised = Summaries.of(*Callee).ThroughArguments;
  auto Give = [&](const Value *Given, bool Written, bool ByValue) {
    if (!Summarised.empty() &&
        forgetMembers(Given, Summarised.consume_front(), Cause))
      return;
    std::vector<Object *> Held = variablesHeldBy(*Given, Store);
    CallsBack |=
        Given->Target ? Given->Target->Closure != nullptr : isCallback(Given);
    expose(Given, Written,
           !Standard || TakesCallback ? DeepestExposure : ByValue || This,
           Given->Target && Given->Target->Ty &&
                   Given->Target->Ty->Kind == TypeKind::Integer
               ? OfResults
               : Cause,
           Keeps);
    if ((!Standard || Callee->Name == "ref") && Written && Given->Target &&
        Given->Target->Kind == ObjectKind::Variable)
      Escaped.insert({Given->Target, AllBytes});
    else if (Standard && Site.Ty->Kind == TypeKind::Record)
      llvm::append_range(Kept, Held);
  };
  // A device gives the same answer on every pass of a loop.
  if (Standard && !Arguments.empty() &&
      (Callee->Name.starts_with("cudaGetDevice") ||
       Callee->Name.ends_with("DeviceGetAttribute")) &&
      !Atoms.varies(Arguments.back()->Number) && Arguments[0]->Target) {
    Store.forget(*Arguments[0]);
    // No supported GPU has warps of another size.
    if (const Type *Record = Site.child(1)->Ty->Element)
      for (const Variable *Member : Record->Fields)
        if (Member->Name == "warpSize")
          Store.write(field(Arguments[0], Member->Offset, Member->Ty->Size),
                      Member->Ty, Store.keep({WarpSize}));
    noteAssignment(*Arguments[0]->Target, nullptr, nullptr);
    return status(Site);
  }
  // A library that is asked how much room it needs touches no buffer.
  bool OnlyMeasures =
      isOfCuda(Callee) && Callee->Name.contains_insensitive("bufferSize");
  MeasuredWorkspace |= OnlyMeasures;
  if (Running ? Standard
              : isOfCuda(Callee) && mayUseGpu(*Callee) && !OnlyMeasures)
    noteLibraryUses(Site, *Callee, Arguments);
  if (Standard)
    noteTileAccesses(Site, *Callee, Arguments);
  bool Assigns = Standard && Callee->Name == "operator=";
  if (This &&
      !(Standard && (Assigns || Callee->Name.starts_with("operator ")) &&
        accessSmallFloat(Site, This, Callee->Owner, !Assigns, Assigns)))
    Give(This, !Callee || !Callee->Owner || !Callee->Owner->Const, false);
  for (auto [Index, Given] : llvm::enumerate(Arguments)) {
    const Type *Ty = Callee && Index < Callee->Parameters.size()
                         ? Callee->Parameters[Index]->Ty
                         : nullptr;
    bool Constant = Ty && Ty->Kind == TypeKind::Pointer && Ty->Element->Const &&
                    !Callee->Name.ends_with("SymbolAddress");
    if (Standard && Ty && Ty->Reference &&
        accessSmallFloat(Site, Given, Ty->Element, true, !Constant))
      continue;
    bool OnlyReads = Standard && Constant && Given->Target && !Ty->Reference &&
                     Ty->Element->Kind != TypeKind::Pointer &&
                     (onDevice() ? Given->Target->isAllocated()
                                 : readsBuffer(Callee->Name, "", true));
    if (OnlyReads || (OnlyMeasures && Given->Target &&
                      Given->Target->Memory == Space::Device &&
                      Given->Target->isAllocated()))
      noteExposure(*Given->Target);
    else if (Ty || !Prints)
      Give(Given, !Constant, Ty && (Ty->Reference || !Ty->isScalar()));
    else if (Given->Target && Given->Target->Call && !printsToConsole(Site))
      Store.escape(*Given);
  }
  for (Object *Each : Kept)
    Escaped.insert({Each, AllBytes});
  if (OnlyMeasures)
    noteWorkspaceLength(Site, *Callee, Arguments);
  if (Cause)
    forgetGlobals(Callee, Cause);
  Throws += !Standard || !Callee->Namespace.empty();

  // A std::function or a thread may run any code that it was given.
  bool RunsStoredCode =
      Standard && This &&
      (Callee->Name == "operator()" || Callee->Name == "join" ||
       Callee->Name == "wait" || Callee->Name == "get" ||
       (Callee->Owner && hasOwnDeleter(*Callee->Owner) &&
        (Callee->Name == "reset" || Callee->Name == "operator=")));
  if (RunsStoredCode && (Callee->Name == "join" ||
                         Callee->Owner->Name.contains("std::function") ||
                         Callee->Owner->Name.contains("std::_Bind")))
    forgetGlobals(
        nullptr, Atoms.lose(&Site, "the function that is called is not known"));
  Run.MayBlockStreams |=
      Standard &&
      nameHasAny(Callee->Name, {"LaunchHostFunc", "StreamAddCallback",
                                "StreamWaitValue", "WaitExternalSemaphores"});
  bool MayWaitForHost =
      This && Callee && Callee->Owner && Callee->Owner->Name.contains("atomic");
  if (Running) {
    Running->MayWaitForHost |= MayWaitForHost;
    Running->PartlyHidden |= !Standard;
    noteCooperation(Site, Callee);
  } else if (!onDevice() &&
             (!Callee || CallsBack || RunsStoredCode || MayWaitForHost ||
              (Defined ? Summaries.of(*Callee).MayUseGpu
                       : mayUseGpu(*Callee)))) {
    Run.HiddenCalls.push_back(now(&Site));
    if (!Standard || CallsBack || RunsStoredCode)
      Store.escapeGlobalPointers();
  }
  if (Callee && (Callee->NoReturn || Callee->Name == "__trap" ||
                 Callee->Name == "__assert_fail"))
    leave(&Site, ir::Unreachable{});
  if (isOfCuda(Callee) && isStatus(*Site.Ty))
    return status(Site);
  if (Standard &&
      llvm::is_contained({"any", "all", "ballot"},
                         Callee->Name.ltrim('_').split('_').first) &&
      Callee->Name.starts_with("__")) {
    Value Vote = derive(Site);
    Vote.Number = Atoms.fresh(
        {.Varies = true, .IsVote = true, .Range = rangeOf(*Site.Ty)});
    return Store.keep(Vote);
  }
  bool Fetches = Standard && (Callee->Name.starts_with("tex") ||
                              Callee->Name.starts_with("surf"));
  if (!Cause && !This && Site.Ty->Kind != TypeKind::Void &&
      !mayUseGpu(*Callee) && !Fetches)
    return unmodelled(Site, Arguments);
  return unknown(Site, {isRepeated(), OfResults});
}

} // namespace cudafix
