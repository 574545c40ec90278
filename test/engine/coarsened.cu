// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// Each thread handles its own element, and block 0 also sweeps the tail that the rounded-down grid leaves.
#include <cstdio>
#include <cstdlib>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
__global__ void add(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] += 1;
  int t = gridDim.x * blockDim.x + threadIdx.x;
  if (blockIdx.x == 0 && t < n)
    v[t] += 1;
}
int main() {
  int n = 1000;
  float *v;
  CK(cudaMallocManaged(&v, n * sizeof(float)));
  for (int i = 0; i < n; ++i)
    v[i] = 0;
  add<<<n / 256, 256>>>(v, n);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < n; ++i)
    if (v[i] != 1)
      return 1;
  puts("ok");
}
