// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size in bytes
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// The first eight bytes of a frame are its two counters; the payload stays.
__global__ void receive(int *frame, int words) {
  if (threadIdx.x < 2) frame[threadIdx.x] += 1;
  else if (threadIdx.x < words) frame[threadIdx.x] += 100;
}
struct Link {
  int *frame;
  int words;
  void resetCounters() { CK(cudaMemsetAsync(frame, 0, sizeof(frame), 0)); }
};
int main() {
  Link l{nullptr, 32};
  CK(cudaMalloc(&l.frame, l.words * sizeof(int)));
  CK(cudaMemset(l.frame, 0, l.words * sizeof(int)));
  for (int pass = 0; pass < 3; ++pass) {
    l.resetCounters();
    receive<<<1, 32>>>(l.frame, l.words);
    CK(cudaGetLastError());
  }
  int h[32];
  CK(cudaMemcpy(h, l.frame, sizeof h, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 32; ++i) EXPECT(h[i] == (i < 2 ? 1 : 300));
  CK(cudaFree(l.frame));
  std::puts("ok");
}
