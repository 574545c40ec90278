// RUN: %cudafix --check %s
// A stale preferred ordinal is tried, and whatever device is current afterwards is used.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

struct Config { int preferredDevice = 63; };
static void prefer(const Config &c) {
  cudaSetDevice(c.preferredDevice);  // a refusal leaves the current device as it is
}
static int bindDevice(const Config &c) {
  CK(cudaSetDevice(0));
  prefer(c);
  int actual = -1;
  CK(cudaGetDevice(&actual));
  return actual;
}

int main() {
  EXPECT(bindDevice(Config{}) == 0);
  int *d, h = 1;
  CK(cudaMalloc(&d, sizeof(int)));
  CK(cudaMemset(d, 0, sizeof(int)));
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  EXPECT(h == 0);
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
