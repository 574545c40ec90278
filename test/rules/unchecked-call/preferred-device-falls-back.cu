// RUN: %cudafix --check %s
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "failed at line %d\n", __LINE__); exit(1); } } while (0)
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)

// Tries the preferred ordinals in turn; asking which device is current tells whether one took.
static int current() { int d = -1; CK(cudaGetDevice(&d)); return d; }
static int choose(const int *wanted, int n) {
  for (int i = 0; i < n; ++i) {
    cudaSetDevice(wanted[i]);
    if (current() == wanted[i]) return wanted[i];
  }
  return -1;
}
__global__ void mark(int *p) { *p = 11; }
int main() {
  const int wanted[] = {97, 63, 0};
  REQUIRE(choose(wanted, 3) == 0);
  (void)cudaGetLastError();
  int *d, h = 0;
  CK(cudaMalloc(&d, sizeof h));
  mark<<<1, 1>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  REQUIRE(h == 11);
  CK(cudaFree(d));
  puts("ok");
  return 0;
}
