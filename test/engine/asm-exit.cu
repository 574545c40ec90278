// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// Spare threads leave through a PTX exit instruction.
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
__device__ void leave() { asm volatile("exit;"); }
__global__ void one(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    leave();
  v[i] = 1;
}
int main() {
  int n = 1000;
  float *v;
  CK(cudaMallocManaged(&v, n * sizeof(float)));
  one<<<(n + 255) / 256, 256>>>(v, n);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (v[n - 1] != 1)
    return 1;
  CK(cudaFree(v));
  puts("ok");
}
