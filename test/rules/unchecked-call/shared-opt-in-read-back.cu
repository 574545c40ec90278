// RUN: %cudafix --check %s
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "failed at line %d\n", __LINE__); exit(1); } } while (0)
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)

// Requests ever smaller shared limits, and reads the attribute to learn which was accepted.
__global__ void stage(int *out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *out = tile[31];
}
static int limit() {
  cudaFuncAttributes a;
  CK(cudaFuncGetAttributes(&a, stage));
  return a.maxDynamicSharedSizeBytes;
}
int main() {
  int bytes = 1 << 20, *d, h = 0;
  for (; bytes > 1024; bytes /= 2) {
    cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    if (limit() >= bytes) break;
  }
  (void)cudaGetLastError();
  CK(cudaMalloc(&d, sizeof h));
  stage<<<1, 32, bytes>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  REQUIRE(h == 31 && bytes >= 32768 && bytes < 1 << 20);
  CK(cudaFree(d));
  puts("ok");
  return 0;
}
