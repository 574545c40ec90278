// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <functional>

#define gpuErrchk(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// Limits are applied from a table, by a static object, before main.
struct Setting { cudaLimit which; size_t value; };
static const Setting settings[] = {{cudaLimitPrintfFifoSize, 2 << 20}, {cudaLimitMallocHeapSize, 256 << 20}};
static struct Boot {
  std::function<cudaError_t(cudaLimit, size_t)> apply = cudaDeviceSetLimit;
  Boot() { for (const Setting &s : settings) gpuErrchk(apply(s.which, s.value)); }
} boot;
__global__ void scratch(int *out, int n) {
  volatile int *p = new int[n];
  p[n - 1] = 11;
  *out = p[n - 1];
  delete[] p;
}
int main() {
  int *out;
  gpuErrchk(cudaMallocManaged(&out, sizeof(int)));
  scratch<<<1, 1>>>(out, 3 << 20);
  gpuErrchk(cudaGetLastError());
  gpuErrchk(cudaDeviceSynchronize());
  size_t heap;
  gpuErrchk(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  NEED(*out == 11 && heap >= (256u << 20));  // later stages count on all of it
  gpuErrchk(cudaFree(out));
  puts("ok");
}
