// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// The first of four equal partitions is cleared, with a size that is the total divided by the number of parts.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
__global__ void fill(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}
int main() {
  const int n = 4096, parts = 4;
  const size_t elementBytes = 4, total = n * elementBytes;
  int *d;
  CK(cudaMalloc(&d, total));
  fill<<<n / 256, 256>>>(d, n);
  CK(cudaGetLastError());
  CK(cudaMemset(d, 0, total / parts));
  std::vector<int> h(n);
  CK(cudaMemcpy(h.data(), d, total, cudaMemcpyDeviceToHost));
  if (h[0] != 0 || h[n / 4] != 1)
    return 1;
  CK(cudaFree(d));
  puts("ok");
}
