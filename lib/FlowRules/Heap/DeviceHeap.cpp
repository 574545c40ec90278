#include "Core/Text.h"
#include "FlowRules/Heap/Repairs.h"

namespace cudafix {
namespace heap {
namespace {

constexpr RuleInfo Info{
    "device-heap",
    "Device new or malloc outgrows the heap, or its limit is set too late",
    R"(`new` and `malloc` in device code draw on a heap of 8 MiB. Past that they
return null, and the kernel dies with an illegal address. `cudaDeviceSetLimit`
raises the size, but only until the first kernel that uses the heap has run;
`cudaDeviceReset` undoes it, and each device has its own.

The rule adds up what is live at once, through constructors, device functions,
struct parameters, loops, guards on the thread index, the launch's geometry and
repeated launches. A demand that depends on run-time input is a finding, unless
the program bounds it. An existing limit is a finding only when it comes too
late or is provably below the demand. Placement `new`, class allocators,
requests that are retried or done without, and demands that fit are left alone.)",
    R"(Safe. A leak gets its `free`. Otherwise one `cudaDeviceSetLimit` is added,
raised or moved, with the demand written in the host's own variables.
Moving a late limit is unsafe if the program reads a limit back.

With `--device-new=hoist`, the host allocates a buffer instead and passes it
down; constructors still run, and the `delete` or `free` goes. Where ownership
is unclear, the limit is used and a note says why.

There is no fix where the demand is computed on the device, or where no point is
proved to come before the first kernel that uses the heap.)",
    "__global__ void build(Node **out, int n) { *out = new Node[n]; }\n"
    "void start(Node **out, int n) {\n"
    "  build<<<1, 1>>>(out, n);\n"
    "}\n",
    "__global__ void build(Node **out, int n) { *out = new Node[n]; }\n"
    "void start(Node **out, int n) {\n"
    "  cudaDeviceSetLimit(cudaLimitMallocHeapSize,\n"
    "                     3 * sizeof(Node) * n + (16 << 20));\n"
    "  build<<<1, 1>>>(out, n);\n"
    "}\n"};

std::string describe(const Heap &Which, const Demand &Held) {
  if (!Which.EffectiveLimit && !Which.Late.empty())
    return "the device heap's limit is set too late, so the call fails and "
           "this allocation has the default 8 MiB";
  std::string Size = "the default is " + formatBytes(DefaultHeapBytes);
  if (Which.EffectiveLimit) {
    std::optional<int64_t> Set =
        Which.EffectiveLimit->Arguments[1]->Number.constant();
    Size = Set ? "the limit is " + formatBytes(*Set) : "the limit is less";
  }
  if (isLeaked(Held) && !Held.AccumulatingLoops.empty())
    return "this block is never freed, and fills the device heap as the loop "
           "repeats; " +
           Size;
  if (Which.Needed && Which.Needed < DefaultHeapBytes && !Which.EffectiveLimit)
    return "device code keeps more small blocks at once than the default heap "
           "of 8 MiB holds";
  if (Which.Needed)
    return std::string("device code needs ") + (Which.IsExact ? "" : "up to ") +
           formatBytes(*Which.Needed) + " of heap at once, but " + Size;
  return "the heap that device code needs grows with the input, but " + Size;
}

std::vector<Note> evidence(const Heap &Which, const Demand &Held,
                           const Placement &Where) {
  std::vector<Note> Notes;
  if (const Launch *Grid = Held.launch()) {
    std::optional<int64_t> Count = productOf(Held.Live.Factors).constant();
    std::optional<int64_t> Size = Held.bytesEach().constant();
    std::string Blocks = !Count || Held.Live.Uncounted ? "blocks"
                         : Count == 1 ? "one block"
                                      : std::to_string(*Count) + " blocks";
    Notes.push_back(note(
        *Grid->Expr, "this launch allocates " + Blocks + " of " +
                         (Size ? formatBytes(*Size) : "a run-time size") +
                         (Held.AccumulatingLoops.empty() ? "" : " in all")));
  }
  for (const Path *Loop : Held.AccumulatingLoops)
    Notes.push_back(note(*Loop->Origin, "each pass of this loop adds blocks"));
  if (Where.FirstUse && Where.FirstUse != Held.launch())
    Notes.push_back(
        note(*Where.FirstUse->Expr, "this launch fixes the heap's size"));
  if (Which.EffectiveLimit)
    Notes.push_back(note(*Which.EffectiveLimit->Expr, "the limit is set here"));
  for (const ApiCall *Each : Which.Late)
    Notes.push_back(note(*Each->Expr, "this call comes after a kernel that "
                                      "uses the heap, and fails"));
  return Notes;
}

/// A heap that is too small, and the limit that would mend it.
struct Shortfall {
  const Heap *Which;
  Placement Where;
  Attempt Limit;
};

/// One allocation in the source, each time that the run passes it.
struct Site {
  std::vector<const Demand *> Passes;
  const Demand *Culprit = nullptr;
  std::vector<const Shortfall *> Shortfalls;
};

Attempt limitAll(const Site &Blamed) {
  Attempt Whole;
  for (const Shortfall *Each : Blamed.Shortfalls) {
    if (!Each->Limit.Repair)
      return Each->Limit;
    addTo(Whole.Repair, *Each->Limit.Repair);
  }
  if (contradictsItself(*Whole.Repair))
    return decline("the callers of this code need different limits");
  return Whole;
}

Attempt repair(const Site &Blamed, Finding &Found, const FlowContext &Context,
               llvm::StringSet<> &Taken) {
  const Demand &Held = *Blamed.Culprit;
  bool Late = !Blamed.Shortfalls[0]->Which->Late.empty();
  if (isLeaked(Held) && !Held.AccumulatingLoops.empty()) {
    // If the heap is still too small, the next round sees to it.
    Attempt Freed = freeLeak(Blamed.Passes, Context);
    if (Freed.Repair || !Held.AccumulatingLoops.back()->In->OnDevice)
      return Freed;
  }
  if (Context.Chosen.Heap == DeviceNew::Hoist) {
    Attempt Hoisted = Late ? decline("the program's own limit only has to move")
                           : hoist(Blamed.Passes, Context, Taken);
    if (Hoisted.Repair)
      return Hoisted;
    Found.Notes.push_back(
        note(Held.site(), "not hoisted: " + Hoisted.Obstacle));
  }
  return limitAll(Blamed);
}

/// Whether Part tests the pointer, and has a value or a buffer to use instead.
bool fallsBack(const Node &Part, const Variable *Pointer, const Program &Code) {
  auto Names = [&](const Node &Each) {
    return Each.Var && Code.resolve(Each.Var) == Pointer;
  };
  if (Part.is(NodeKind::Conditional))
    return variableRead(Part.child(0)) == Pointer;
  return Part.is(NodeKind::If) && Pointer->Kind == Storage::Field &&
         anyNode(Part.child(0), Names) &&
         anyNode(Part.child(1), [&](const Node &Each) {
           return Each.is(NodeKind::AddressOf) && Names(*Each.child(0));
         });
}

bool isOptional(const Demand &Held, const Program &Code) {
  const Node *Kept = consumerOf(Held.site());
  if (Kept && Kept->is(NodeKind::Assign))
    Kept = Kept->child(0);
  return Kept && Kept->Var &&
         llvm::any_of(Code.functions(), [&](const Function *Each) {
           return anyNode(Each->Body, [&](const Node &Part) {
             return fallsBack(Part, Code.resolve(Kept->Var), Code);
           });
         });
}

void check(FlowContext &Context) {
  std::vector<Demand> Demands = demandsOf(Context.Run);
  if (Demands.empty() || Context.Code.takesAddressOf("SetLimit"))
    return;
  std::vector<Heap> Heaps = heapsOf(Demands, Context.Code, Context.Run);
  std::map<Span, Site> Sites;
  for (const Demand &Each : Demands)
    Sites[Each.site().Where.span()].Passes.push_back(&Each);

  std::deque<Shortfall> Shortfalls;
  for (const Heap &Each : Heaps) {
    if (Each.Culprits.empty())
      continue;
    Placement Where = placeLimit(Each, Context);
    Shortfalls.push_back({&Each, Where, setLimit(Each, Where, Context)});
    for (const Demand *Held : Each.Culprits) {
      Site &Blamed = Sites[Held->site().Where.span()];
      Blamed.Culprit = Blamed.Culprit ? Blamed.Culprit : Held;
      Blamed.Shortfalls.push_back(&Shortfalls.back());
    }
  }

  llvm::StringSet<> Taken;
  for (const Site &Blamed : llvm::make_second_range(Sites)) {
    if (!Blamed.Culprit || isOptional(*Blamed.Culprit, Context.Code))
      continue;
    const Demand &Held = *Blamed.Culprit;
    const Shortfall &First = *Blamed.Shortfalls[0];
    const Poly &Demand = Held.Footprint;
    std::optional<Witness> Seen = Context.Prover.find(
        &Held.Block->Made,
        First.Which->EffectiveLimit || !First.Which->Late.empty() ||
                Demand.constant()
            ? Poly(1)
            : Context.Run.Atoms.isAtLeastZero(Demand - DefaultHeapBytes),
        Demand);
    if (!Seen)
      continue;
    Finding &Found =
        Context.report(Info, Held.site(),
                       describe(*First.Which, Held) + Seen->describeValues());
    Found.Notes = evidence(*First.Which, Held, First.Where);
    Attempt Best = repair(Blamed, Found, Context, Taken);
    Found.Repair = std::move(Best.Repair);
    Found.Declined = std::move(Best.Obstacle);
    // A larger heap takes nothing from the program, but a free may.
    if (isLeaked(Held) && !Held.AccumulatingLoops.empty())
      Context.requireSight(Found, Relies::OnDeviceCode);
  }
}

} // namespace
} // namespace heap

extern const FlowRule DeviceHeap{heap::Info, heap::check};

} // namespace cudafix
