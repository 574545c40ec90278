#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Analysis/Unwritten.h"
#include "Core/Text.h"
#include "FlowRules/FlowRule.h"
#include "FlowRules/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "uninitialised-read",
    "Device or shared memory is read before anything writes it",
    R"(`cudaMalloc` and `__shared__` clear nothing. Fresh memory is often zero by chance,
so the fault shows only on a later call, or in a later block. The rule reports a
buffer that nothing has written when a kernel, a texture fetch, cuBLAS, cuSOLVER or
cuFFT reads it, and a shared cell that the block's stores leave out.

A buffer that a library or unseen code could have filled is left alone.)",
    R"(Safe: a buffer that is only added to is cleared first. Unsafe: the upload is added
where just one host buffer of that size and type lacks it, and a comparison that
lets one index too many through is made exact.)",
    "cudaMalloc(&total, sizeof(int));\ncount<<<blocks, 256>>>(total);\n",
    "cudaMalloc(&total, sizeof(int));\ncudaMemset(total, 0, sizeof(int));\n"
    "count<<<blocks, 256>>>(total);\n"};

/// Whether zero is where such a sum starts.
bool accumulates(const Access &Read) {
  if (Read.isAtomic())
    return llvm::any_of(
        std::array{"atomicAdd", "atomicInc", "atomicOr", "atomicXor"},
        [&](llvm::StringRef Name) {
          return Read.Expr->Callee->Name.starts_with(Name);
        });
  return Read.updates() &&
         (Read.Expr->is(NodeKind::Step)
              ? Read.Expr->Number > 0
              : llvm::is_contained(
                    {Operator::Add, Operator::BitOr, Operator::BitXor},
                    Read.Expr->Op));
}

/// A stream that does not wait for the default one would race with the new
/// call.
bool followsDefaultStream(const Launch &Started, FlowContext &Context) {
  return llvm::any_of(Context.order().steps(), [&](const Step &Each) {
    return Each.Started == &Started && Each.Stream.Is != Handle::Unknown &&
           !Each.Stream.NonBlocking;
  });
}

std::optional<Fix> clearBuffer(const Access &Read, FlowContext &Context) {
  const ApiCall &Made = *Read.Address->Target->Call;
  const Value *Slot = addressTaken(Made.Result);
  const Node *Statement = Slot ? statementOf(siteIn(Slot->In, Made)) : nullptr;
  bool InStream = Made.Entry->Name == "cudaMallocAsync";
  if (!Statement || !Slot->Expr->Editable || hasEffects(Slot->Expr) ||
      Statement->is(NodeKind::Return) ||
      (!InStream && (Made.Entry->Name != "cudaMalloc" ||
                     !followsDefaultStream(*Read.In->Grid, Context))))
    return std::nullopt;
  Moment At = momentBefore(*Statement, Slot->In, Made);
  std::optional<Spelled> Size = spell(Made.Bytes, Made, At, Context.Text);
  std::optional<std::string> Stream =
      InStream ? spellPointer(Made.Arguments.back(), Made, At, Context.Text)
               : "";
  if (!Size || !Stream)
    return std::nullopt;
  return Fix{
      Safety::Safe, "clear the buffer first",
      Context.Text.after(
          *Statement,
          {llvm::formatv(InStream ? "cudaMemsetAsync({0}, 0, {1}, {2});"
                                  : "cudaMemset({0}, 0, {1}{2});",
                         Context.Text.of(*Slot->Expr), Size->Text, *Stream)})};
}

