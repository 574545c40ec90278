// RUN: %cudafix --check %s
// A grid too large to be co-resident is refused; an ordinary launch then does the work.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(x) do { cudaError_t e_ = (x); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: wrong result\n", __LINE__); exit(1); } } while (0)
__global__ void count(int *total, int step) { if (threadIdx.x == 0) atomicAdd(total, step); }
static int finished(int *total) {
  int h;
  CK(cudaMemcpy(&h, total, sizeof h, cudaMemcpyDeviceToHost));
  return h;
}
int main() {
  const int blocks = 8192;
  int *total, step = 1;
  CK(cudaMalloc(&total, sizeof(int)));
  CK(cudaMemset(total, 0, sizeof(int)));
  void *args[] = {&total, &step};
  // Whether it ran is read from the counter.
  cudaLaunchCooperativeKernel((void *)count, dim3(blocks), dim3(256), args, 0, nullptr);
  if (finished(total) == 0) {
    count<<<blocks, 256>>>(total, 2);
  }
  EXPECT(finished(total) == 2 * blocks);
  CK(cudaFree(total));
  puts("ok");
}
