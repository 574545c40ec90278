#include "FlowRules/Sizes/SizeRepair.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "copy-size",
    "A copy, set or prefetch is given the wrong number of bytes",
    R"(A count in place of bytes copies only the start of a buffer. A size that is
scaled twice, or larger than its buffer, fails or corrupts memory.

The rule covers the copies, sets, prefetches and registrations of the runtime
and driver APIs, with their pitches and widths, and `memcpy`, `memmove` and
`memset`. It needs evidence: a buffer at either end has that many elements, or
is read that far afterwards; or the size is a vector's length, or the area of a
part of the buffer. These are no finding: a leading member, a whole
member array, a part that a kernel uses as bytes or whose rest is moved separately,
and a named constant that sized neither buffer. Heights count rows and the extents
of CUDA arrays count elements, so neither is touched.)",
    R"(Safe where a buffer proves the size. An allocation with the same fault is repaired
in the same fix. Unsafe where only the types speak for it, where the size
merely equals the count, where the other buffer may be too short, where a fill
leaves contents that were set before, under stream capture, or where the buffer is also used in smaller units. A copy that is simply
larger than its buffer is only reported, as either size may be the wrong one.)",
    "std::vector<float> out(n);\n"
    "cudaMemcpy(out.data(), d_out, n, cudaMemcpyDeviceToHost);\n",
    "std::vector<float> out(n);\n"
    "cudaMemcpy(out.data(), d_out, n * sizeof(float), "
    "cudaMemcpyDeviceToHost);\n"};

void check(FlowContext &Context) {
  for (const SizeFault &Fault : Context.Sizes.all())
    if (!Fault.Allocated)
      reportSizeFault(Context, Info, Fault);
}

} // namespace

extern const FlowRule CopySize{Info, check};

} // namespace cudafix
