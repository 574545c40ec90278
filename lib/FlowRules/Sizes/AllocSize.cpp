#include "FlowRules/Sizes/SizeRepair.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "alloc-size",
    "An allocation is given a count, or the wrong sizeof, for its bytes",
    R"(Allocators take bytes. Given a count of elements, the `sizeof` of a pointer or
of another type, or a size that was scaled twice, they return a buffer of the
wrong length, and the program overruns it or wastes memory.

The rule covers the allocators of the runtime and driver APIs, and `malloc` and
its kin. A missing `sizeof` is never enough for a finding: the buffer must be
indexed or copied up to that many elements, or the program must treat the number
as a count elsewhere. A file's length is in bytes, and the `int` length of a
cuSOLVER workspace is a count. Sizes are followed through
variables, members, getters, containers, templates, macros and wrappers, and
the finding stands where the wrong argument is written. The `sizeof` of another
type of equal size is no finding.)",
    R"(Safe where the buffer's use proves the fault. A size variable is mended where
it is defined if all its uses want bytes, as shared memory and bandwidth
figures do. A typed wrapper whose callers all give counts is mended itself. A
variable that holds the byte size is reused
unless it sizes another buffer. Unsafe where only the types speak for it, as when a wider type
wastes memory. There is no fix inside a macro's body, or where the same text is
right for another caller.)",
    "float *wave;\ncudaMallocManaged(&wave, samples);\n"
    "for (int i = 0; i < samples; ++i) wave[i] = 0;\n",
    "float *wave;\ncudaMallocManaged(&wave, samples * sizeof(float));\n"
    "for (int i = 0; i < samples; ++i) wave[i] = 0;\n"};

void check(FlowContext &Context) {
  for (const SizeFault &Fault : Context.Sizes.all())
    if (Fault.Allocated && Fault.Allocated->Call)
      reportSizeFault(Context, Info, Fault);
}

} // namespace

extern const FlowRule AllocSize{Info, check};

} // namespace cudafix
