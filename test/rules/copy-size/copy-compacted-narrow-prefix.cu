// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size in bytes
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t err_ = (call); if (err_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(err_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); return 1; } } while (0)

#include <vector>
__global__ void narrow(double *p) {
  float v = threadIdx.x + 0.5f;
  memcpy((char *)p + 4 * threadIdx.x, &v, 4);
}
static void widen(double *p, int n) {
  for (int i = n - 1; i >= 0; --i) { float f; memcpy(&f, (char *)p + 4 * i, 4); p[i] = f; }
}

int main() {
  const int n = 64;
  double *d; CK(cudaMalloc(&d, n * sizeof(double)));
  CK(cudaMemset(d, 0, n * sizeof(double)));
  narrow<<<1, n>>>(d); CK(cudaGetLastError());
  std::vector<double> h(n, -1.0);
  CK(cudaMemcpy(h.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost));
  REQUIRE(h[n - 1] == -1.0);
  widen(h.data(), n);
  for (int i = 0; i < n; ++i) REQUIRE(h[i] == i + 0.5);
  CK(cudaFree(d));
  puts("ok");
  return 0;
}
