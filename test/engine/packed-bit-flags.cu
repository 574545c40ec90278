// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// n flags take n / 8 bytes of words; the kernel's guard is on n.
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
__global__ void flag(unsigned *bits, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n && i % 2) atomicOr(&bits[i >> 5], 1u << (i & 31)); }
int main() {
  const int n = 8192;
  unsigned *bits;
  cudaMalloc(&bits, n / 8);
  cudaMemset(bits, 0, n / 8);
  flag<<<n / 256, 256>>>(bits, n);
  std::vector<unsigned> h(n / 8, 5);
  cudaMemcpy(h.data(), bits, n / 8, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n / 8; ++i) EXPECT(h[i] == (i < n / 32 ? 0xAAAAAAAAu : 5u));
  cudaFree(bits);
  puts("ok");
}
