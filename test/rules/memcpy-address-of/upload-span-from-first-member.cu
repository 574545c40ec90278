// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the data
#include <cstdio>
#include <cstdlib>
#include <cstddef>
#include <cuda_runtime.h>

#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "failed at line %d\n", __LINE__); exit(1); } } while (0)
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)

struct Span { double *data; long count; double scale; char hostOnlyName[40]; };
struct DeviceSpan { double *data; long count; double scale; };
__global__ void apply(const DeviceSpan *s) { if (threadIdx.x < s->count) s->data[threadIdx.x] *= s->scale; }
constexpr int kHeaderSlots = 3;  // eight bytes each
static_assert(offsetof(Span, hostOnlyName) == kHeaderSlots * sizeof(double), "layout");
int main() {
  Span s{nullptr, 3, 2.0, "weights"};
  CK(cudaMallocManaged(&s.data, 3 * sizeof(double)));
  for (int i = 0; i < 3; ++i) s.data[i] = i;
  void *header;
  CK(cudaMalloc(&header, sizeof(DeviceSpan)));
  CK(cudaMemcpy(header, &s.data, kHeaderSlots * sizeof(double), cudaMemcpyHostToDevice));
  apply<<<1, 32>>>(static_cast<DeviceSpan *>(header));
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < 3; ++i) REQUIRE(s.data[i] == 2.0 * i);
  CK(cudaFree(header));
  CK(cudaFree(s.data));
  puts("ok");
  return 0;
}
