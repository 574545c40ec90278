// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The size is a power of two of at least one block, from the command line, under a rounded-up grid with no guard.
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
  v[i] = n;
}
int main(int argc, char **argv) {
  int log = argc > 1 ? atoi(argv[1]) : 12;
  if (log < 8 || log > 24)
    return 2;
  int n = 1 << log;
  float *v;
  CK(cudaMallocManaged(&v, n * sizeof(float)));
  one<<<(n + 255) / 256, 256>>>(v, n);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (v[n - 1] != n)
    return 1;
  CK(cudaFree(v));
  puts("ok");
}