std::optional<Fix> clearShared(const Access &Read, FlowContext &Context) {
  const Variable &Var = *Read.Address->Target->Var;
  const Node &Body = *Read.In->Grid->Kernel->Body;
  auto Declaration = llvm::find_if(Body.Children, [&](const Node *Each) {
    return Each->Where.File == Var.Where.File &&
           Each->Where.Begin < Var.Where.Begin &&
           Var.Where.End <= Each->Where.End;
  });
  bool IsArray = Var.Ty->Kind == TypeKind::Array;
  if (Var.Kind != Storage::Shared || Declaration == Body.Children.end() ||
      !(*Declaration)->Implicit || statementOf(*Declaration) != *Declaration ||
      !(IsArray ? Var.Ty->Element : Var.Ty)->isScalar() ||
      // Every thread has to come to the new barrier.
      std::any_of(Body.Children.begin(), Declaration, [](const Node *Each) {
        return anyNode(
            Each, [](const Node &Part) { return Part.is(NodeKind::Return); });
      }))
    return std::nullopt;
  std::string Line = llvm::formatv("if (threadIdx.x == 0) {0} = 0;", Var.Name);
  if (IsArray) {
    llvm::StringRef Length =
        Context.Text.file(Var.Where.File).substr(Var.Where.End).ltrim();
    if (!Length.consume_front("["))
      return std::nullopt;
    Length = Length.split(']').first.trim();
    bool Loose = Length.find_first_of("?&|^=<>") != llvm::StringRef::npos;
    Line = llvm::formatv("for (int {0} = threadIdx.x; {0} < {1}; {0} += "
                         "blockDim.x) {2}[{0}] = 0;",
                         freshName(Context.Text.of(**Declaration), "i"),
                         Loose ? "(" + Length.str() + ")" : Length.str(),
                         Var.Name);
  }
  return Fix{Safety::Safe, "clear the shared memory first",
             Context.Text.after(**Declaration, {Line, "__syncthreads();"})};
}

/// How the function names a host buffer: as an array, a pointer or a vector.
std::optional<std::string> hostName(const Object &Host, const Moment &At) {
  auto IsNamed = [&](const Object &Each) {
    return Each.Made.In == At.In && Each.Var && isVisible(Each, At);
  };
  if (IsNamed(Host) && Host.Ty->Kind == TypeKind::Array)
    return Host.Var->Name.str();
  for (const StoredPointer *Each : Host.Holders) {
    const Object &Holder = *Each->Holder;
    if (!IsNamed(Holder))
      continue;
    if (Holder.Ty->Model == Container::Vector)
      return Holder.Var->Name.str() + ".data()";
    if (const Value *Held = valueAt(Holder, At);
        Held && Held->Target == &Host && Held->Number == 0 &&
        !Holder.Ty->Reference)
      return Holder.Var->Name.str();
  }
  return std::nullopt;
}

bool isFilled(const Object &Host, const Type &Element, const Moment &At) {
  const Node *Made = Host.Made.Expr;
  bool HasValues =
      Made && (Made->is(NodeKind::Declare)
                   ? Made->child(0) != nullptr
                   : Host.Allocator == Family::Container && Host.Exposed);
  const Type *Held =
      Host.Ty && Host.Ty->Kind == TypeKind::Array ? Host.Ty->Element : Host.Ty;
  return (HasValues && Held && Held->Name == Element.Name &&
          Host.Calls.empty()) ||
         llvm::any_of(Host.Accesses, [&](const Access *Each) {
           return Each->Writes && Each->Order < At.Order &&
                  Each->Ty->Name == Element.Name;
         });
}

