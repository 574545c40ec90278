// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A smart pointer's deleter waits for the launch when the launch's own statement ends.
#include <cstdio>
#include <cstdlib>
#include <memory>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
struct Wait { void operator()(CUstream_st *s) const { cudaStreamSynchronize(s); } };
static std::unique_ptr<CUstream_st, Wait> blocking(cudaStream_t s) {
  return std::unique_ptr<CUstream_st, Wait>(s);
}
__global__ void collatz(int *x) { *x = *x & 1 ? 3 * *x + 1 : *x / 2; }
int main() {
  int *x, steps = 0;
  cudaStream_t s;
  CK(cudaMallocManaged(&x, sizeof(int)));
  CK(cudaStreamCreate(&s));
  for (*x = 6; *x != 1 && steps < 100; ++steps)
    collatz<<<1, 1, 0, s>>>((blocking(s), x));
  EXPECT(steps == 8);
  CK(cudaStreamDestroy(s));
  CK(cudaFree(x));
  puts("ok");
}
