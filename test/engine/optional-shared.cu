// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Shared memory is requested only on the path where the kernel is told to use it.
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
__global__ void k(float *v, bool staged) {
  extern __shared__ float s[];
  int i = threadIdx.x;
  if (staged) {
    s[i] = i;
    __syncthreads();
    v[i] = s[i];
  } else
    v[i] = i;
}
int main(int argc, char **) {
  bool staged = argc > 1;
  float *v;
  CK(cudaMallocManaged(&v, 64 * sizeof(float)));
  if (staged)
    k<<<1, 64, 64 * sizeof(float)>>>(v, staged);
  else
    k<<<1, 64>>>(v, staged);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (v[63] != 63)
    return 1;
  CK(cudaFree(v));
  puts("ok");
}
