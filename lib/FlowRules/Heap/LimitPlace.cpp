#include "FlowRules/Heap/LimitPlace.h"
#include "Analysis/DeviceState.h"
#include "Analysis/Order.h"
#include "FlowRules/Spelling.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix::heap {
namespace {

/// A kernel fixes the heap's size by naming the allocator, on whatever path.
class HeapUsers {
public:
  explicit HeapUsers(const Program &Code) : Code(Code) {}

  bool mayUseHeap(const Function *Callee) {
    if (!Callee || Callee->Virtual)
      return true;
    Callee = Code.resolve(Callee);
    if (Callee->Library)
      return Callee->Name == "malloc" || Callee->Name == "free" ||
             Callee->Name.starts_with("operator new") ||
             Callee->Name.starts_with("operator delete");
    if (!Seen.insert(Callee).second)
      return false;
    return Callee->HidesDeviceCode || (!Callee->Body && !Callee->Owner) ||
           anyNode(Callee->Body, [&](const Node &Part) { return uses(Part); });
  }

private:
  bool uses(const Node &Part) {
    if (Part.is(NodeKind::New) || Part.is(NodeKind::Delete))
      return !Part.child(2);
    if (Part.is(NodeKind::Call) || Part.is(NodeKind::Launch))
      return mayUseHeap(Part.Callee);
    return Part.is(NodeKind::Construct) &&
           (mayUseHeap(Part.Callee) ||
            (Part.Ty->Destructor && mayUseHeap(Part.Ty->Destructor)));
  }

  const Program &Code;
  llvm::DenseSet<const Function *> Seen;
};

const Launch *firstUse(const Heap &Which, const FlowContext &Context) {
  const Launch *Known = Which.Demands.front()->launch();
  for (const Launch &Each : Context.Run.Launches)
    if (Each.Order < Known->Order && belongsTo(Each, Which, Context.Run) &&
        llvm::any_of(
            Which.Demands,
            [&](const Demand *Later) {
              return mayFollow(Each, *Later->launch());
            }) &&
        HeapUsers(Context.Code).mayUseHeap(Each.Kernel))
      return &Each;
  return Known;
}

/// A call that is not followed, and that may fix the heap's size or reset it.
const Moment *hiddenUse(const Heap &Which, const FlowContext &Context) {
  const Trace &Run = Context.Run;
  bool Elsewhere = llvm::any_of(Run.Launches, [&](const Launch &Each) {
    return Each.In->Root != Which.Root &&
           HeapUsers(Context.Code).mayUseHeap(Each.Kernel);
  });
  const Launch &Last = *Which.Culprits.back()->launch();
  for (const Moment &Call : Run.HiddenCalls) {
    const Function *Callee = Call.Expr->Callee;
    Callee = Callee ? Context.Code.resolve(Callee) : nullptr;
    bool Unread = Callee && !Callee->Library && !Callee->Body &&
                  !Callee->Virtual && !Call.Expr->is(NodeKind::Construct);
    bool Launches = Callee && Callee->Library &&
                    Callee->Name.starts_with("cu") &&
                    Callee->Name.contains("Launch");
    bool Suspect =
        Unread || Launches || (Elsewhere && (!Callee || !Callee->Library));
    if (Suspect && mayFollow(Call, Last) && belongsTo(Call, Which, Run))
      return &Call;
  }
  return nullptr;
}

class Placer {
public:
  Placer(const Heap &Which, const Launch &First, const FlowContext &Context)
      : Which(Which), First(First), Context(Context), Run(Context.Run) {}

  std::vector<Moment> places() const {
    const Moment *Capture = openCapture(First, Run);
    const Moment &Anchor = Capture ? *Capture : First;
    std::vector<Moment> Found;
    for (const Frame *In = Anchor.In; In; In = In->Caller)
      for (const Node *Statement = statementOf(siteIn(In, Anchor)); Statement;
           Statement = statementOf(Statement->Parent)) {
        if (holdsSetUp(*Statement, In))
          return Found;
        Moment At = momentBefore(*Statement, In, Anchor);
        if (isPassedOnce(At) && llvm::all_of(Which.Demands, [&](auto *Each) {
              return leadsTo(At, *Each->launch());
            }))
          Found.push_back(At);
      }
    return Found;
  }

private:
  /// Whether a limit before the statement would be undone, or go astray.
  bool holdsSetUp(const Node &Statement, const Frame *In) const {
    auto Holds = [&](const ApiCall *Call) {
      return Call && encloses(&Statement, siteIn(In, *Call));
    };
    return Holds(Which.Reset) ||
           (Holds(lastBefore(Effect::SelectDevice, First, Run)) &&
            llvm::any_of(Run.Calls, [&](const ApiCall &Call) {
              return Call.Entry->Does == Effect::SelectDevice &&
                     deviceAt(Call, Run) != deviceAt(First, Run) &&
                     Holds(&Call);
            }));
  }

