// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// The last block goes on to the remainder through a helper.
#include <cstdio>
#include <cstdlib>
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
__device__ void mopUp(int *v, int from, int n) { for (int j = from + threadIdx.x; j < n; j += blockDim.x) v[j] += j; }
__global__ void add(int *v, int n, int lastBlock) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += i;
  if (blockIdx.x == lastBlock) mopUp(v, (lastBlock + 1) * blockDim.x, n);
}
int main() {
  const int n = 700;
  int *d, h[n];
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  add<<<n / 128, 128>>>(d, n, 4);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) EXPECT(h[i] == i);
  cudaFree(d);
  puts("ok");
}
