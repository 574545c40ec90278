// RUN: %cudafix --check %s
// A scope object reads the last error in its destructor and hands it to the caller.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

struct ErrorScope {
  cudaError_t &status;
  ~ErrorScope() { status = cudaGetLastError(); }
};
template <class F> cudaError_t attempt(F &&body) {
  cudaError_t status = cudaSuccess;
  { ErrorScope scope{status}; body(); }
  return status;
}
__global__ void set(int *v, int x) { if (threadIdx.x == 0) *v = x; }

int main() {
  int *d, h = 0, refused = 0;
  CK(cudaMalloc(&d, sizeof(int)));
  void *huge = nullptr;
  EXPECT(attempt([&] { cudaMalloc(&huge, size_t(800) << 30); }) == cudaErrorMemoryAllocation);
  for (int threads = 4096; threads; threads /= 2) {
    if (attempt([&] { set<<<1, threads>>>(d, threads); }) == cudaSuccess) break;
    ++refused;
  }
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  EXPECT(h == 1024 && refused == 2);
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
