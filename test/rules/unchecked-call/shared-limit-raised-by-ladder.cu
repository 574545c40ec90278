// RUN: %cudafix --check %s
// Ever larger shared-memory limits are requested; the last one granted is read back.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

__global__ void work(int *out) {
  extern __shared__ int cells[];
  cells[0] = 21;
  *out = cells[0] * 2;
}

int main() {
  for (int kib : {48, 96, 160, 512, 1024})
    cudaFuncSetAttribute(work, cudaFuncAttributeMaxDynamicSharedMemorySize, kib << 10);
  cudaFuncAttributes granted;
  CK(cudaFuncGetAttributes(&granted, work));
  EXPECT(granted.maxDynamicSharedSizeBytes == 160 << 10);
  int *d, h = 0;
  CK(cudaMalloc(&d, sizeof(int)));
  void *args[] = {&d};
  CK(cudaLaunchKernel((void *)work, dim3(1), dim3(1), args, granted.maxDynamicSharedSizeBytes, 0));
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  EXPECT(h == 42);
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