std::optional<Fix> upload(const Access &Read, FlowContext &Context) {
  const Object &Buffer = *Read.Address->Target;
  const ApiCall &Made = *Buffer.Call;
  const Launch &Started = *Read.In->Grid;
  std::vector<const Path *> Loops = loopsAround(Started, Made.Along);
  const Node *Statement =
      statementOf(Loops.empty() ? siteIn(Made.In, Started)
                                : siteIn(Made.In, startOf(*Loops.back())));
  const Value *Slot = addressTaken(Made.Result);
  if (!Statement || !Slot || Slot->In != Made.In || !Slot->Expr->Editable ||
      Made.Height || !followsDefaultStream(Started, Context))
    return std::nullopt;
  Moment At = momentBefore(*Statement, Made.In, Started);
  std::vector<std::string> Candidates;
  for (const Object &Host : Context.Run.Objects) {
    if (Host.Size != Buffer.Size || !Host.Made.In ||
        Host.Made.Order > At.Order ||
        (Host.Memory != Space::Host && Host.Memory != Space::Pinned) ||
        llvm::any_of(Host.Calls,
                     [&](const ApiCall *Each) {
                       return Each->Entry->isCuda() && Each->Source &&
                              Each->Source->Target == &Host;
                     }) ||
        !isFilled(Host, *Read.Ty, At))
      continue;
    if (std::optional<std::string> Name = hostName(Host, At))
      Candidates.push_back(*Name);
  }
  std::optional<Spelled> Size = spell(Made.Bytes, Made, At, Context.Text);
  if (Candidates.size() != 1 || !Size)
    return std::nullopt;
  return Fix{
      Safety::Unsafe, "upload '" + Candidates[0] + "' first",
      Context.Text.before(
          *Statement,
          {llvm::formatv("cudaMemcpy({0}, {1}, {2}, cudaMemcpyHostToDevice);",
                         Context.Text.of(*Slot->Expr), Candidates[0],
                         Size->Text)})};
}

void report(const UnwrittenRead &Fault, FlowContext &Context) {
  const Object &Buffer = *Fault.Buffer;
  const Access *Read = Fault.Read;
  bool IsShared = Buffer.Memory == Space::Shared;
  const Node &At = Read ? Read->place() : *Fault.Call->Expr;
  Finding &Found = Context.report(
      Info, At,
      (Read ? Context.Text.quoted(At) : "this call") + " reads " +
          (IsShared ? "shared" : "device") +
          " memory that nothing has written" + Fault.Seen.describeValues());
  Found.Notes.push_back({Buffer.origin(), IsShared ? "it is declared here"
                                                   : "it is allocated here"});
  if (Read) {
    Found.Notes.push_back(
        note(*Read->In->Grid->Expr, "the kernel is launched here"));
    if (!IsShared)
      Found.Repair = upload(*Read, Context);
    if (!Found.Repair && accumulates(*Read))
      Found.Repair =
          IsShared ? clearShared(*Read, Context) : clearBuffer(*Read, Context);
  }
  if (!Found.Repair)
    Found.Declined = "only the author knows what it should hold";
}

void report(const UnsetCell &Fault, FlowContext &Context) {
  const Access &Read = *Fault.Read;
  Finding &Found = Context.report(
      Info, Read.place(),
      Context.Text.quoted(Read.place()) +
          " reads a shared cell that no thread has written" +
          Fault.Seen.describeValues(
              llvm::formatv("thread {0} reads element {1}", Fault.Thread,
                            Fault.Offset / Read.Ty->Size)
                  .str()));
  Found.Notes.push_back(
      note(*Read.In->Grid->Expr, "the kernel is launched here"));
  const Value *Test = Fault.Inclusive ? Fault.Inclusive->Comparison : nullptr;
  if (auto Change = Test && Fault.Inclusive->isInclusive()
                        ? Context.Text.toggleStrictness(*Test->Expr)
                        : std::nullopt)
    Found.Repair = Fix{Safety::Unsafe, "exclude the bound itself", {*Change}};
  else
    Found.Declined = "only the author knows what it should hold";
}

void check(FlowContext &Context) {
  llvm::DenseSet<const Object *> Reported;
  for (const UnwrittenRead &Each : findUnwrittenReads(Context.Prover)) {
    Reported.insert(Each.Buffer);
    report(Each, Context);
  }
  for (const UnsetCell &Each : Context.hazards().UnsetCells)
    if (!Reported.contains(Each.Read->Address->Target))
      report(Each, Context);
}

} // namespace

extern const FlowRule UninitialisedRead{Info, check, Relies::OnAllCode};

} // namespace cudafix
