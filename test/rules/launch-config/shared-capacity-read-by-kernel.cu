// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size
// The kernel asks how much shared memory it got, and spills what does not fit.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(x) do { cudaError_t e_ = (x); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: wrong result\n", __LINE__); exit(1); } } while (0)
__device__ unsigned shared_bytes() { unsigned r; asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(r)); return r; }
__global__ void mirror(int *out, int *spill) {
  extern __shared__ int cache[];
  unsigned t = threadIdx.x, fit = shared_bytes() / sizeof(int), u = blockDim.x - 1 - t;
  if (t < fit) cache[t] = t; else spill[t] = t;
  __syncthreads();
  out[t] = u < fit ? cache[u] : spill[u];
}
int main() {
  const int threads = 256;
  int *out, *spill;
  CK(cudaMallocManaged(&out, threads * sizeof(int)));
  CK(cudaMallocManaged(&spill, threads * sizeof(int)));
  for (int i = 0; i < threads; ++i) spill[i] = -1;
  mirror<<<1, threads, threads>>>(out, spill);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < threads; ++i) EXPECT(out[i] == 255 - i && spill[i] == (i < 64 ? -1 : i));
  CK(cudaFree(out));
  CK(cudaFree(spill));
  puts("ok");
}
