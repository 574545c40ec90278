// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t e, int line) {
  if (e != cudaSuccess) { fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(e)); exit(2); }
}
#define CUDA_CHECK(call) check((call), __LINE__)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// Whether the big-tile launch ran is told by a receipt that the kernel writes, not by the error.
__global__ void work(int *receipt, int words) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < words; i += blockDim.x) tile[i] = i + 1;
  __syncthreads();
  if (threadIdx.x == 0) *receipt = tile[words - 1];
}
static bool ran(int *receipt, int words) {
  *receipt = 0;
  work<<<1, 128, words * sizeof(int)>>>(receipt, words);
  CUDA_CHECK(cudaDeviceSynchronize());
  return *receipt != 0;
}
int main() {
  int *receipt;
  CUDA_CHECK(cudaMallocManaged(&receipt, sizeof(int)));
  int words = 65536, tries = 1;
  while (words > 1 && !ran(receipt, words)) {
    words /= 2;
    ++tries;
  }
  NEED(words == 8192 && tries == 4 && *receipt == words);
  CUDA_CHECK(cudaFree(receipt));
  puts("ok");
}
