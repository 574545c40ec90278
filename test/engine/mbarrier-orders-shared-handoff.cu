// RUN: %cudafix --check %s -- -arch=sm_90
// The consumers wait on an mbarrier that the producers reach further down.
#include <cstdio>
#include <cstdlib>

#define CUDA_CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

__device__ unsigned at(void *p) { return (unsigned)__cvta_generic_to_shared(p); }
#define MBAR_ARRIVE(b) asm volatile("{ .reg .b64 s; mbarrier.arrive.shared.b64 s, [%0]; }" ::"r"(at(&b)) : "memory")
__device__ bool passed(unsigned bar) {
  unsigned done;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
               : "=r"(done) : "r"(bar) : "memory");
  return done;
}
__global__ void handoff(int *out) {
  __shared__ unsigned long long full;
  __shared__ int stage[64];
  const int t = threadIdx.x;
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(at(&full)) : "memory");
  __syncthreads();
  if (t >= 64) while (!passed(at(&full))) {}
  if (t < 64) stage[t] = 5 * t;
  if (t >= 64) out[t - 64] = stage[127 - t];
  if (t < 64) MBAR_ARRIVE(full);
}
int main() {
  int *out;
  CUDA_CHECK(cudaMallocManaged(&out, 64 * sizeof(int)));
  handoff<<<1, 128>>>(out);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < 64; ++i) REQUIRE(out[i] == 5 * (63 - i));
  CUDA_CHECK(cudaFree(out));
  puts("ok");
}
