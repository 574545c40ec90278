// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// n samples stream through a ring of n bytes, by way of an accessor that wraps.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
struct Ring { int *slot; int mask; __device__ int &operator[](int i) const { return slot[i & mask]; } };
__global__ void feed(Ring r, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) atomicAdd(&r[i], 1); }
int main() {
  const int n = 4096;
  Ring r{nullptr, n / 4 - 1};
  cudaMalloc(&r.slot, n);
  cudaMemset(r.slot, 0, n);
  feed<<<n / 128, 128>>>(r, n);
  std::vector<int> h(n);
  cudaMemcpy(h.data(), r.slot, n, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) EXPECT(h[i] == (i <= r.mask ? 4 : 0));
  cudaFree(r.slot);
  puts("ok");
}
