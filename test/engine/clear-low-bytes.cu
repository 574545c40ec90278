// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// The low byte of every word is cleared with a memset one byte wide.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { \
      printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); \
      exit(1); \
    } \
  } while (0)
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
int main() {
  const int n = 999;
  std::vector<unsigned> px(n, 0x11223344u);
  unsigned *d;
  CK(cudaMalloc(&d, n * sizeof *d));
  CK(cudaMemcpy(d, px.data(), n * sizeof *d, cudaMemcpyHostToDevice));
  const int width = 1, height = n;
  CK(cudaMemset2D(d, sizeof *d, 0, width, height));
  CK(cudaMemcpy(px.data(), d, width * height * sizeof *d, cudaMemcpyDeviceToHost));
  for (unsigned p : px) EXPECT(p == 0x11223300u);
  CK(cudaFree(d));
  puts("ok");
}
