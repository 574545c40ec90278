#include "Analysis/Conflicts.h"
#include "Analysis/DeviceState.h"
#include "Analysis/Order.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "stream-order",
    "Two uses of memory that no stream, event or wait puts in order",
    R"(Work in a stream runs later, beside the host and beside other streams. The rule
reports a kernel, a copy, a release or a host access that may overtake earlier work
on the same bytes, where one of the two writes. It knows events, the legacy and
per-thread default streams, non-blocking streams, and pinned and mapped memory.

A copy of pageable memory is done with the host's side when it returns. Captured
work, callbacks, polling, and whatever unseen code may order are left alone.)",
    R"(Safe: the later side waits for the earlier one's event, if it has one, and else
for its stream. Unsafe where a kernel or a callback may be waiting for the host.)",
    "cudaMemcpyAsync(pinned, d_out, bytes, cudaMemcpyDeviceToHost, "
    "stream);\nuse(pinned[0]);\n",
    "cudaMemcpyAsync(pinned, d_out, bytes, cudaMemcpyDeviceToHost, stream);\n"
    "cudaStreamSynchronize(stream);\nuse(pinned[0]);\n"};

std::optional<std::string> spellHandle(const Handle &Named, const Moment &Known,
                                       const Moment &At, const Rewriter &Text) {
  if (!Named.Given ||
      (Named.Is <= Handle::PerThread && Named.Given->Number == 0))
    return "0";
  const Object *Target = Named.Given->Target;
  if (Target && llvm::any_of(Target->Releases, [&](const Release *Each) {
        return Each->Order < At.Order;
      }))
    return std::nullopt;
  return spellPointer(Named.Given, Known, At, Text);
}

/// Just before the later step, and outside its own loops.
std::optional<Fix> waitBefore(const Step &Earlier, const Unordered &Pair,
                              const Rewriter &Text) {
  const Moment &From = *Earlier.At, &To = *Pair.Later.At;
  std::vector<const Path *> Loops = loopsAround(To, From.Along);
  Moment Outermost = Loops.empty() ? To : startOf(*Loops.back());
  const Frame *Owner = commonFrame(From.In, Outermost.In);
  const Node *Statement = statementOf(siteIn(Owner, Outermost));
  if (!Statement || encloses(Statement, siteIn(Owner, From)))
    return std::nullopt;
  Moment At = momentBefore(*Statement, Owner, Outermost);
  const Step *Recorded = Pair.Recorded;
  std::optional<std::string> Event =
      Recorded && isWithin(To.Along, Recorded->At->Along) &&
              !encloses(Statement, siteIn(Owner, *Recorded->At))
          ? spellHandle(Recorded->Event, *Recorded->At, At, Text)
          : std::nullopt;
  std::optional<std::string> Own =
      Pair.Later.Is == Step::InStream && Loops.empty()
          ? spellHandle(Pair.Later.Stream, To, At, Text)
          : std::nullopt;
  std::optional<std::string> Other =
      spellHandle(Earlier.Stream, From, At, Text);
  if (!Event && !Other)
    return std::nullopt;
  std::string Wait =
      !Event ? "cudaStreamSynchronize(" + *Other + ");"
      : Own  ? "cudaStreamWaitEvent(" + *Own + ", " + *Event + ", 0);"
             : "cudaEventSynchronize(" + *Event + ");";
  return Fix{Safety::Safe, Event ? "wait for the event" : "wait for the stream",
             Text.before(*Statement, {Wait})};
}

/// Where the stream has no name later on: after the earlier step itself, or at
/// the end of the pass.
std::optional<Fix> waitAfter(const Step &Earlier, const Path *Loop,
                             const Rewriter &Text) {
  const Moment &From = *Earlier.At;
  const Node *Statement = statementOf(From.Expr);
  Moment At{From.Order, Statement, From.In, From.Along};
  if (const Node *Body = Loop ? Loop->Origin->child(2) : nullptr;
      Body && Statement && Statement->Parent == Body && !Loop->MayBreak &&
      !anyNode(Body,
               [](const Node &Part) { return Part.is(NodeKind::Continue); }))
    At.Expr = statementOf(Body->Children.back());
  std::optional<std::string> Stream =
      At.Expr && !At.Expr->is(NodeKind::Return)
          ? spellHandle(Earlier.Stream, From, At, Text)
          : std::nullopt;
  if (!Stream)
    return std::nullopt;
  return Fix{Safety::Safe, "wait for the stream",
             Text.after(*At.Expr, {"cudaStreamSynchronize(" + *Stream + ");"})};
}

