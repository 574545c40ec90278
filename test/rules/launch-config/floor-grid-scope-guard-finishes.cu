// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: round the grid up
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// The device takes whole blocks; a scope guard finishes the remainder on the host.
__global__ void negate(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = -v[i];
}
struct Finisher {
  int *v, n;
  ~Finisher() {
    if (cudaDeviceSynchronize() != cudaSuccess) abort();
    int *p = v + n;
    for (int left = n; left & 0x7f; --left) { --p; *p = -*p; }
  }
};
int main() {
  const int n = 1000;
  int *v;
  CUDA_CHECK(cudaMallocManaged(&v, n * sizeof(int)));
  for (int i = 0; i < n; ++i) v[i] = i + 1;
  {
    Finisher rest{v, n};
    negate<<<n / 128, 128>>>(v, n);
    CUDA_CHECK(cudaGetLastError());
  }
  for (int i = 0; i < n; ++i) NEED(v[i] == -i - 1);
  CUDA_CHECK(cudaFree(v));
  puts("ok");
}
