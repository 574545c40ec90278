// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: swap the grid
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t e, int line) {
  if (e != cudaSuccess) { fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(e)); exit(2); }
}
#define CUDA_CHECK(call) check((call), __LINE__)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// Self-test of a launcher: the wide shape must be refused, and the narrow one then does the work.
__global__ void iota(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += i;
}
struct Attempt {
  int &refusals;
  ~Attempt() { refusals += cudaGetLastError() != cudaSuccess; }
};
int main() {
  const int n = 1 << 19, threads = 256, blocks = (n + threads - 1) / threads;
  int *v, refusals = 0;
  CUDA_CHECK(cudaMallocManaged(&v, n * sizeof(int)));
  CUDA_CHECK(cudaMemset(v, 0, n * sizeof(int)));
  {
    Attempt a{refusals};
    iota<<<threads, blocks>>>(v, n);
  }
  {
    Attempt a{refusals};
    iota<<<blocks, threads>>>(v, n);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  NEED(refusals == 1);
  for (int i = 0; i < n; ++i) NEED(v[i] == i);
  CUDA_CHECK(cudaFree(v));
  puts("ok");
}
