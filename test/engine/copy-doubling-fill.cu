// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A buffer is filled by copying its filled prefix onto the rest, with sizes kept in bytes.
#include <cstdio>
#include <cstdlib>
#include <algorithm>
#include <vector>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
int main() {
  const size_t n = 1000, total = n << 3;
  double *d, seed = 2.5;
  CK(cudaMalloc(&d, total));
  CK(cudaMemcpy(d, &seed, 8, cudaMemcpyHostToDevice));
  for (size_t filled = 8; filled < total;) {
    size_t count = std::min(filled, total - filled);
    CK(cudaMemcpy(d + filled / 8, d, count, cudaMemcpyDeviceToDevice));
    filled += count;
  }
  std::vector<double> h(total, -1.0); // a generous scratch area
  CK(cudaMemcpy(h.data(), d, total, cudaMemcpyDeviceToHost));
  size_t got = 0;
  for (size_t i = 0; i < total; ++i) got += h[i] == seed;
  EXPECT(got == n);
  CK(cudaFree(d));
  puts("ok");
}