  /// Whether every call of the function has a heap of its own.
  bool resets(const Frame *In, const Moment &At) const {
    return llvm::any_of(Run.Calls, [&](const ApiCall &Call) {
      return Call.Entry->Does == Effect::Reset && Call.In->isWithin(In) &&
             isWithin(At.Along, Call.Along);
    });
  }

  bool isPassedOnce(const Moment &At) const {
    for (const Path *Loop : loopsAround(At)) {
      if (!renewsHeap(*Loop, First, Run))
        return false;
      // After a reset, the loops further out do not matter.
      if (resets(Loop->In, At) && deviceAt(First, Run).constant())
        break;
    }
    for (const Frame *In = At.In; In; In = In->Caller) {
      const Function &Callee = *In->Callee;
      const Node *Here = siteIn(In, At);
      if (anyNode(Callee.Body, [&](const Node &Part) {
            return Part.is(NodeKind::Label) &&
                   Part.Where.Begin <= Here->Where.Begin;
          }))
        return false;
      if (!In->Caller || resets(In, At))
        return true;
      if (Callee.Instantiated || callersOf(Callee, Context.Code).size() != 1)
        return false;
    }
    return true;
  }

  /// Whether no execution reaches the launch without passing At.
  static bool leadsTo(const Moment &At, const Launch &Grid) {
    if (!isWithin(Grid.Along, At.Along))
      return false;
    for (const Frame *In = At.In; !Grid.In->isWithin(In); In = In->Caller)
      if (anyNode(In->Callee->Body, [&](const Node &Part) {
            return Part.is(NodeKind::Return) &&
                   Part.Where.End <= siteIn(In, At)->Where.Begin;
          }))
        return false;
    return true;
  }

  const Heap &Which;
  const Launch &First;
  const FlowContext &Context;
  const Trace &Run;
};

} // namespace

std::vector<const Node *> callersOf(const Function &Callee,
                                    const Program &Code) {
  std::vector<const Node *> Found;
  for (const Node *Each : Code.mentions(&Callee))
    if (llvm::none_of(Found, [&](const Node *Known) {
          return Known->Where == Each->Where;
        }))
      Found.push_back(Each);
  return Found;
}

Placement placeLimit(const Heap &Which, const FlowContext &Context) {
  if (!Which.Demands.front()->launch())
    return {.Obstacle = "the launch that runs this code is not in sight"};
  Placement Result{firstUse(Which, Context)};
  Poly Device = deviceAt(*Result.FirstUse, Context.Run);
  if (Which.Root->Callee != Context.Code.main())
    Result.Obstacle = "no call of '" + Which.Root->Callee->Name.str() +
                      "' from main is in sight, so an earlier kernel may have "
                      "fixed the heap's size";
  else if (const Moment *Call = hiddenUse(Which, Context))
    Result.Obstacle = Context.Text.quoted(*Call->Expr) +
                      " runs code that is not in sight, and may fix the "
                      "heap's size or reset it";
  else if (llvm::any_of(Which.Culprits, [&](const Demand *Each) {
             return deviceAt(*Each->launch(), Context.Run) != Device;
           }))
    Result.Obstacle = "an earlier kernel uses the heap of a device that may or "
                      "may not be this one";
  else
    Result.Places = Placer(Which, *Result.FirstUse, Context).places();
  if (Result.Obstacle.empty() && Result.Places.empty())
    Result.Obstacle = "no point is passed just once between choosing or "
                      "resetting the device and the first kernel that uses "
                      "the heap";
  return Result;
}

} // namespace cudafix::heap
