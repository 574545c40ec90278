// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "failed at line %d\n", __LINE__); exit(1); } } while (0)
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)

// A workspace of n words: n one-byte flags come first, scores fill the rest.
struct Workspace {
  unsigned *words = nullptr;
  int n;
  explicit Workspace(int count) : n(count) { CK(cudaMalloc(&words, n * sizeof(unsigned))); }
  ~Workspace() { CK(cudaFree(words)); }
  void resetFlags() { CK(cudaMemset(words, 0, n)); }
};
__global__ void seed(unsigned *w, int n) { if (threadIdx.x < n) w[threadIdx.x] = 0x01010101u; }
__device__ unsigned flag(const unsigned *w, int i) { return (w[i >> 2] >> (8 * (i & 3))) & 255u; }
__global__ void tally(const unsigned *w, int n, int *out) {
  for (int i = 0; i < n; ++i) { out[0] += flag(w, i); out[1] += w[i] != 0; }
}
int main() {
  Workspace ws(128);
  int *out;
  CK(cudaMallocManaged(&out, 2 * sizeof(int)));
  out[0] = out[1] = 0;
  seed<<<1, 128>>>(ws.words, ws.n);
  ws.resetFlags();
  tally<<<1, 1>>>(ws.words, ws.n, out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  REQUIRE(out[0] == 0 && out[1] == 96);
  CK(cudaFree(out));
  puts("ok");
  return 0;
}
