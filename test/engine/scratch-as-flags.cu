// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A float scratch buffer is reused as n byte flags, and only those n bytes are cleared.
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
__global__ void mark(unsigned char *f, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 2)
    f[i] = 1;
}
int main() {
  int n = 1024;
  float *d;
  CK(cudaMalloc(&d, n * sizeof(float)));
  fill<<<4, 256>>>(d, n);
  CK(cudaGetLastError());
  CK(cudaMemset(d, 0, n));
  mark<<<4, 256>>>((unsigned char *)d, n);
  CK(cudaGetLastError());
  std::vector<float> h(n);
  CK(cudaMemcpy(h.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost));
  if (((unsigned char *)h.data())[1] != 1 || h[n - 1] != 1)
    return 1;
  CK(cudaFree(d));
  puts("ok");
}
