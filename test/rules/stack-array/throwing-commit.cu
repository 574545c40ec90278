// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: no fix: its destructor may throw
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    fprintf(stderr, "%s\n", cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

__global__ void iota(int *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = i;
}
struct Commit {
  bool dirty = false;
  ~Commit() noexcept(false) { if (dirty) throw 7; }
};
struct Batch { int v[400000]; Commit commit; };
static void stage(const int *d) {
  Batch b;
  CK(cudaMemcpy(b.v, d, sizeof b.v, cudaMemcpyDeviceToHost));
  b.commit.dirty = b.v[5] == 5;
}
int main() {
  int *d;
  CK(cudaMalloc(&d, 400000 * sizeof(int)));
  iota<<<(400000 + 255) / 256, 256>>>(d, 400000);
  CK(cudaGetLastError());
  int code = 0;
  try { stage(d); } catch (int c) { code = c; }
  CK(cudaFree(d));
  REQUIRE(code == 7);
  puts("ok");
  return 0;
}
