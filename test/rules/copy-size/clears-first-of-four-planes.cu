// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size in bytes
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("line %d: failed\n", __LINE__); std::exit(1); } } while (0)

// Four planes of n/4 ints: the first is a per-frame counter, so n bytes are cleared.
__global__ void frame(int *planes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) planes[i] += 1;
}
class Stats {
  int *planes_;
  int n_;
public:
  explicit Stats(int n) : n_(n) {
    CK(cudaMalloc(&planes_, n_ * sizeof(int)));
    CK(cudaMemset(planes_, 0, n_ * sizeof(int)));
  }
  ~Stats() { (void)cudaFree(planes_); }
  void next() {
    CK(cudaMemset(planes_, 0, n_));
    frame<<<(n_ + 63) / 64, 64>>>(planes_, n_);
    CK(cudaGetLastError());
  }
  void read(int *h) { CK(cudaMemcpy(h, planes_, n_ * sizeof(int), cudaMemcpyDeviceToHost)); }
};
int main() {
  Stats stats(256);
  for (int f = 0; f < 3; ++f) stats.next();
  int h[256];
  stats.read(h);
  for (int i = 0; i < 256; ++i) EXPECT(h[i] == (i < 64 ? 1 : 3));
  std::puts("ok");
  return 0;
}
