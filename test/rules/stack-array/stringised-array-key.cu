// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: int (&density)[400000] =
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    fprintf(stderr, "%s\n", cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

__global__ void iota(int *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = i;
}
static std::map<std::string, int> probes;
static void record(const char *key, const int *p) { probes[key] = p[7]; }
#define KEY2(x) #x
#define KEY(x) KEY2(x)
#define PROBE(...) record(KEY(__VA_ARGS__), __VA_ARGS__)
int main() {
  int density[400000];
  int *d;
  CK(cudaMalloc(&d, 400000 * sizeof(int)));
  iota<<<(400000 + 255) / 256, 256>>>(d, 400000);
  CK(cudaGetLastError());
  CK(cudaMemcpy(density, d, sizeof density, cudaMemcpyDeviceToHost));
  PROBE(density + 1);
  CK(cudaFree(d));
  REQUIRE(probes["density + 1"] == 8);
  puts("ok");
  return 0;
}
