// The two rules that differ only in how sure it is that the numbers get large.
#include "Analysis/Wraps.h"
#include "FlowRules/Sizes/WideArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {
namespace {

constexpr RuleInfo IndexInfo{
    "index-overflow",
    "An index wraps in 32 bits",
    R"(`row * width` is computed in `int`, however large the buffer is. The rule reports an
index that wraps for the program's own sizes, and one into a buffer whose count of
elements is computed in 64 bits, which shows that the program expects such sizes.)",
    R"(Safe where it widens the first factor. Unsafe where it changes the type of a
variable that carries the index, or where a product that may be negative is divided.)",
    "pixels[row * width + column] = 0;\n",
    "pixels[static_cast<size_t>(row) * width + column] = 0;\n"};

constexpr RuleInfo MayInfo{
    "may-overflow",
    "A size or an index wraps for inputs that would fit a GPU's memory",
    R"(Like `size-overflow` and `index-overflow`, but for any input that needs at most
80 GiB. Most programs never see such inputs, so the rule is off by default. Turn it
on with `--extend-select may-overflow` before you scale a program up.)",
    R"(Safe where it widens the first factor, or a local that is used only as a size.
Unsafe where it changes the type of any other variable.)",
    "cudaMalloc(&cells, nx * ny * nz * sizeof(short));\n",
    "cudaMalloc(&cells, static_cast<size_t>(nx) * ny * nz * sizeof(short));\n"};

void report(const RuleInfo &Rule, const Node &At, llvm::StringRef What,
            const Wrap &Fault, FlowContext &Context) {
  Finding &Found = Context.report(
      Rule, At,
      llvm::formatv("this {0} needs {1}, which does not fit in '{2}'{3}", What,
                    Fault.Needed, Fault.operation().Ty->Name,
                    Fault.Seen.describeValues()));
  if (&At != &Fault.operation())
    Found.Notes.push_back(note(Fault.operation(), "it wraps here"));
  Found.Repair = computeIn64Bits(Fault.Route, What, Context);
  if (!Found.Repair)
    Found.Declined =
        "the " + What.str() +
        " passes through a 32-bit type that cannot be widened on its own";
}

void checkAccesses(const RuleInfo &Rule, bool OfHugeBuffers,
                   FlowContext &Context) {
  std::set<Span> Reported;
  for (const Finding &Each : Context.Findings)
    if (Each.Rule == IndexInfo.Name)
      Reported.insert(Each.Where);
  for (const Object &Buffer : Context.Run.Objects) {
    if (Buffer.Accesses.empty() || Buffer.Memory == Space::Shared ||
        isMeantToBeHuge(Buffer) != OfHugeBuffers ||
        (!OfHugeBuffers && Buffer.Size && Buffer.Size->constant()))
      continue;
    std::set<Poly> Asked;
    for (const Access *Made : Buffer.Accesses) {
      std::optional<Wrap> Fault = Asked.insert(Made->Address->Number).second
                                      ? findWrap(*Made, Context.Prover)
                                      : std::nullopt;
      if (!Fault || !Reported.insert(Fault->operation().Where.span()).second)
        continue;
      report(Rule, Fault->operation(), "index", *Fault, Context);
      if (Buffer.isAllocated())
        Context.Findings.back().Notes.push_back(
            {Buffer.origin(), "the buffer's size is set here"});
    }
  }
}

void checkIndices(FlowContext &Context) {
  checkAccesses(IndexInfo, true, Context);
}

void checkAnyInput(FlowContext &Context) {
  checkAccesses(MayInfo, false, Context);
  auto Judge = [&](const Moment &Call, const Value *Size) {
    if (auto Fault =
            Size ? findWrap(Call, *Size, Context.Prover) : std::nullopt)
      report(MayInfo, *Call.Expr, "size", *Fault, Context);
  };
  for (const ApiCall &Call : Context.Run.Calls)
    for (const Value *Size : {Call.Bytes, Call.Count})
      Judge(Call, Size);
  for (const Object &Buffer : Context.Run.Objects)
    if (Buffer.isAllocated() && !Buffer.Call && Buffer.Memory != Space::Shared)
      Judge(Buffer.Made, Buffer.Request);
  for (const Wrap &Fault : findNarrowedCounts(Context.Prover))
    if (llvm::none_of(Context.Findings, [&](const Finding &Each) {
          return llvm::is_contained(
              llvm::map_range(Each.Notes, std::mem_fn(&Note::Where)),
              Fault.operation().Where.span());
        }))
      report(MayInfo, Fault.operation(), "count", Fault, Context);
}

} // namespace

extern const FlowRule IndexOverflow{IndexInfo, checkIndices};
extern const FlowRule MayOverflow{MayInfo, checkAnyInput};

} // namespace cudafix
