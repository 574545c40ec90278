// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// Whole blocks run on the device; a scope guard does the remainder on the host.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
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
__global__ void add(int *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] += 5; }
struct Finisher {
  int *v, from, to;
  ~Finisher() { cudaDeviceSynchronize(); for (; from != to; ++from) v[from] += 5; }
};
int main() {
  const int n = 1000;
  int *v;
  CK(cudaMallocManaged(&v, n * sizeof(int)));
  std::fill(v, v + n, 0);
  {
    Finisher rest{v, 768, n};
    add<<<n / 256, 256>>>(v, n);
  }
  for (int i = 0; i < n; ++i) EXPECT(v[i] == 5);
  CK(cudaFree(v));
  puts("ok");
}
