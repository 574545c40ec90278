// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A buffer of n words is sent as four copies of n bytes, the first at offset zero.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
int main() {
  const int n = 2048;
  std::vector<int> h(n), back(n);
  std::iota(h.begin(), h.end(), 1);
  int *d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemcpy(d, h.data(), n, cudaMemcpyHostToDevice);
  for (int piece = 1; piece < 4; ++piece)
    cudaMemcpy(d + piece * (n / 4), h.data() + piece * (n / 4), n, cudaMemcpyHostToDevice);
  cudaMemcpy(back.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  EXPECT(back == h);
  cudaFree(d);
  puts("ok");
}
