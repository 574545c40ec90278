// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Sizes are powers of two from 1024 up, so the division is exact.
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
__global__ void one(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}
int main() {
  for (int n = 1024; n <= 8192; n *= 2) {
    float *v;
    CK(cudaMallocManaged(&v, n * sizeof(float)));
    one<<<n / 256, 256>>>(v, n);
    CK(cudaGetLastError());
    CK(cudaDeviceSynchronize());
    if (v[n - 1] != 1)
      return 1;
    CK(cudaFree(v));
  }
  puts("ok");
}
