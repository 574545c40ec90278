// Calls, followed into their bodies where those are known.
#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestCall = 32;
/// A kernel means little without its launch, so it is followed at each.
constexpr int64_t LargestRepeatedKernel = 40'000;
/// Costs are estimates. This bounds the memory of a root where they are far
/// off.
constexpr size_t MaxValuesOfRoot = 2'000'000, MaxValuesOfHostRoot = 100'000;
constexpr int64_t CheapCall = 200;

/// OpenGL, EGL and Vulkan hand out functions by address, with types of their
/// own.
const Function *graphicsFunction(const Node &Pointer) {
  static const Function OfLibrary{.Name = "gl", .Library = true};
  return llvm::any_of(std::array{"PFNGL", "PFNEGL", "PFN_vk"},
                      [&](llvm::StringRef Start) {
                        return Pointer.Ty->Spelling.starts_with(Start);
                      })
             ? &OfLibrary
             : nullptr;
}

} // namespace

llvm::StringRef Interpreter::obstacleTo(const Function &Callee,
                                        bool OnDevice) const {
  if (!Callee.Body)
    return "the function's body is not in sight";
  if (!Callee.Code)
    return "the function jumps into the middle of a loop";
  if (!OnDevice && Callee.HidesHostCode)
    return "the function has code that only the host's compiler sees";
  if (OnDevice && Callee.HidesDeviceCode)
    return "the function has code that only the device's compiler sees";
  const FunctionSummary &Known = Summaries.of(Callee);
  if (!Known.isWorthFollowing() &&
      !(Callee.Runs == Side::Kernel && Known.Cost <= LargestRepeatedKernel))
    return "the function is too large to follow at each of its calls";
  if (Known.Cost > CheapCall &&
      Run.Values.size() - FirstValue >
          (Summaries.of(*Active->Call->Root->Callee).NamesGpu
               ? MaxValuesOfRoot
               : MaxValuesOfHostRoot))
    return "the calling function has taken too much work already";
  unsigned Depth = 0;
  for (const Frame *Each = Active->Call; Each; Each = Each->Caller, ++Depth)
    if (Each->Callee == &Callee)
      return "the function is recursive";
  return Depth > DeepestCall ? "the calls are nested too deeply" : "";
}

const Function *Interpreter::overrider(const Function &Method,
                                       const Value &This) const {
  if (!This.Target)
    return nullptr;
  for (const auto &[Offset, Constructor] : This.Target->Constructors) {
    std::optional<int64_t> Inside = (This.Number - Offset).constant();
    if (!Inside || *Inside < 0 || *Inside >= Constructor->Owner->Size)
      continue;
    for (const Function *Each : Constructor->VirtualMethods)
      if (Code.resolve(Each) == &Method ||
          llvm::any_of(Each->Overrides, [&](const Function *Base) {
            return Code.resolve(Base) == &Method;
          }))
        return Inside == 0 ? Code.resolve(Each) : nullptr;
  }
  // A later base lies at an offset that is not known here.
  const Function *Only = Summaries.onlyOverrider(Method);
  return Only && llvm::count_if(Only->Owner->Fields,
                                [](const Variable *Each) {
                                  return Each->Name.empty();
                                }) <= 1
             ? Only
             : nullptr;
}

const Value *Interpreter::runBody(Frame &Call) {
  if (!InTrialPass)
    Followed.insert(Call.Callee);
  std::vector<Object *> Parameters;
  {
    Activation Entering{&Call};
    llvm::SaveAndRestore Entered(Active, &Entering);
    for (auto [Parameter, Given] :
         llvm::zip(Call.Callee->Parameters, Call.Arguments))
      if (Object *Bound = bind(*Parameter, Call.Site, Given);
          Parameter->Ty->isScalar())
        Parameters.push_back(Bound);
  }
  const Value *Result = runGraph(Call, *Call.Callee->Code, Call.Callee->Result);

  for (Object *Each : Parameters)
    if (!Each->Var->Ty->Reference)
      Store.erase(*Each);
  return Result;
}

const Value *Interpreter::invoke(const Node *Site, const Function &Callee,
                                 const Value *This, Values Arguments,
                                 Launch *Grid) {
  const Frame &Caller = *Active->Call;
  Frame &Call = Run.Frames.emplace_back(
      Frame{&Callee, Site, &Caller, Caller.Root, Grid ? Grid : Caller.Grid,
            Grid || Caller.OnDevice, This, Arguments});
  if (Grid)
    Grid->Body = &Call;
  if (const Frame *Captured =
          This && This->Target ? This->Target->Closure : nullptr;
      Captured && Callee.Name == "operator()") {
    Call.Locals = Captured->Locals;
    Call.This = Captured->This;
  } else if (Callee.Name == "operator()" && Callee.Owner &&
             Callee.Owner->Name.contains("(lambda")) {
    Call.This = nullptr;
  }
  return runBody(Call);
}

const Value *Interpreter::call(const Node &Site, const Function &Callee,
                               const Value *This, Values Arguments) {
  if (Callee.Runs == Side::Kernel || !obstacleTo(Callee, onDevice()).empty())
    return hiddenCall(Site, &Callee, This, Arguments);
  // What va_arg reads is not followed, so these may be kept and written
  // through.
  for (const Value *Extra : Arguments.drop_front(
           std::min(Arguments.size(), Callee.Parameters.size())))
    if (Extra->Target && Extra->Target->Kind == ObjectKind::Variable &&
        Extra->Target->Ty && Extra->Target->Ty->Kind != TypeKind::Array)
      expose(Extra, true, DeepestExposure,
             Atoms.lose(&Site, "a variadic function may set this value"));
    else
      expose(Extra, false, DeepestExposure);
  const Value *Result = invoke(&Site, Callee, This, Arguments);
  return Result ? relabel(Site, Result) : nullptr;
}

const Value *Interpreter::run(const Node &At, const ir::Call &Does) {
  const Function *Callee = get(Does.Callee)->Callee;
  if (!Callee)
    Callee = graphicsFunction(*At.child(0));
  std::vector<const Value *> Given = get(Does.Arguments);
  Values Arguments = Given;
  const Value *This = Callee && Callee->Owner && !Arguments.empty()
                          ? Arguments.consume_front()
                          : nullptr;
  if (Callee && Callee->Library)
    if (const Value *Modelled = libraryCall(At, *Callee, This, Arguments))
      return Modelled;
  if (Does.Virtual && This && !Callee->Library)
    Callee = overrider(*Callee, *This);
  const Value *Result = Callee ? call(At, *Callee, This, Arguments)
                               : hiddenCall(At, nullptr, This, Arguments);
  return Result ? Result : unknown(At);
}

} // namespace cudafix
