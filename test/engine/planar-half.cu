// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A float2 buffer holds a real plane and then an imaginary plane, and only the first plane is cleared.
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
__global__ void fill(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}
int main() {
  int n = 512;
  float2 *d;
  CK(cudaMalloc(&d, n * sizeof(float2)));
  fill<<<4, 256>>>((float *)d, 2 * n);
  CK(cudaGetLastError());
  CK(cudaMemset(d, 0, n * sizeof(float)));
  std::vector<float> h(2 * n);
  CK(cudaMemcpy(h.data(), d, n * sizeof(float2), cudaMemcpyDeviceToHost));
  if (h[0] != 0 || h[n] != 1)
    return 1;
  CK(cudaFree(d));
  puts("ok");
}
