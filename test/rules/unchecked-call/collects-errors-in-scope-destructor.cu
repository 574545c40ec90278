// RUN: %cudafix --check %s
// A scope object reads the last error when it ends, and the caller falls back.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

static void checkAt(cudaError_t e, int line) {
  if (e != cudaSuccess) { std::printf("line %d: %s\n", line, cudaGetErrorName(e)); std::exit(2); }
}
#define CK(call) checkAt((call), __LINE__)
#define EXPECT(c) do { if (!(c)) { std::printf("wrong at line %d\n", __LINE__); std::exit(1); } } while (0)

struct ErrorScope {
  cudaError_t &into;
  ~ErrorScope() { into = cudaGetLastError(); }
};
__global__ void mark(int *v, int n) { for (int i = threadIdx.x; i < n; i += blockDim.x) v[i] = 11; }
int main() {
  const int n = 64;
  int *d, h[n], attempts = 0;
  CK(cudaMalloc(&d, sizeof h));
  cudaDeviceProp prop;
  CK(cudaGetDeviceProperties(&prop, 0));
  cudaError_t status = cudaErrorUnknown;
  for (size_t shared = prop.sharedMemPerBlockOptin * 2; status != cudaSuccess && attempts < 8; shared /= 4) {
    ErrorScope scope{status};
    ++attempts;
    cudaFuncSetAttribute(mark, cudaFuncAttributeMaxDynamicSharedMemorySize, int(shared));
    mark<<<1, 32, shared>>>(d, n);
  }
  EXPECT(attempts == 2);
  CK(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
  for (int x : h) EXPECT(x == 11);
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