const char *nounOf(const Step &Work) {
  return Work.Started                             ? "kernel"
         : Work.Is == Step::OnHost                ? "access"
         : Work.Call->Entry->Does == Effect::Copy ? "copy"
         : Work.Call->Entry->Does == Effect::Fill ? "fill"
                                                  : "release";
}

void report(const Step &Earlier, const Unordered &Pair, const Conflict &Fault,
            FlowContext &Context) {
  const Trace &Run = Context.Run;
  Finding &Found = Context.report(
      Info, *Pair.Later.At->Expr,
      llvm::formatv("this {0} may {1} memory while a {2} {3}is still {4} it{5}",
                    nounOf(Pair.Later),
                    Fault.Later.Releases ? "free"
                    : Fault.Later.Writes ? "write"
                                         : "read",
                    nounOf(Earlier),
                    Pair.Loop ? "of the loop's last pass " : "",
                    Fault.Earlier.Writes ? "writing" : "reading",
                    Fault.Seen.describeValues()));
  Found.Notes.push_back(note(*Earlier.At->Expr, "nothing waits for this"));
  for (const Footprint *Each : {&Fault.Earlier, &Fault.Later})
    if (Each->At->In->Grid)
      Found.Notes.push_back(
          note(*Each->At->Expr, Each->Writes ? "the kernel writes it here"
                                             : "the kernel reads it here"));
  if (!Pair.Loop)
    Found.Repair = waitBefore(Earlier, Pair, Context.Text);
  if (!Found.Repair)
    Found.Repair = waitAfter(Earlier, Pair.Loop, Context.Text);
  if (!Found.Repair)
    Found.Declined = "the stream has no name where the wait would go";
  else if (waitMayDeadlock(Run) ||
           llvm::any_of(Run.Calls, [](const ApiCall &Each) {
             return Each.Entry->Does == Effect::BeginCapture;
           }))
    Found.Repair->Level = Safety::Unsafe;
}

/// That is for managed-sync.
bool isManagedRead(const Step &Earlier, const Step &Later) {
  return Earlier.Started && Later.Made && !Later.Made->Writes &&
         Later.Made->Address->Target->Memory == Space::Managed;
}

void check(FlowContext &Context) {
  HappensBefore &Order = Context.order();
  const Trace &Run = Context.Run;
  if (llvm::all_of(Order.steps(), [](const Step &Each) {
        return Each.Is != Step::OnHost &&
               (Each.Is != Step::InStream || Each.Stream.Is == Handle::Legacy);
      }))
    return;
  std::set<Span> Reported;
  for (const Finding &Each : Context.Findings)
    if (Each.Rule == "managed-sync")
      Reported.insert(Each.Where);
  // A wait for the latest work of a stream covers the rest of it.
  for (const Step &Earlier : llvm::reverse(Order.steps())) {
    std::vector<Footprint> Touched = Earlier.Is == Step::InStream
                                         ? footprintsOf(Earlier)
                                         : std::vector<Footprint>();
    if (Touched.empty() ||
        (Earlier.Started && Reported.contains(Earlier.At->Expr->Where.span())))
      continue;
    bool Whole = Order.forEachUnordered(Earlier, [&](const Unordered &Pair) {
      const Span Place = Pair.Later.At->Expr->Where.span();
      std::optional<Conflict> Fault =
          isManagedRead(Earlier, Pair.Later)
              ? std::nullopt
              : findConflict(Earlier, Touched, Pair, Context.Prover);
      if (Fault && !openCapture(*Earlier.At, Run) &&
          !openCapture(*Pair.Later.At, Run) && Reported.insert(Place).second)
        report(Earlier, Pair, *Fault, Context);
      return Fault.has_value();
    });
    if (!Whole)
      Context.GiveUps.push_back({Earlier.At->Expr->Where.span(), TooManySteps});
  }
}

} // namespace

extern const FlowRule StreamOrder{Info, check, Relies::OnAllCode};

} // namespace cudafix
