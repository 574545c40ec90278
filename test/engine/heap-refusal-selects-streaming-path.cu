// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// The cache is optional: on the default heap the request is refused and the kernel streams.
__global__ void digest(long long *out, int *cached, int n) {
  volatile int *cache = static_cast<int *>(malloc(n * sizeof(int)));
  *cached = cache != nullptr;
  long long sum = 0;
  for (int i = 0; i < 1000; ++i) {
    if (cache) cache[i] = i;
    sum += cache ? cache[i] : i;
  }
  free(const_cast<int *>(cache));
  *out = sum;
}
int main() {
  long long *out;
  int *cached;
  CK(cudaMallocManaged(&out, sizeof *out));
  CK(cudaMallocManaged(&cached, sizeof *cached));
  digest<<<1, 1>>>(out, cached, 64 << 20);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  NEED(*out == 499500);
  NEED(*cached == 0);  // this test is for the streaming path
  CK(cudaFree(out)); CK(cudaFree(cached));
  puts("ok");
}
