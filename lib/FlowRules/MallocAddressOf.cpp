#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "malloc-address-of",
    "An allocator is given a pointer, not its address",
    R"(`cudaMalloc` and its kin store the new pointer through their first argument. A
`(void **)` cast hides a missing `&`: the call fails or scribbles on memory, and
the pointer stays as it was.

A pointer that really points at a pointer, as in a wrapper, is left alone.)",
    R"(Safe: the `&` is added. Unsafe on a parameter, whose caller would still not
see the buffer, and where the pointer already leads into host memory.)",
    "float *d;\ncudaMalloc((void **)d, n * sizeof(float));\n",
    "float *d;\ncudaMalloc((void **)&d, n * sizeof(float));\n"};

void check(FlowContext &Context) {
  for (const ApiCall &Call : Context.Run.Calls) {
    const Value *Read = missingAddressOf(Call);
    std::optional<Witness> Seen =
        Read ? Context.Prover.find(&Call) : std::nullopt;
    if (!Seen)
      continue;
    const Node &Pointer = *Read->Expr;
    Finding &Found = Context.report(
        Info, Pointer,
        "'" + Call.Entry->Name.str() + "' needs the address of " +
            Context.Text.quoted(Pointer) + ", not its value" +
            Seen->describeValues());
    if (!encloses(Call.Expr, &Pointer))
      Found.Notes.push_back(note(*Call.Expr, "it is handed on to this call"));
    const Variable *Var = Pointer.child(0)->Var;
    // Whatever its type, such a pointer may lead to a slot for the result.
    bool HasRoom = Read->Target && !Read->Target->isNowhere() &&
                   (Read->Number != 0 || Read->Target->Memory == Space::Host);
    if (Pointer.Editable)
      Found.Repair = Fix{
          HasRoom || (Var && Var->Kind == Storage::Parameter) ? Safety::Unsafe
                                                              : Safety::Safe,
          "pass the pointer's address",
          {replace(Pointer, "&" + Context.Text.of(Pointer).str())}};
    else
      Found.Declined = "the argument is in a macro's body";
  }
}

} // namespace

extern const FlowRule MallocAddressOf{Info, check};

} // namespace cudafix
