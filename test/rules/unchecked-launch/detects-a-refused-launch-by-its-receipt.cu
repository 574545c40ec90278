// RUN: %cudafix --check %s
// Whether a launch ran is read from a receipt that the kernel writes, not from the last error.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("line %d: wrong\n", __LINE__); std::exit(1); } } while (0)
template <class T> std::vector<T> fetch(const T *d, size_t count) {
  std::vector<T> h(count);
  CK(cudaMemcpy(h.data(), d, count * sizeof(T), cudaMemcpyDeviceToHost));
  return h;
}
__global__ void __launch_bounds__(256) sign(int *receipt) { if (threadIdx.x == 0) *receipt = blockDim.x; }
class Prober {
  int *receipt_;
 public:
  Prober() { CK(cudaMalloc(&receipt_, sizeof(int))); }
  ~Prober() { (void)cudaFree(receipt_); }
  bool runs(int threads) {
    CK(cudaMemset(receipt_, 0, sizeof(int)));
    sign<<<1, threads>>>(receipt_);
    return fetch(receipt_, 1)[0] == threads;
  }
};
int main() {
  Prober p;
  int widest = 0;
  for (int threads : {64, 256, 2048})
    if (p.runs(threads)) widest = threads;
  EXPECT(widest == 256);
  std::puts("ok");
  return 0;
}
