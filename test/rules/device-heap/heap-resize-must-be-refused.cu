// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: set the limit before
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t e, int line) {
  if (e != cudaSuccess) { fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(e)); exit(2); }
}
#define gpuErrchk(call) check((call), __LINE__)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// A runtime conformance check: once the heap is in use, a new limit is refused and the old one stays.
__global__ void take(int **slot) { *slot = new int[256]; (*slot)[255] = 42; }
__global__ void drop(int **slot, int *out) { *out = (*slot)[255]; delete[] *slot; }
int main() {
  int **slot, *out;
  size_t before, after;
  gpuErrchk(cudaMalloc(&slot, sizeof(int *)));
  gpuErrchk(cudaMallocManaged(&out, sizeof(int)));
  gpuErrchk(cudaDeviceGetLimit(&before, cudaLimitMallocHeapSize));
  take<<<1, 1>>>(slot);
  gpuErrchk(cudaGetLastError());
  gpuErrchk(cudaDeviceSynchronize());
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
  gpuErrchk(cudaDeviceGetLimit(&after, cudaLimitMallocHeapSize));
  NEED(after == before);
  (void)cudaGetLastError();
  drop<<<1, 1>>>(slot, out);
  gpuErrchk(cudaGetLastError());
  gpuErrchk(cudaDeviceSynchronize());
  NEED(*out == 42);
  gpuErrchk(cudaFree(slot)); gpuErrchk(cudaFree(out));
  puts("ok");
}
